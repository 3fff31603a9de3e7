package recur

import (
	"cmp"
	"slices"

	"minectl/patterns/internal/grammar"
)

const (
	// maxGroups is the most groups that are chosen.
	maxGroups = 80
	// hopeless is the log odds below which a candidate is not kept for choosing.
	hopeless = -4.0
	// sameCentre is the cosine at which a saying restates a chosen group.
	sameCentre = 0.35
	// joins is the cosine at which a saying joins a group without holding its words.
	joins = 0.6
)

// Choose returns the best groups that differ from each other, best first.
func (h *History) Choose() []Group {
	h.weigh()
	var ranked []Group
	h.candidates(func(g Group) {
		g.Features = h.features(&g)
		if g.Logit = h.weights.Rank.Logit(g.Features); g.Logit > hopeless {
			ranked = append(ranked, g)
		}
	})
	slices.SortStableFunc(ranked, func(a, b Group) int { return cmp.Compare(b.Logit, a.Logit) })
	c := chooser{History: h, claimed: make([]grammar.Span, len(h.Sayings)), near: make([]bool, len(h.Sayings))}
	for _, g := range ranked {
		if len(c.chosen) == maxGroups {
			break
		}
		if !c.restates(&g) {
			c.take(g)
		}
	}
	return c.chosen
}

type chooser struct {
	*History
	chosen  []Group
	claimed []grammar.Span // by saying: the clauses that chosen groups rest on
	near    []bool         // by saying: it is close to a chosen group
}

func (c *chooser) restates(g *Group) bool {
	repeats := 0
	for _, m := range g.Members {
		if c.claimed[m.Saying]&m.Words != 0 || g.Theme == nil && c.near[m.Saying] {
			repeats++
		}
	}
	return 2*repeats >= len(g.Members)
}

func (c *chooser) take(g Group) {
	g.centre = c.sum(g.Members).unit()
	for i := range c.Sayings {
		like := g.centre.dot(&c.Sayings[i])
		c.near[i] = c.near[i] || like >= sameCentre
		if like >= joins {
			g.Members = append(g.Members, Member{int32(i), g.centre.strongest(&c.Sayings[i])})
		}
	}
	g.Members = inOrder(g.Members)
	for _, m := range g.Members {
		c.claimed[m.Saying] |= c.Sayings[m.Saying].around(m.Words)
	}
	c.chosen = append(c.chosen, g)
}

// strongest returns the saying's word that weighs most in the vector.
func (v vector) strongest(s *Saying) grammar.Span {
	best := slices.MaxFunc(s.Terms, func(a, b Term) int { return cmp.Compare(v[a.ID], v[b.ID]) })
	return 1 << best.At
}
