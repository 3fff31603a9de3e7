package record

import "time"

// Role says who produced an event.
type Role string

// The roles.
const (
	RoleHuman Role = "human"
	RoleAgent Role = "agent"
	RoleTool  Role = "tool"
)

// Kind says what an event is.
type Kind string

// The kinds that are a person's own words. Only these raise a count.
const (
	KindPrompt   Kind = "prompt"
	KindQueued   Kind = "queued"   // typed while the agent was working
	KindFeedback Kind = "feedback" // typed while rejecting a tool call
	KindAnswer   Kind = "answer"   // free text given to the agent's question
	KindSlash    Kind = "slash"    // a slash command with arguments
)

// The other kinds.
const (
	KindCommand   Kind = "command"   // a bare slash command
	KindUserShell Kind = "usershell" // a shell command that the person ran inside the agent
	KindInterrupt Kind = "interrupt"
	KindInjected  Kind = "injected" // machine text in the person's place: a scripted or subagent prompt, a summary
	KindReply     Kind = "reply"    // the agent's prose
	KindCall      Kind = "call"
	KindResult    Kind = "result"
)

// IsTurn reports whether a person typed events of this kind as words of their own.
func (k Kind) IsTurn() bool {
	switch k {
	case KindPrompt, KindQueued, KindFeedback, KindAnswer, KindSlash:
		return true
	default:
		return false
	}
}

// Role says who produces events of this kind.
func (k Kind) Role() Role {
	switch k {
	case KindInjected, KindReply:
		return RoleAgent
	case KindCall, KindResult:
		return RoleTool
	default:
		return RoleHuman
	}
}

// Event is one thing that happened in a session. Its text is redacted, and untrusted.
type Event struct {
	Ref     Ref
	Session string
	Agent   Agent
	Project string
	File    string
	Line    int // from 1
	Time    time.Time
	Kind    Kind
	// Text is the words, a call's main argument (see [Action]), or the head and tail of a result.
	Text   string
	Call   *Call   // set for KindCall
	Result *Result // set for KindResult

	// Mining and graduation set the rest.

	Correction bool
	Graduated  string // the id of the accepted proposal that cites this event
}

// Action is what a tool call does, whatever the agent names the tool. Each
// constant's comment says what the event's text holds.
type Action string

// The actions.
const (
	ActionShell    Action = "shell"    // the command line, without the agent's own shell wrapper
	ActionEdit     Action = "edit"     // the paths
	ActionRead     Action = "read"     // the path
	ActionSearch   Action = "search"   // the pattern or query
	ActionAsk      Action = "ask"      // each question, then its options on lines starting "- "
	ActionPlan     Action = "plan"     // the plan offered for approval
	ActionSkill    Action = "skill"    // the skill's name
	ActionSubagent Action = "subagent" // the task
	ActionOther    Action = "other"    // the arguments
)

// Call describes a tool call.
type Call struct {
	ID     string   `json:"id,omitempty"`
	Tool   string   `json:"tool"` // the agent's own name for it
	Action Action   `json:"action"`
	Paths  []string `json:"paths,omitempty"` // relative to the checkout when inside it, else absolute
	Added  string   `json:"added,omitempty"` // the head of the text that an edit adds
	Branch string   `json:"branch,omitempty"`
}

// Outcome is how a tool call ended.
type Outcome string

// The outcomes.
const (
	OutcomeOK          Outcome = "ok"
	OutcomeFailed      Outcome = "failed"
	OutcomeRejected    Outcome = "rejected" // by the person
	OutcomeDenied      Outcome = "denied"   // by a hook or a permission rule
	OutcomeInterrupted Outcome = "interrupted"
)

// Result describes what came back from the call with the same id in the same session.
type Result struct {
	CallID   string  `json:"call,omitempty"`
	Outcome  Outcome `json:"outcome"`
	ExitCode int     `json:"exit,omitempty"`
}
