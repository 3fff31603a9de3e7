package check

import (
	"slices"
	"strings"

	"minectl/internal/record"
)

// Describe says in one line what a check stops, or when it reminds.
func Describe(c record.Check) string {
	var text string
	switch {
	case len(c.RunFirst) > 0:
		text = describeOrder(c)
	case c.EndOfTurn:
		text = "ending a turn with edits" + clause(" of ", c.Paths)
	case len(c.Commands) > 0:
		text = either(c.Commands) + clause(" with ", c.ForbidArgs)
		if len(c.ForbidArgs) > 0 && len(c.RequireArgs) > 0 {
			text += ", or"
		}
		text += clause(" without ", c.RequireArgs) + clause(" on ", c.Paths)
	case c.AddedText != "":
		text = "adding text that matches `" + c.AddedText + "`" + clause(" to ", c.Paths)
	default:
		text = "editing " + either(c.Paths)
	}
	if c.After {
		text = "after " + text
	}
	return text + clause(" on branch ", c.Branches)
}

func describeOrder(c record.Check) string {
	var stopped []string
	if len(c.Commands) > 0 {
		stopped = append(stopped, either(c.Commands))
	}
	if c.EndOfTurn {
		stopped = append(stopped, "ending the turn")
	}
	return strings.Join(stopped, " or ") + " unless " + either(c.RunFirst) + " has run since the last edit" + clause(" of ", c.Paths)
}

func clause(lead string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return lead + either(items)
}

func either(items []string) string { return "`" + strings.Join(items, "` or `") + "`" }

// GuardsCommits reports whether the check also applies to a commit's changes.
func GuardsCommits(c record.Check) bool {
	return !c.AgentOnly && c.Action != record.CheckRemind && len(c.RunFirst) == 0 && (len(c.Commands) == 0 || stages(c))
}

// stages reports whether the check keeps paths from git, which "git add -A" would evade.
func stages(c record.Check) bool {
	return len(c.Paths) > 0 && (slices.Contains(c.Commands, "git add") || slices.Contains(c.Commands, "git commit"))
}

// IsMoment reports whether a check only names a time to speak, so that a hit is no sign of a fault.
func IsMoment(c record.Check) bool {
	return c.Action == record.CheckRemind && len(c.RunFirst)+len(c.RequireArgs)+len(c.ForbidArgs) == 0
}

// TrailingSpace is the added_text of a check against white space at the end of a line.
const TrailingSpace = `\S[ \t]+\r?$`

// ForMeasuring returns the check if its replay shows that its hits can be taken for violations, and else nil.
func ForMeasuring(c *record.Check, r *record.Replay) *record.Check {
	if c == nil || r == nil || r.Moment || r.TooOften() && !r.SupportsDenial() {
		return nil
	}
	measure := *c
	if IsMoment(measure) { // a ban that earned only a reminder
		measure.Action = record.CheckAsk
	}
	return &measure
}
