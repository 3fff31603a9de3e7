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

// gatherByDeed adds the unclaimed pushback that followed the same command or edit
// as two of the members did, provided that one of them names it.
func (c *chooser) gatherByDeed(g *Group) {
	if !c.standsOut(g) {
		return
	}
	turns := c.turnsOf(g)
	for i := range c.Sayings {
		s := &c.Sayings[i]
		if c.claimed[i] != 0 || len(s.Terms) == 0 || s.Cues&c.cues.failure != 0 || !c.insists(s) || slices.Contains(turns, s.Turn) {
			continue
		}
		joined := append(slices.Clone(g.Members), Member{int32(i), 1 << s.Terms[0].At})
		if slices.ContainsFunc(c.Turns[s.Turn].deeds, func(deed string) bool { return c.provokes(deed, joined) }) {
			g.Members, turns = inOrder(joined), append(turns, s.Turn)
		}
	}
}

// provokes reports whether three of the members, and few other turns, followed a deed that one of them names.
func (h *History) provokes(deed string, members []Member) bool {
	id, known := h.stemIDs[deed]
	following, named := map[int32]bool{}, false
	for _, m := range members {
		if s := &h.Sayings[m.Saying]; known && slices.Contains(h.Turns[s.Turn].deeds, deed) {
			_, names := s.find(id)
			following[s.Turn], named = true, named || names
		}
	}
	all := 0
	for _, t := range h.Turns {
		if slices.Contains(t.deeds, deed) {
			all++
		}
	}
	return named && len(following) >= insistedTurns && all <= 2*len(following)
}

// favourPushback completes the chosen groups that stand out, and raises those said often enough.
func (c *chooser) favourPushback() {
	for i := range c.chosen {
		g := &c.chosen[i]
		c.gather(g, 0)
		c.gatherByDeed(g)
		c.claim(g)
		if c.standsOut(g) && len(c.turnsOf(g)) >= insistedTurns && !c.isFeatureTalk(g) {
			g.Logit, g.Insisted = max(g.Logit, insistedLogit), true
		}
	}
	slices.SortStableFunc(c.chosen, bestFirst)
}
