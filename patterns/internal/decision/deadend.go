package decision

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/patterns/internal/trace"
)

const (
	deadEndScore = 0.35
	// A dead end that had to be pointed out again is worth more.
	repeatedDeadEndScore = 0.6
)

// addDeadEnd keeps a sentence that names an approach, drops it and says why.
// Without all three there is nothing that a later reader could use.
func (f *Finder) addDeadEnd(turn *record.Event, sentence string) {
	match := cues().tried.FindStringSubmatch(sentence)
	if match == nil {
		match = cues().dropped.FindStringSubmatch(sentence)
	}
	if match == nil || strings.HasSuffix(sentence, "?") || !cues().failed.MatchString(match[2]) || !namesApproach(match[1]) {
		return
	}
	approach, why := tidy(strings.Clone(match[1])), tidy(strings.Clone(match[2]))
	topic, cited := trace.Topic(approach), trace.Cite(turn, sentence)
	at := slices.IndexFunc(f.deadEnds, func(p record.Pattern) bool { return trace.Alike(trace.Topic(p.Decision.Options[0]), topic) })
	if at >= 0 {
		p := &f.deadEnds[at]
		if p.Evidence = trace.InOrder(append(p.Evidence, cited)); p.Occasions() > 1 {
			p.Score = repeatedDeadEndScore
		}
		return
	}
	f.deadEnds = append(f.deadEnds, record.Pattern{
		Key: "dead-end:" + strings.Join(topic, " "), Kind: record.PatternDecision, Form: record.FormDeadEnd,
		Title: "Do not try " + approach + " again.", Reason: why, Score: deadEndScore,
		Evidence: []record.Evidence{cited},
		Decision: &record.Decision{Options: []string{approach}, Choice: "Dropped " + approach + "."},
	})
}

// namesApproach rules out "that", "the last change", and the "it again" or "to log in" of a person reporting a bug.
func namesApproach(phrase string) bool {
	for i, word := range strings.Fields(strings.ToLower(phrase)) {
		if i == 0 && trace.Among(word, "to running clicking") || trace.Among(word, "it this that these those your last again commit branch pr") {
			return false
		}
	}
	return len(trace.Topic(phrase)) > 0
}
