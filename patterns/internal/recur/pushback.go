package recur

import (
	"slices"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/speech"
)

// The labelled corpus has no short histories in which someone corrects the agent three times
// over one thing, so the models cannot learn them. This file covers them, and the mining gate tests it.
const (
	// scarce is the most pushback, as a multiple of a group's own, at which a shared word is no accident.
	scarce = 5
	// littlePushback is the most turns of it in a history that these rules are for.
	littlePushback = 16
	// insistedTurns is how many turns of scarce pushback earn a group insistedLogit.
	insistedTurns = 3
	insistedLogit = 0.4
	// requirements is the log odds below which a few "make sure"s about one thing only specify a feature.
	requirements = -2
)

// insists reports whether a sentence pushes back or lays down a rule, in a turn short enough to be about that.
func insists(t *speech.Turn, s *lexicon.Sentence, corrects bool) bool {
	const short, terse = 300, 40 // bytes
	if len(t.Event.Text) > short || s.Open() {
		return false
	}
	tweaks := false // "make it 50"
	for i, w := range s.Words {
		if len(t.Event.Text) <= terse && s.Orders() && s.IsMeans(i) && !w.Stop {
			return true // "use tabs"
		}
		tweaks = tweaks || len(w.Text) < 4 && isNumber(w.Text) && s.Unwanted == 0
	}
	dissents := t.Sentences[0].Cues.Has("dissent") && !t.Asked
	return dissents || s.Rules() || s.Cues.Has("ban", "blame", "immovable", "ensure") ||
		!tweaks && (corrects || s.Complains() || s.Cues.Has("contrast", "denial", "again", "undoing"))
}

// pushbackGroup gathers the sayings that insist on a stem, and those that take
// the matching side on its rivals: "use pnpm" with "we don't use npm".
func (h *History) pushbackGroup(id int32) Group {
	g := Group{Source: FromPushback, members: h.uses(id, func(s *Saying, _ term) bool { return s.insists })}
	if len(h.stems[id].rivals) == 0 || len(g.members) == 0 || h.share(g.members, naming(id, false)) == 0 {
		return g
	}
	for _, rival := range h.rivals(id) {
		g.members = append(g.members, h.uses(rival, func(s *Saying, t term) bool { return s.insists && t.unwanted })...)
	}
	g.members = inOrder(g.members)
	return g
}

func naming(id int32, unwanted bool) func(*Saying, words.Span) bool {
	return func(s *Saying, _ words.Span) bool { t, ok := s.find(id); return ok && t.unwanted == unwanted }
}

// joinSides completes a group that insists on a tool, or against one, with
// what is said of its rivals. The history may be long.
func (c *chooser) joinSides(g *Group) {
	if c.share(g.members, insisting) < 0.8 {
		return
	}
	for _, id := range slices.Clone(c.sum(g.members).touched) {
		var free []member
		switch {
		case len(c.stems[id].rivals) == 0:
		case c.share(g.members, naming(id, false)) >= 0.5:
			free = c.pushbackGroup(id).members
		case c.share(g.members, naming(id, true)) >= 0.5:
			for _, rival := range c.rivals(id) {
				free = append(free, c.uses(rival, func(s *Saying, t term) bool { return s.insists && !t.unwanted })...)
			}
		}
		c.join(g, free)
	}
}

// join adds those of the members that are unclaimed, unless they are a rule of their own.
func (c *chooser) join(g *Group, members []member) {
	members = slices.DeleteFunc(members, func(m member) bool { return c.claimed[m.saying] != 0 })
	if len(members) == 0 {
		return
	}
	if joined := inOrder(slices.Concat(g.members, members)); !c.mixesRules(joined) {
		g.members = joined
	}
}

// standsOut reports whether most of the group insists, and is a large part of all the person's pushback.
func (h *History) standsOut(g *Group) bool {
	if h.insistent > littlePushback {
		return false
	}
	firm := Group{members: slices.DeleteFunc(slices.Clone(g.members), func(m member) bool {
		return !h.Sayings[m.saying].insists
	})}
	n := len(h.turnsOf(&firm))
	return n > 0 && 3*n >= 2*len(h.turnsOf(g)) && h.insistent <= scarce*n
}

// gather adds to a group that stands out the unclaimed pushback, and the brief reminders, that
// name what half of its members do.
func (c *chooser) gather(g *Group) {
	const maxTerms = 3 // of an order that is about nothing else
	if !c.standsOut(g) && (!c.Short() || c.share(g.members, insisting) < 0.5) {
		return
	}
	own := g.members
	common := slices.DeleteFunc(slices.Clone(c.sum(own).touched), func(id int32) bool {
		return c.stems[id].light || c.share(own, func(s *Saying, _ words.Span) bool { return c.names(s, id) }) < 0.5
	})
	fits := func(s *Saying, _ term) bool {
		named := 0
		for _, id := range common {
			named += int(one(c.names(s, id)))
		}
		brief := len(s.terms) <= maxTerms && !s.cues.Has("failure", "observation") && c.ownWords(s, own, 1) < 2
		// Among many requests, an everyday word turns up in a brief one by chance.
		return (c.Short() || 2*named > len(common)) && (brief || s.insists) && c.ownWords(s, own, 2) < 2
	}
	for _, id := range common {
		for _, stem := range append(c.rivals(id), id) {
			if len(c.stems[stem].sayings) <= 3*len(own) { // or it is in general use
				c.join(g, c.uses(stem, fits))
			}
		}
	}
}

// names reports whether the saying has the stem, or a rival of it.
func (h *History) names(s *Saying, id int32) bool {
	rivals := h.rivals(id)
	return s.any(^words.Span(0), func(t term) bool { return t.id == id || slices.Contains(rivals, t.id) })
}

// favourPushback raises the chosen groups that stand out, and were said often enough.
func (c *chooser) favourPushback() {
	for i := range c.chosen {
		g := &c.chosen[i]
		doubted := c.Short() && g.link > 0 && g.Logit < requirements && c.cued(g.members, "relapse") < 0.5
		if c.standsOut(g) && len(c.turnsOf(g)) >= insistedTurns && !doubted && !c.isFeatureTalk(g) {
			g.Logit, g.Insisted = max(g.Logit, insistedLogit), true
		}
	}
	slices.SortStableFunc(c.chosen, bestFirst)
}

// isFeatureTalk reports whether the group is only about one part of the
// product: wishes for it, or reports that it is broken.
func (h *History) isFeatureTalk(g *Group) bool {
	if h.share(g.members, func(s *Saying, _ words.Span) bool { said := words.Read(s.Text); return said.Specifies() }) > 0.5 {
		return true
	}
	if g.Theme != nil || h.share(g.members, func(s *Saying, _ words.Span) bool { return s.Rules }) > 0 {
		return false
	}
	// All that they share is "the" something, which is no tool.
	oneThing := h.cued(g.members, "relapse") == 0 && h.share(g.members, func(s *Saying, core words.Span) bool {
		return s.any(core, func(t term) bool { return !t.definite || t.means || h.stems[t.id].trade })
	}) == 0
	wishes := (h.cued(g.members, "product") == 1 || oneThing) && h.cohesion(g.members) < 0.4 ||
		h.cued(g.members, "particular") > 0.6
	// What breaks again after it was mended may need a rule. What is still broken is one bug.
	oneBug := h.cued(g.members, "failure", "denial") > 0.6 && h.cued(g.members, "relapse") < 0.5
	return wishes || oneBug && h.share(g.members, func(s *Saying, core words.Span) bool {
		return s.orders&core != 0 || s.cues.Has("ban") || s.any(core, func(t term) bool {
			return h.stems[t.id].trade || len(h.stems[t.id].text) >= 4 && isNumber(h.stems[t.id].text) // a port
		})
	}) == 0
}

// Steers reports whether a group may be no more than the same bit of steering, such as "use
// the second one", given twice: it has no theme, and nothing in it sounds like a rule or names a tool.
func (h *History) Steers(g Group) bool {
	if g.Theme != nil || g.Insisted || g.Source == FromRule || len(g.Reverses) > 0 {
		return false
	}
	isTool := func(t term) bool {
		st := &h.stems[t.id]
		return st.trade || t.means && !st.light || len(st.rivals) > 0
	}
	ruling := h.share(g.members, func(s *Saying, core words.Span) bool {
		return s.Rules || s.cues.Has("ban", "ensure", "should", "blame", "immovable") || s.any(core, isTool)
	})
	return h.isFeatureTalk(&g) || len(h.representatives(g.members)) < insistedTurns && ruling == 0
}
