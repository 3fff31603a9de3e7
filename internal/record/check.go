package record

import (
	"fmt"
	"strings"
)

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
	// Paths alone may not be edited. With AddedText, they are where that is forbidden; with
	// Commands, what those may not be given; with RunFirst, the files whose edits count.
	Paths     []string `json:"paths,omitempty" toml:"paths,omitempty"`
	AddedText string   `json:"added_text,omitempty" toml:"added_text,omitempty"` // a regular expression
	// Branches limits the check to branches that match these globs.
	Branches []string `json:"branches,omitempty" toml:"branches,omitempty"`
	// AgentOnly keeps a path or text check out of commits and CI, as for files that a generator rewrites.
	AgentOnly bool `json:"agent_only,omitempty" toml:"agent_only,omitempty"`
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
	Unit          string      `json:"unit"` // what an opportunity is: "command", "edit" or "turn"
	Opportunities int         `json:"opportunities"`
	Objected      int         `json:"objected"`
	AskedFor      int         `json:"asked_for"`
	Tolerated     int         `json:"tolerated"`
	Hits          []ReplayHit `json:"hits"` // a sample when there are many; the counts are whole
}

// Stopped is the number of calls that the check would have stopped.
func (r Replay) Stopped() int { return r.Objected + r.AskedFor + r.Tolerated }

// SupportsDenial is false when the person mostly tolerated or asked for what the check stops.
func (r Replay) SupportsDenial() bool { return r.Objected > 0 && 2*r.Objected >= r.Stopped() }

// Summary says the result in one line.
func (r Replay) Summary() string {
	stopped, unit := r.Stopped(), r.Unit
	if r.Opportunities != 1 {
		unit += "s"
	}
	switch {
	case stopped == 0:
		return fmt.Sprintf("would have stopped none of %d %s", r.Opportunities, unit)
	case stopped == 1 && r.Objected == 1:
		return fmt.Sprintf("would have stopped 1 of %d %s; you objected to it", r.Opportunities, unit)
	case stopped == r.Objected:
		return fmt.Sprintf("would have stopped %d of %d %s; you objected to all %[1]d", stopped, r.Opportunities, unit)
	}
	reactions := []string{"objected to none"}
	if r.Objected > 0 {
		reactions[0] = fmt.Sprintf("objected to %d", r.Objected)
	}
	if r.AskedFor > 0 {
		reactions = append(reactions, fmt.Sprintf("asked for %d", r.AskedFor))
	}
	if r.Tolerated > 0 {
		reactions = append(reactions, fmt.Sprintf("let %d pass", r.Tolerated))
	}
	return fmt.Sprintf("would have stopped %d of %d %s; you %s", stopped, r.Opportunities, unit, strings.Join(reactions, ", "))
}

// ReplayHit is one call that a check would have stopped.
type ReplayHit struct {
	Evidence
	Reaction Reaction `json:"reaction"`
}
