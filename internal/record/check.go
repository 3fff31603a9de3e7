package record

// CheckAction is what happens on a hit.
type CheckAction string

// The check actions.
const (
	CheckWarn CheckAction = "warn"
	CheckAsk  CheckAction = "ask"
	CheckDeny CheckAction = "deny"
)

// Check is a rule that a program can test, as a file in .minectl/checks holds it.
// Commands are written as the words they start with, such as "gh pr create".
type Check struct {
	Version int         `json:"version" toml:"version"`
	Name    string      `json:"name" toml:"-"` // the file's name
	Action  CheckAction `json:"action" toml:"action"`
	Reason  string      `json:"reason" toml:"reason"` // tells the model what to do instead

	// Commands alone are forbidden. With the fields below, they are what those apply to.
	Commands    []string `json:"commands,omitempty" toml:"commands,omitempty"`
	RequireArgs []string `json:"require_args,omitempty" toml:"require_args,omitempty"` // any one satisfies
	ForbidArgs  []string `json:"forbid_args,omitempty" toml:"forbid_args,omitempty"`
	// RunFirst must have run since the last edit, before Commands or the end of the turn.
	RunFirst  []string `json:"run_first,omitempty" toml:"run_first,omitempty"`
	EndOfTurn bool     `json:"end_of_turn,omitempty" toml:"end_of_turn,omitempty"`
	// Paths alone may not be edited. With AddedText, they are where that is forbidden.
	Paths     []string `json:"paths,omitempty" toml:"paths,omitempty"`
	AddedText string   `json:"added_text,omitempty" toml:"added_text,omitempty"` // a regular expression
	// Branches limits the check to branches that match these globs.
	Branches []string `json:"branches,omitempty" toml:"branches,omitempty"`
}

// Reaction is how the person took a call that a check would have stopped.
type Reaction string

// The reactions.
const (
	Objected  Reaction = "objected"
	AskedFor  Reaction = "asked"
	Tolerated Reaction = "tolerated"
)

// Replay is the result of running a check over a project's stored tool calls.
type Replay struct {
	Opportunities int         `json:"opportunities"`
	Objected      int         `json:"objected"`
	AskedFor      int         `json:"asked_for"`
	Tolerated     int         `json:"tolerated"`
	Hits          []ReplayHit `json:"hits"`
}

// ReplayHit is one call that a check would have stopped.
type ReplayHit struct {
	Evidence
	Reaction Reaction `json:"reaction"`
}
