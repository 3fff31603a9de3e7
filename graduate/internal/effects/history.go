package effects

import (
	"math"
	"slices"
	"time"

	"minectl/internal/record"
)

type moments []moment

func momentsOf(evidence []record.Evidence) moments {
	found := make(moments, len(evidence))
	for i, e := range evidence {
		found[i] = moment{e.Session, e.Time}
	}
	return found
}

// split separates what came before a time from the rest. A sitting that spans the time is on both sides.
func (ms moments) split(at time.Time) (before, after moments) {
	for _, m := range ms {
		if m.time.Before(at) {
			before = append(before, m)
		} else {
			after = append(after, m)
		}
	}
	return before, after
}

func (ms moments) since(at time.Time) moments {
	_, after := ms.split(at)
	return after
}

func (ms moments) sittings() int {
	seen := map[string]bool{}
	for _, m := range ms {
		seen[m.sitting] = true
	}
	return len(seen)
}

func (ms moments) last() (latest time.Time) {
	for _, m := range ms {
		latest = later(latest, m.time)
	}
	return latest
}

func (ms moments) byWeek() map[time.Time]moments {
	weeks := map[time.Time]moments{}
	for _, m := range ms {
		weeks[weekOf(m.time)] = append(weeks[weekOf(m.time)], m)
	}
	return weeks
}

// weekOf returns the start of the Monday, in UTC. Go's zero time is a Monday, and Truncate counts from it.
func weekOf(t time.Time) time.Time {
	const week = 7 * 24 * time.Hour
	return t.UTC().Truncate(week)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// history is when the person was at work in the project. Age is measured in it, never by the calendar.
type history struct {
	turns  moments
	active []record.Week // with only the sessions counted
	// recent is when the latest sittings began. Trouble before then has passed.
	recent time.Time
}

const recentSittings = 30

func newHistory(turns moments) history {
	h := history{turns: turns}
	slices.SortStableFunc(h.turns, func(a, b moment) int { return a.time.Compare(b.time) })
	for start, week := range h.turns.byWeek() {
		h.active = append(h.active, record.Week{Start: start, Sessions: week.sittings()})
	}
	slices.SortFunc(h.active, func(a, b record.Week) int { return a.Start.Compare(b.Start) })
	seen := map[string]bool{}
	for _, turn := range slices.Backward(h.turns) {
		if seen[turn.sitting] = true; len(seen) > recentSittings {
			break
		}
		h.recent = turn.time
	}
	return h
}

func (h history) weeks(g *gauge) []record.Week {
	said, uses := momentsOf(g.Said).byWeek(), g.uses.byWeek()
	weeks := slices.Clone(h.active)
	for i := range weeks {
		w := &weeks[i]
		w.Said, w.Uses = said[w.Start].sittings(), len(uses[w.Start])
		w.Violations, w.Opportunities = g.byWeek[w.Start].count, g.byWeek[w.Start].of
	}
	return weeks
}

// rate gives a tally its 95% Wilson score interval, which stays sensible at small counts and at zero.
func rate(t tally) record.Rate {
	r := record.Rate{Count: t.count, Of: max(t.of, t.count), High: 1}
	if r.Of == 0 {
		return r
	}
	const z = 1.96
	n, p := float64(r.Of), float64(r.Count)/float64(r.Of)
	centre := p + z*z/(2*n)
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	r.Low, r.High = max((centre-spread)/(1+z*z/n), 0), min((centre+spread)/(1+z*z/n), 1)
	if r.Count == 0 {
		r.Low = 0 // exactly, whatever the rounding
	}
	return r
}

// fell reports whether the rate is lower afterwards by more than chance would
// explain: by Newcombe's method, the interval of the difference excludes zero.
func fell(s *record.Shift) bool {
	if s == nil || s.Before.Of == 0 || s.After.Of == 0 {
		return false
	}
	before, after := share(s.Before), share(s.After)
	return before-after > math.Hypot(before-s.Before.Low, s.After.High-after)
}

func share(r record.Rate) float64 { return float64(r.Count) / float64(max(r.Of, 1)) }
