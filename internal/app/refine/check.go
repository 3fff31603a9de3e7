package refine

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"minectl/graduate"
	"minectl/internal/check"
	"minectl/internal/record"
)

// transcripts streams a project's sessions, as often as it is called.
type transcripts = func(visit func(record.Transcript) error) error

// checks lists the ways in which a hook could hold the finding, the more exact first.
// A breach starts as a warning and a moment as a reminder: only a replay can argue for more.
func (f finding) checks() []record.Check {
	var checks []record.Check
	if c := f.Check; c != nil && !reflect.ValueOf(*c).IsZero() {
		checks = append(checks, record.Check{
			Action: record.CheckWarn, Reason: sentence(c.Message), Commands: sentences(c.Commands),
			RequireArgs: sentences(c.RequireArgs), ForbidArgs: sentences(c.ForbidArgs), RunFirst: sentences(c.RunFirst),
			EndOfTurn: c.EndOfTurn, Paths: sentences(c.Paths), AddedText: c.AddedText, Branches: sentences(c.Branches),
		})
	}
	if m := f.Moment; slices.Contains([]when{beforeCall, afterCall, endOfTurn}, m.When) {
		reminder := record.Check{
			Action: record.CheckRemind, After: m.When == afterCall, EndOfTurn: m.When == endOfTurn,
		}
		if reminder.Paths = sentences(m.Paths); len(m.Commands) > 0 && !reminder.EndOfTurn {
			reminder.Commands, reminder.Paths = sentences(m.Commands), nil
		}
		checks = append(checks, reminder)
	}
	for i, c := range checks {
		c.Version, c.Reason = c.LeastVersion(), cmp.Or(c.Reason, sentence(f.Title))
		c.Name = check.Name(strings.TrimPrefix(keyOf(cmp.Or(f.Key, f.Title)), keyPrefix))
		checks[i] = c
	}
	return checks
}

// proveChecks gives each finding its first check that fits a call next to one of its turns.
// It says which findings are left without the hook that the model meant.
func (s sent) proveChecks(findings []finding, history transcripts) (dropped []string, err error) {
	var trials []record.Pattern
	var owners []int
	for i, f := range findings {
		// A workflow runs when it is asked for, and a decision is no rule.
		if f.Kind == record.PatternWorkflow || f.Kind == record.PatternDecision || f.Title == "" {
			continue
		}
		trial := record.Pattern{Origin: record.OriginModel, Kind: f.Kind, Title: f.Title}
		for _, e := range s.cited(f.Turns, false) {
			trial.Evidence = append(trial.Evidence, e.Cite(quote(e.Text, f.Said, f.Title)))
		}
		for _, c := range f.checks() {
			trial.Check = &c
			trials, owners = append(trials, trial), append(owners, i)
		}
	}
	if len(trials) == 0 {
		return nil, nil
	}
	fits, err := graduate.ChecksMatchEvidence(trials, history)
	if err != nil {
		return nil, err
	}
	for i, trial := range trials {
		f := &findings[owners[i]]
		if fits[i] && f.proven == nil {
			f.proven = trial.Check
		}
		if isLast := i+1 == len(trials) || owners[i+1] != owners[i]; isLast && f.proven == nil {
			why := "it fits no call next to the turns that it cites"
			if err := check.Validate(*trial.Check); err != nil {
				why = err.Error()
			}
			dropped = append(dropped, fmt.Sprintf("the check or moment of %s: %s", f.name(), why))
		}
	}
	return dropped, nil
}
