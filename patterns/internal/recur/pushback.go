package recur

import (
	"slices"
)

// The corpus has no short histories in which someone corrects the agent three
// times over one thing, so the models cannot learn them. These rules cover them.
const (
	// scarce is the most pushback, as a multiple of a group's own, at which a shared word is no accident.
	scarce = 5
	// littlePushback is the most turns of it in a history that these rules are for.
	littlePushback = 16
	// insistedTurns is how many turns of scarce pushback earn a group insistedLogit.
	insistedTurns = 3
	insistedLogit = 0.4
)

// pushback returns how many of the group's turns insist, or 0 when most do not.
func (h *History) pushback(g *Group) int {
	var turns []int32
	for _, m := range g.Members {
		if s := &h.Sayings[m.Saying]; h.insists(s) {
			turns = append(turns, s.Turn)
		}
	}
	if n := len(slices.Compact(turns)); 3*n >= 2*len(h.turnsOf(g)) {
		return n
	}
	return 0
}

// standsOut reports whether the group is a large part of all the person's pushback.
func (h *History) standsOut(g *Group) bool {
	n := h.pushback(g)
	return n > 0 && h.insistent <= min(scarce*n, littlePushback)
}

// gather adds to a group that stands out the unclaimed pushback that has one of
// its stems, or a rival's. A stem counts when at least this share of the members have it.
func (c *chooser) gather(g *Group, share float64) {
	if !c.standsOut(g) {
		return
	}
	uses, order := map[int32]int{}, []int32{}
	for _, m := range g.Members {
		for _, t := range c.Sayings[m.Saying].Terms {
			if t.weight > 0 && !c.stems[t.ID].light {
				uses[t.ID]++
				order = append(order, t.ID)
			}
		}
	}
	slices.Sort(order)
	members := slices.Clone(g.Members)
	for _, id := range slices.Compact(order) {
		if float64(uses[id]) < share*float64(len(g.Members)) {
			continue
		}
		for _, stem := range append(c.rivals(id), id) {
			members = append(members, c.unclaimed(stem, len(g.Members), share > 0)...)
		}
	}
	g.Members = inOrder(members)
}

// unclaimed returns the free sayings that insist with a stem, unless the stem is in general use.
func (c *chooser) unclaimed(id int32, groupSize int, orders bool) []Member {
	const maxTerms = 3 // of an order that is about nothing else
	if len(c.stems[id].sayings) > 3*groupSize {
		return nil
	}
	var found []Member
	for _, i := range c.stems[id].sayings {
		s := &c.Sayings[i]
		if t, _ := s.find(id); c.claimed[i] == 0 && (c.insists(s) || orders && len(s.Terms) <= maxTerms && s.Cues&c.cues.failure == 0) {
			found = append(found, Member{i, 1 << t.At})
		}
	}
	return found
}

// isFeatureTalk reports whether the group is only different wishes for one part of an interface.
func (h *History) isFeatureTalk(g *Group) bool {
	return g.Theme == nil && !slices.ContainsFunc(g.Members, func(m Member) bool {
		cues := h.Sayings[m.Saying].Cues
		return cues&h.cues.surface == 0 || cues&h.cues.lasting != 0
	}) && h.cohesion(g.Members) < 0.4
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

// favourPushback completes the chosen groups that stand out, and raises those said often enough.
func (c *chooser) favourPushback() {
	for i := range c.chosen {
		g := &c.chosen[i]
		c.gather(g, 0)
		c.claim(g)
		if c.standsOut(g) && len(c.turnsOf(g)) >= insistedTurns && !c.isFeatureTalk(g) {
			g.Logit, g.Insisted = max(g.Logit, insistedLogit), true
		}
	}
	slices.SortStableFunc(c.chosen, bestFirst)
}
