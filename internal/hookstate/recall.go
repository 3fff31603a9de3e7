package hookstate

import (
	"minectl/internal/record"
	"minectl/internal/socket"
)

// The sources and decisions of recall and of the gate.
const (
	SourceRecall Source = "recall"
	SourceGate   Source = "gate"

	Passed   Decision = "passed"   // memory had been consulted
	Observed Decision = "observed" // the gate would have denied it
)

// RecallOp asks the daemon what an agent should be reminded of.
const RecallOp socket.Op[Cue, Recollection] = "recall"

// Cue is a moment at which minehook asks. Besides the project and session, one field is set.
type Cue struct {
	Project string `json:"project"`
	Session string `json:"session"`

	Start   bool     `json:"start,omitempty"` // of a session
	Prompt  string   `json:"prompt,omitempty"`
	Command string   `json:"command,omitempty"`
	Task    string   `json:"task,omitempty"` // for a subagent
	Keys    []string `json:"keys,omitempty"` // of memories that a task called up
}

// Recollection is the daemon's answer.
type Recollection struct {
	Memories []Memory `json:"memories,omitempty"` // best first
	Pending  int      `json:"pending,omitempty"`  // proposals that wait, at the start of a session
}

// The kinds of memory.
const (
	Repeat  = "repeat"  // the prompt says again what was said before
	Pointer = "pointer" // to a decision, a dead end or a note
	Pitfall = "pitfall"
	Rule    = "rule" // an accepted instruction, for a subagent that may not load it
)

// Memory is one thing to tell an agent.
type Memory struct {
	// Keys name it, and hold no transcript text. A session that was told one of them is not told again.
	Keys []string     `json:"keys"`
	Kind string       `json:"kind"`
	Text string       `json:"text"`
	Refs []record.Ref `json:"refs,omitempty"`
}
