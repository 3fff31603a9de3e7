package record

import (
	"slices"
	"time"
)

// ArtifactTool stands for a memory-search tool, anyone's, whose use is measured. No proposal makes one.
const ArtifactTool Artifact = "tool"

// Written is something written down for agents: an accepted artifact, or one that the repo already had.
type Written struct {
	Key      string // lasting: the proposal's id, or a name made from the file and the text
	Proposal string // the accepted proposal, if it came from one
	Title    string
	Kind     PatternKind // of the proposal
	Artifact Artifact
	Scope    Scope
	Path     string // relative to the checkout, or absolute outside it
	Line     int    // from 1; 0 for a whole file
	Text     string // as it stands in the file; empty for a rule that is implied there
	// Since is when it was accepted or committed.
	Since time.Time
	// Revised is when a change that followed from its effect was last accepted. Earlier trouble is settled.
	Revised time.Time
	// Readers are the agents that load it, whose sessions alone can judge it. None means all.
	Readers []Agent
	Check   *Check
	Steps   []string // a skill's commands

	// Said and Opposed are the turns that ask for the same thing, and for its opposite, oldest first.
	Said, Opposed []Evidence
}

// Reaches reports whether the agent loads it.
func (w Written) Reaches(agent Agent) bool {
	return len(w.Readers) == 0 || slices.Contains(w.Readers, agent)
}

// Standing is what the measurements say of something written down.
type Standing string

// The standings, from those that call for a change to those that do not.
const (
	StandingReversed   Standing = "reversed"   // the person now asks for the opposite
	StandingOverridden Standing = "overridden" // a hook that the person keeps setting aside
	StandingBroken     Standing = "broken"     // still violated, or still being said
	StandingUnused     Standing = "unused"
	StandingWorking    Standing = "working"
	StandingUsed       Standing = "used"
	StandingUnclear    Standing = "unclear" // no change that chance would not explain
	StandingTooEarly   Standing = "too-early"
	StandingQuiet      Standing = "quiet" // it has never come up
)

// Rate is a count out of a total, with the 95% Wilson interval of their ratio.
type Rate struct {
	Count, Of int
	Low, High float64
}

// Shift is a rate before and after something was written down.
type Shift struct{ Before, After Rate }

// Compliance is the opportunities on which a rule was kept since it was written, by what the prompt said about it.
type Compliance struct{ Supported, Silent, Against Rate }

// SkippedStep counts the uses of a skill in which one of its commands did not run.
type SkippedStep struct {
	Command string
	Skipped Rate
}

// Week is one week of a project's activity, from Monday in UTC.
type Week struct {
	Start         time.Time
	Sessions      int // in which the person typed
	Said          int // of those, the sessions in which they had to say it
	Opportunities int
	Violations    int
	Uses          int
}

// Effect is what became of something written down. Pointers are nil where a measure does not apply.
type Effect struct {
	Written
	Standing Standing
	Why      string // the counts behind the standing, in one sentence

	Repeats    *Shift // sessions in which it was said, out of active sessions
	Violations *Shift // out of opportunities, without those that the person asked for
	Compliance *Compliance
	AskedFor   int // violations that the person asked for, since it was written
	Stopped    int // violations that a hook kept from running, since it was written
	Overridden int // sessions in which the person set the hook aside

	Demand   *Rate // sessions that used it since it was written, out of active sessions
	Uses     int
	LastUsed time.Time
	Skipped  []SkippedStep

	Weeks     []Week     // the project's active weeks, oldest first
	Breaches  []Evidence // the calls that violated it since it was written
	Overrides []Evidence // the calls with which the person set the hook aside
}
