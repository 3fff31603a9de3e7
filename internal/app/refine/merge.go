package refine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

// A pattern's score is its worth, plus up to bandWidth for how often it was said. Medium ones go by
// [mediumRank] instead. The bands do not overlap, so the worth can be read back from the score.
const (
	worthHigh   = 0.82
	worthMedium = 0.62
	worthLow    = 0.30
	bandWidth   = 0.17
)

var worths = map[worth]float64{"high": worthHigh, "medium": worthMedium, "low": worthLow}

const (
	// sameWording is the similarity from which two titles, given in separate readings, are one pattern.
	sameWording = 0.6
	// maxSaidOnce bounds what waits to be said again, since every request lists it.
	maxSaidOnce = 60
)

// errNothingFound is a well-formed answer without patterns. Like a bad one, it changes nothing.
var errNothingFound = errors.New("the answer holds no patterns")

// ledger is a project's known patterns while one answer is merged into them.
type ledger struct {
	patterns []record.Pattern
	// unseen are the keys that the model could not have known, since another part's answer gave them.
	unseen map[string]bool
}

// refusal is a finding that was dropped.
type refusal struct {
	finding
	why error
}

func (r refusal) String() string { return fmt.Sprintf("%s: %v", r.name(), r.why) }

// merge returns the known patterns with an answer's findings in them, and why
// any finding was dropped. An answer that is mostly invented is refused whole.
func merge(
	known []record.Pattern, unseen map[string]bool, findings []finding, s sent,
) (merged []record.Pattern, dropped []refusal, err error) {
	if len(findings) == 0 {
		return nil, nil, errNothingFound
	}
	l := ledger{patterns: slices.Clone(known), unseen: unseen}
	var invented []refusal
	for i, f := range findings {
		if err := l.take(f, s, float64(i)/float64(len(findings))); err != nil {
			dropped = append(dropped, refusal{f, err})
			if !errors.Is(err, errUnfit) {
				invented = append(invented, dropped[len(dropped)-1])
			}
		}
	}
	if 2*len(invented) > len(findings) {
		return nil, nil, fmt.Errorf("the history does not bear out %d of the answer's %s; the first is %s",
			len(invented), plain.Count(len(findings), "pattern"), invented[0])
	}
	return ranked(l.patterns), dropped, nil
}

// take merges a finding. Its place is how far down the answer it stands, from 0 to 1.
func (l *ledger) take(f finding, s sent, place float64) error {
	key := keyOf(cmp.Or(f.Key, f.Title))
	// Known patterns may be joined or overturned without a new turn.
	if len(f.Turns) > 0 || l.index(key) < 0 {
		p, err := s.ground(f)
		if err != nil {
			return err
		}
		if p.Score == worthMedium {
			p.Score += bandWidth * mediumRank(p, place)
		}
		// A change of mind under the old key would count for what it overturns.
		if i := l.index(p.Key); i >= 0 && slices.Equal(l.patterns[i].Paths, p.Paths) &&
			words.Contradicts(l.patterns[i].Title, p.Title) {
			f.Supersedes, key = append(f.Supersedes, strings.TrimPrefix(key, keyPrefix)), keyOf(p.Title)
			p.Key = key
		}
		switch i := l.match(p, len(f.Reverses)+len(f.Supersedes) > 0); {
		case i >= 0:
			key = l.patterns[i].Key
			l.patterns[i] = join(l.patterns[i], p)
		case p.Title == "":
			return errors.New("it has no title")
		default:
			l.patterns = append(l.patterns, p)
		}
	}
	for _, name := range f.Absorbs {
		l.fold(key, keyOf(name), func(kept, gone record.Pattern) (record.Pattern, bool) {
			gone.Title = ""
			return join(kept, gone), true
		})
	}
	for _, name := range f.Supersedes {
		if !l.supersedeRecord(l.index(key), l.index(keyOf(name))) {
			l.fold(key, keyOf(name), supersede)
		}
	}
	return nil
}

// mediumRank is from 0 to 1. What lacks only evidence comes first, and then the model's order
// decides. What was said often, and is still not high, is mostly a chore.
func mediumRank(p record.Pattern, place float64) float64 {
	if n := p.Occasions(); n == 2 || n == 3 {
		return 1 - place/2
	}
	return (1 - place) / 2
}

func (l *ledger) index(key string) int {
	return slices.IndexFunc(l.patterns, func(p record.Pattern) bool { return p.Key == key })
}

func (l *ledger) match(p record.Pattern, overturns bool) int {
	if i := l.index(p.Key); i >= 0 || overturns {
		return i
	}
	best, bestScore := -1, sameWording
	for i, known := range l.patterns {
		if known.Title == p.Title {
			return i
		}
		if l.unseen[known.Key] && known.Kind == p.Kind && !words.Opposed(known.Title, p.Title) {
			if score := words.Similarity(known.Title, p.Title); score >= bestScore {
				best, bestScore = i, score
			}
		}
	}
	return best
}

// fold removes one pattern into another, if both exist and combine agrees.
func (l *ledger) fold(keptKey, goneKey string, combine func(kept, gone record.Pattern) (record.Pattern, bool)) {
	kept, gone := l.index(keptKey), l.index(goneKey)
	if kept < 0 || gone < 0 || kept == gone {
		return
	}
	if combined, ok := combine(l.patterns[kept], l.patterns[gone]); ok {
		l.patterns[kept] = combined
		l.patterns = slices.Delete(l.patterns, gone, gone+1)
	}
}

// supersedeRecord keeps both of two decisions, since a record that was reversed still explains the past.
func (l *ledger) supersedeRecord(i, j int) bool {
	if i < 0 || j < 0 || i == j {
		return false
	}
	later, earlier := &l.patterns[i], &l.patterns[j]
	if later.Decision == nil || earlier.Decision == nil || lastSaid(*later).Time.Before(lastSaid(*earlier).Time) {
		return false
	}
	later.Decision, earlier.Decision = new(*later.Decision), new(*earlier.Decision)
	later.Decision.Replaces, earlier.Decision.SupersededBy = earlier.Title, later.Title
	return true
}

// supersede lets only a later instruction overturn an earlier one.
func supersede(later, earlier record.Pattern) (record.Pattern, bool) {
	if lastSaid(later).Time.Before(lastSaid(earlier).Time) {
		return later, false
	}
	later.Reverses = slices.Clone(later.Reverses)
	for _, e := range earlier.Evidence {
		if !cites(later, e.Ref) && !slices.Contains(later.Reverses, e.Ref) {
			later.Reverses = append(later.Reverses, e.Ref)
		}
	}
	return later, true
}

func lastSaid(p record.Pattern) record.Evidence { return p.Evidence[len(p.Evidence)-1] }

// join adds more to a known pattern, which keeps its key. New wording must
// rest on at least as much as the old, or add an exception.
func join(known, more record.Pattern) record.Pattern {
	joined, other := known, more
	excepts := func(title string) bool { s := words.Read(title); return s.Says("except|unless") }
	narrows := excepts(more.Title) && !excepts(known.Title) && len(more.Title) > len(known.Title) &&
		words.Similarity(more.Title, known.Title) >= sameWording
	if more.Title != "" && len(more.Evidence) >= len(known.Evidence) || narrows {
		joined, other = more, known
	}
	joined.Key, joined.Score = known.Key, max(known.Score, more.Score)
	joined.Reason, joined.Scope = cmp.Or(joined.Reason, other.Reason), cmp.Or(joined.Scope, other.Scope)
	joined.Check, joined.Existing = cmp.Or(joined.Check, other.Check), cmp.Or(more.Existing, known.Existing)
	if joined.Kind == other.Kind {
		joined.Decision, joined.Pitfall = cmp.Or(joined.Decision, other.Decision), cmp.Or(joined.Pitfall, other.Pitfall)
		joined.Skill, joined.Body = cmp.Or(joined.Skill, other.Skill), cmp.Or(joined.Body, other.Body)
		if len(joined.Steps) == 0 {
			joined.Steps = other.Steps
		}
	}
	joined.Evidence = slices.Clone(known.Evidence)
	for _, e := range more.Evidence {
		if !cites(known, e.Ref) {
			joined.Evidence = append(joined.Evidence, e)
		}
	}
	slices.SortStableFunc(joined.Evidence, func(a, b record.Evidence) int { return a.Time.Compare(b.Time) })
	joined.Reverses = slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Reverses, more.Reverses))))
	return joined
}

func saidOnce(p record.Pattern) bool {
	return p.Occasions() < 2 && !happensOnce(p) && len(p.Reverses) < 2
}

// ranked scores the patterns and puts the best first. Of those said once, it keeps the latest.
func ranked(patterns []record.Pattern) []record.Pattern {
	var recurring, once []record.Pattern
	for _, p := range patterns {
		if p.Score < worthMedium || p.Score >= worthHigh {
			p.Score = worthOf(p) + bandWidth*(1-1/float64(p.Occasions()))
		}
		if saidOnce(p) {
			once = append(once, p)
		} else {
			recurring = append(recurring, p)
		}
	}
	slices.SortStableFunc(recurring, func(a, b record.Pattern) int { return cmp.Compare(b.Score, a.Score) })
	slices.SortStableFunc(once, func(a, b record.Pattern) int { return lastSaid(b).Time.Compare(lastSaid(a).Time) })
	return append(recurring, once[:min(len(once), maxSaidOnce)]...)
}

func worthOf(p record.Pattern) float64 {
	switch {
	case p.Score < worthMedium:
		return worthLow
	// A note is the model's inference, so it stands behind what a person said outright.
	case p.Kind == record.PatternPitfall || p.Form != "" && happensOnce(p):
		return worthMedium
	default:
		return worthHigh
	}
}
