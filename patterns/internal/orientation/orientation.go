// Package orientation finds the questions that the agent keeps asking, and that always get the same answer.
package orientation

import (
	"fmt"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// Finder groups like questions. The zero value is ready.
type Finder struct{ questions trace.Groups[trace.Question] }

// Add takes the answered questions of one session. Sessions come oldest first.
func (f *Finder) Add(questions []trace.Question) {
	for _, q := range questions {
		if topic := trace.Topic(q.Text); len(topic) >= 2 && !q.Procedural() && standsAlone(q) {
			f.questions.Add(topic, q)
		}
	}
}

// standsAlone reports whether the answer means something without the reply before it, as "yes" and "2" do not.
func standsAlone(q trace.Question) bool {
	const maxQuestion = 200
	first, _, _ := strings.Cut(strings.ToLower(q.Text), " ")
	open := words.Among(strings.TrimSuffix(first, "'s"), "which what where who how")
	return len(q.Text) <= maxQuestion && (len(q.Options) > 0 || open && len(trace.Topic(q.Answer)) > 0)
}

// Patterns returns the questions whose latest answer was given, without another in between, in at least that many sessions.
func (f *Finder) Patterns(minSessions int) []record.Pattern {
	const floor, span, halfway = 0.1, 0.8, 4.0
	var found []record.Pattern
	for _, g := range f.questions.All {
		last := g.Members[len(g.Members)-1]
		var evidence []record.Evidence
		for _, q := range slices.Backward(g.Members) {
			if !agree(q.Answer, last.Answer) {
				break
			}
			evidence = append(evidence, q.Evidence...)
		}
		occasions := trace.Occasions(evidence)
		// An answer that has often been another is a choice to be made each time.
		if occasions < max(minSessions, 2) || 3*occasions < 2*len(g.Members) {
			continue
		}
		found = append(found, record.Pattern{
			Key: "orientation:" + strings.Join(g.Topic, " "), Kind: record.PatternFact, Form: record.FormOrientation,
			Title:    fmt.Sprintf("Do not ask “%s”: the answer is “%s”.", plain.Line(last.Text), strings.TrimRight(last.Answer, ". ")),
			Score:    floor + span*float64(occasions)/(float64(occasions)+halfway),
			Evidence: trace.InOrder(evidence),
		})
	}
	return found
}

func agree(a, b string) bool {
	if strings.EqualFold(a, b) {
		return true
	}
	x, y := trace.Topic(a), trace.Topic(b)
	shorter := min(len(x), len(y))
	return shorter > 0 && len(trace.Shared(x, y)) == shorter && words.Negated(a) == words.Negated(b)
}
