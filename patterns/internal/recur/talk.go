package recur

import (
	"slices"

	"minectl/patterns/internal/lexicon"
)

// cued returns the share of the group's members that have any of the cues.
func (h *History) cued(g *Group, cues lexicon.Cues) float64 {
	var n float64
	for _, m := range g.Members {
		if h.Sayings[m.Saying].Cues&cues != 0 {
			n++
		}
	}
	return n / float64(len(g.Members))
}

// isAboutOneThing reports whether all that the members share is "the" something, which is no tool.
func (h *History) isAboutOneThing(g *Group) bool {
	return h.cued(g, h.cues.relapse) == 0 && !slices.ContainsFunc(g.Members, func(m Member) bool {
		return slices.ContainsFunc(h.Sayings[m.Saying].Terms, func(t Term) bool {
			st := &h.stems[t.ID]
			return m.Words.Has(int(t.At)) && (!t.Definite || t.Means || st.trade || h.tools[st.text])
		})
	})
}

// isFeatureTalk reports whether the group is only about one part of the product: wishes for it, or reports that it is broken.
func (h *History) isFeatureTalk(g *Group) bool {
	if g.Theme != nil || h.cued(g, h.cues.lasting) > 0 {
		return false
	}
	wishes := (h.cued(g, h.cues.surface) == 1 || h.isAboutOneThing(g)) && h.cohesion(g.Members) < 0.4 || h.cued(g, h.cues.particular) > 0.6
	// What breaks again after it was mended may need a rule. What is still broken is one bug.
	oneBug := h.cued(g, h.cues.complaint) > 0.6 && h.cued(g, h.cues.relapse) < 0.5
	return wishes || oneBug && !slices.ContainsFunc(g.Members, func(m Member) bool {
		s := &h.Sayings[m.Saying]
		return s.Orders&m.Words != 0 || slices.ContainsFunc(s.Terms, func(t Term) bool {
			return m.Words.Has(int(t.At)) && (h.stems[t.ID].trade || h.tools[h.stems[t.ID].text] || isLongNumber(h.stems[t.ID].text))
		})
	})
}

// Steers reports whether a group may be no more than the same bit of steering, such as "use
// the second one", given twice: it has no theme, and nothing in it sounds like a rule or names a tool.
func (h *History) Steers(g Group) bool {
	if g.Theme != nil || g.Insisted || g.Source == FromRule || len(g.Reverses) > 0 {
		return false
	}
	if h.isFeatureTalk(&g) {
		return true
	}
	return len(h.representatives(g.Members)) < insistedTurns && !slices.ContainsFunc(g.Members, func(m Member) bool {
		s := &h.Sayings[m.Saying]
		return s.Cues&h.cues.ruling != 0 || slices.ContainsFunc(s.Terms, func(t Term) bool {
			st := &h.stems[t.ID]
			return m.Words.Has(int(t.At)) && (st.trade || h.tools[st.text] || t.Means && !st.light || len(h.rivals(t.ID)) > 0)
		})
	})
}
