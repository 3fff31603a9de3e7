// Package trace prepares a transcript for the finders that read what the agent
// did: each call is paired with its result, and each command line is parsed once.
package trace

import (
	"cmp"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

// Trace is one session's moves, in order.
type Trace struct {
	// Sitting names the session that a person ran. Its subagents share the name, so that they raise no count.
	Sitting string
	Moves   []Move
}

// Move is any event but a result. It points into the transcript, so a finder copies what it keeps.
type Move struct {
	*record.Event
	Answer   *record.Event    // a call's result, when one was recorded
	Commands []shell.Command  // what a shell call runs
	Said     []words.Sentence // a turn's own sentences
}

// Of traces a transcript.
func Of(t record.Transcript) Trace {
	moves := make([]Move, 0, len(t.Events))
	open := map[string]int{}
	for i := range t.Events {
		e := &t.Events[i]
		if e.Result != nil {
			if at, ok := open[e.Result.CallID]; ok {
				moves[at].Answer = e
			}
			continue
		}
		move := Move{Event: e}
		if e.Call != nil {
			open[e.Call.ID] = len(moves)
		}
		if move.Does(record.ActionShell) {
			move.Commands = shell.Commands(e.Text)
		}
		if e.Kind.IsTurn() {
			move.Said = said(e.Text)
		}
		moves = append(moves, move)
	}
	return Trace{Sitting: cmp.Or(t.Session.Parent, t.Session.ID), Moves: moves}
}

// Does reports whether the move is a call of that kind.
func (m Move) Does(action record.Action) bool {
	return m.Call != nil && m.Call.Action == action
}

// Outcome is how the call ended, or empty when that was not recorded.
func (m Move) Outcome() record.Outcome {
	if m.Answer == nil {
		return ""
	}
	return m.Answer.Result.Outcome
}

// Stopped reports whether the person, a hook or a permission rule kept the call from running.
func (m Move) Stopped() bool {
	return m.Outcome() == record.OutcomeRejected || m.Outcome() == record.OutcomeDenied
}

// Output is the text of the call's result.
func (m Move) Output() string {
	if m.Answer == nil {
		return ""
	}
	return m.Answer.Text
}

const maxQuote = 300

// Cite makes evidence that does not keep the event's whole text alive.
func Cite(e *record.Event, quote string) record.Evidence {
	return e.Cite(strings.Clone(plain.Head(strings.TrimSpace(quote), maxQuote)))
}

// LineWith returns the first line of the text that holds the word, or else its first line.
func LineWith(text, word string) string {
	text = strings.TrimSpace(text)
	at := max(strings.Index(text, word), 0)
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:at], '\n')+1:], "\n")
	return line
}

// InOrder sorts evidence oldest first, and cites each event once.
func InOrder(evidence []record.Evidence) []record.Evidence {
	seen := map[record.Ref]bool{}
	evidence = slices.DeleteFunc(slices.Clone(evidence), func(e record.Evidence) bool {
		again := seen[e.Ref]
		seen[e.Ref] = true
		return again
	})
	slices.SortStableFunc(evidence, func(a, b record.Evidence) int { return a.Time.Compare(b.Time) })
	return evidence
}

// Occasions counts sessions the way that thresholds do.
func Occasions(evidence []record.Evidence) int {
	return record.Pattern{Evidence: InOrder(evidence)}.Occasions()
}

// Scale scores a pattern by how often it came up.
type Scale struct{ Base, PerOccasion, Ceiling float64 }

// Score is the score of a pattern with this evidence.
func (s Scale) Score(evidence []record.Evidence) float64 {
	return min(s.Base+s.PerOccasion*float64(Occasions(evidence)), s.Ceiling)
}
