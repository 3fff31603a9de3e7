package recur

import (
	"cmp"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

// joins is the cosine from which a saying counts for a pattern that was found without it.
const joins = 0.6

// Evidence cites each turn of the group once, by its most central sentence, oldest first.
func (h *History) Evidence(g Group) []record.Evidence {
	var evidence []record.Evidence
	var likeness float64
	sum, peers := h.sum(g.members), peersOf(g.members, maxPeers)
	for _, m := range g.members {
		s := &h.Sayings[m.saying]
		cited, like := h.Turns[s.Turn].Cited, sum.dot(s.terms)
		cited.Quote = h.passage(m, peers)
		switch n := len(evidence); {
		case n == 0 || evidence[n-1].Ref != cited.Ref:
			evidence, likeness = append(evidence, cited), like
		case like > likeness:
			evidence[n-1], likeness = cited, like
		}
	}
	slices.SortStableFunc(evidence, func(a, b record.Evidence) int { return a.Time.Compare(b.Time) })
	return evidence
}

// Quote is a sentence of a group.
type Quote struct {
	Text  string
	Words words.Span // those that put it in the group
	Rides bool       // it follows another request or remark in its turn
}

// Quotes returns the group's latest sentences, with those that keep coming with them.
func (h *History) Quotes(g Group) []Quote {
	const latest = 40
	var quotes []Quote
	peers := peersOf(g.members, maxPeers)
	for _, m := range g.members[max(0, len(g.members)-latest):] {
		s := &h.Sayings[m.saying]
		q := Quote{s.Text, m.words, s.rides(m.words)}
		if !g.step {
			q.Text = h.passage(m, peers)
		}
		if q.Text != s.Text {
			q.Words = ^words.Span(0)
		}
		quotes = append(quotes, q)
	}
	return quotes
}

// Procedure returns the group and those that are said in the same breath, in
// the order of the latest turn that has most of them; or nil when there are none.
func (h *History) Procedure(g Group) []Group {
	if len(g.parts) == 0 {
		return nil
	}
	type line struct {
		member
		group Group
	}
	byTurn := map[int32][]line{}
	var fullest []line
	for _, part := range append(slices.Clone(g.parts), g) {
		for _, m := range part.members {
			turn := h.Sayings[m.saying].Turn
			if !slices.ContainsFunc(byTurn[turn], func(l line) bool { return l.saying == m.saying }) &&
				h.Sayings[m.saying].orders&m.words != 0 {
				byTurn[turn] = append(byTurn[turn], line{m, part})
			}
			if len(byTurn[turn]) >= len(fullest) {
				fullest = byTurn[turn]
			}
		}
	}
	if len(fullest) == 0 || h.isGoverned(fullest[0].member) {
		return nil
	}
	slices.SortFunc(fullest, func(a, b line) int { return cmp.Compare(a.saying, b.saying) })
	var groups []Group
	for _, l := range fullest {
		l.group.step = true
		groups = append(groups, l.group)
	}
	return groups
}

// Following returns the group that a pattern found elsewhere would be: the
// sayings that it cites, and those like them or like its title.
func (h *History) Following(cited []record.Evidence, titleStems []string) Group {
	quotes := map[record.Ref]string{}
	for _, e := range cited {
		quotes[e.Ref] = e.Quote
	}
	var g Group
	title := h.vectorOf(titleStems)
	for i := range h.Sayings {
		s := &h.Sayings[i]
		quote, ok := quotes[h.Turns[s.Turn].Cited.Ref]
		if ok && (strings.Contains(quote, s.Text) || strings.Contains(s.Text, quote)) && title.dot(s) > 0 {
			g.members = append(g.members, member{int32(i), title.strongest(s)})
		}
	}
	centre := h.sum(g.members).unit()
	for i := range h.Sayings {
		if s := &h.Sayings[i]; max(centre.dot(s), title.dot(s)) >= joins && title.dot(s) > 0 {
			g.members = append(g.members, member{int32(i), title.strongest(s)})
		}
	}
	g.members = inOrder(g.members)
	return g
}

// vectorOf weighs those of the stems that the person has used.
func (h *History) vectorOf(stems []string) vector {
	var s Saying
	for _, text := range slices.Compact(slices.Sorted(slices.Values(stems))) {
		if id, ok := h.stemIDs[text]; ok {
			s.terms = append(s.terms, term{id: id, weight: float32(h.rarity(id))})
		}
	}
	h.scratch.reset()
	h.scratch.add(s.terms)
	return h.scratch.unit()
}

// Specifies reports whether the group is about the one feature that was being built. That is explained
// anew each time, so what comes back word for word, or as a rule, has the benefit of the doubt.
func (h *History) Specifies(g Group) bool {
	const reworded, verbatim = -1.4, 1.0 // log odds
	if h.share(g.members, ruling) > 0.6 {
		return false
	}
	bar, peers, sum := reworded, peersOf(g.members, maxPeers), 0.0
	if h.cohesion(peers) > 0.8 {
		bar = verbatim
	}
	for _, m := range peers {
		said := words.Read(h.Sayings[m.saying].Text)
		sum += said.RequirementOdds() - bar
	}
	return sum > 0
}
