// Package orientation finds the questions that the agent keeps asking, and that always get the same answer.
package orientation

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// Finder groups like questions. The zero value is ready.
type Finder struct {
	topics trace.Groups
	groups []*group
}

type group struct {
	topic []string // of the first question
	asked []trace.Question
}

// Add takes the answered questions of one session. Sessions come oldest first.
func (f *Finder) Add(questions []trace.Question) {
	for _, q := range questions {
		topic := trace.Topic(q.Text)
		if len(topic) < 2 || q.Procedural() || !standsAlone(q) {
			continue
		}
		at := f.topics.Of(topic)
		if at == len(f.groups) {
			f.groups = append(f.groups, &group{topic: topic})
		}
		f.groups[at].asked = append(f.groups[at].asked, q)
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
	for _, g := range f.groups {
		last := g.asked[len(g.asked)-1]
		var evidence []record.Evidence
		for _, q := range slices.Backward(g.asked) {
			if !agree(q.Answer, last.Answer) {
				break
			}
			evidence = append(evidence, q.Evidence...)
		}
		occasions := trace.Occasions(evidence)
		// An answer that has often been another is a choice to be made each time.
		if occasions < max(minSessions, 2) || 3*occasions < 2*len(g.asked) {
			continue
		}
		found = append(found, record.Pattern{
			Key: "orientation:" + strings.Join(g.topic, " "), Kind: record.PatternFact, Form: record.FormOrientation,
			Title: "Do not ask “" + plain.Line(last.Text) + "”: the answer is “" + strings.TrimRight(last.Answer,
				". ") + "”.",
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
