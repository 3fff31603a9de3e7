package recur

import (
	"slices"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/speech"
)

// briefTurn is the most bytes in a turn that is about one thing.
const briefTurn = 300

// insists reports whether a sentence pushes back or lays down a rule, in a turn short enough to be about that.
func insists(t *speech.Turn, s *lexicon.Sentence, corrects bool) bool {
	const terse = 40 // bytes
	if len(t.Event.Text) > briefTurn {
		return false
	}
	for i, w := range s.Words {
		if len(t.Event.Text) <= terse && s.Orders() && s.IsMeans(i) && !w.Stop {
			return true // "use tabs"
		}
	}
	dissents := t.Sentences[0].Cues.Has("dissent") && !t.Asked
	return corrects || dissents || s.Rules() || s.Cues.Has("ban", "blame", "immovable", "ensure") || s.Complains()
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

// gather adds to a group of corrections the unclaimed pushback, and the brief reminders, that name what half of its
// members do, or a rival of that: "we don't use npm" goes with "use pnpm".
func (c *chooser) gather(g *Group) {
	const maxTerms = 3 // of an order that is about nothing else
	if c.share(g.members, insisting) < 0.5 {
		return
	}
	own := g.members
	common := c.common(own, c.naming)
	fits := func(s *Saying, _ term) bool {
		named := 0
		for _, id := range common {
			named += int(one(c.naming(id)(s, 0)))
		}
		more := c.ownWords(s, own, 1)
		brief := more < 2 && len(s.terms) <= maxTerms && !s.cues.Has("failure", "observation")
		// Among many requests, an everyday word turns up in a brief one by chance.
		return (c.Short() || 2*named > len(common) || more == 0 && s.insists) && (brief || s.insists) && c.ownWords(s, own, 2) < 2
	}
	for _, stem := range c.leads(common, len(own)) {
		c.join(g, c.uses(stem, fits))
	}
}

// naming passes the sayings that have the stem, or a rival of it.
func (h *History) naming(id int32) func(*Saying, words.Span) bool {
	rivals := h.rivals(id)
	return func(s *Saying, _ words.Span) bool {
		return s.any(^words.Span(0), func(t term) bool { return t.id == id || slices.Contains(rivals, t.id) })
	}
}
