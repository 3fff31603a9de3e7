package recur

import (
	"cmp"
	"slices"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
)

const (
	// hopeless is the log odds below which a group is not chosen.
	hopeless = -1.6
	// promising is the log odds from which a group is worth the time that comparing it with outsiders takes.
	promising = -1
	// A saying restates a chosen group from this cosine with it, or from this share of its own group's link.
	sameCentre, sameLink = 0.4, 0.4
	// A group is a chosen one again when this share of its sayings restate it.
	sameSayings = 0.3
)

// Choose returns the groups that may be worth proposing and differ from each other, best first.
func (h *History) Choose() []Group {
	h.weigh()
	var ranked []Group
	h.candidates(func(g Group) {
		if h.rank(&g) {
			ranked = append(ranked, g)
		}
	})
	slices.SortStableFunc(ranked, bestFirst)
	c := chooser{History: h, claimed: make([]words.Span, len(h.Sayings)), citedBy: make([][]int, len(h.Turns)),
		about: map[int32][]int{}}
	for _, g := range ranked {
		if !c.restates(&g) && !c.accompanies(&g) {
			c.take(g)
		}
	}
	c.takeLoneRules()
	return c.chosen
}

func bestFirst(a, b Group) int { return cmp.Compare(b.Logit, a.Logit) }

type chooser struct {
	*History
	chosen  []Group
	centres []vector        // of the chosen
	about   map[int32][]int // by stem: the chosen groups in which it is among the heaviest
	claimed []words.Span    // by saying: the clauses that chosen groups rest on
	citedBy [][]int         // by turn: the chosen groups that have it
}

// merits reports whether the group's links to outsiders are worth reading. A short history has too few to judge by.
func (c *chooser) merits(g *Group) bool { return g.Logit >= promising && !c.Short() }

// restates reports whether many of the group's sayings are in a chosen group, or close to one.
func (c *chooser) restates(g *Group) bool {
	near := sameCentre
	if c.share(g.members, func(s *Saying, _ words.Span) bool { return s.isTerseRule() }) >= 0.5 {
		near = max(near, 0.8*c.cohesion(g.members)) // a rule said in the same words differs from its neighbours
	}
	repeats := 0
	for _, m := range g.members {
		s := &c.Sayings[m.saying]
		isNear := func(i int) bool {
			return g.Source != FromTheme && c.centres[i].dot(s) >= near || c.merits(g) && c.isTiedTo(&c.chosen[i], g, m)
		}
		if c.claimed[m.saying]&m.words != 0 ||
			s.any(^words.Span(0), func(t term) bool { return slices.ContainsFunc(c.about[t.id], isNear) }) {
			repeats++
		}
	}
	return float64(repeats) >= sameSayings*float64(len(g.members))
}

// isTiedTo reports whether a member of g is linked to a chosen group nearly as its own are, and is no other rule.
func (c *chooser) isTiedTo(chosen, g *Group, m member) bool {
	peers := peersOf(chosen.members, maxPeers)
	return c.linkTo(m, peers) >= sameLink*g.link && !c.mixesRules(slices.Concat(peers, peersOf(g.members, maxPeers)))
}

// accompanies reports whether the group is said in the same breath as a chosen
// one, as the lines of a saved checklist are. That group then takes it as a part.
func (c *chooser) accompanies(g *Group) bool {
	turns, shared := c.turnsOf(g), map[int]int{}
	best := -1
	for _, turn := range turns {
		for _, i := range c.citedBy[turn] {
			if shared[i]++; shared[i] > shared[best] {
				best = i
			}
		}
	}
	if 2*shared[best] <= len(turns) {
		return false
	}
	if host := &c.chosen[best]; 2*shared[best] >= len(c.turnsOf(host)) && shared[best] > 2 {
		c.claim(g)
		host.parts = append(host.parts, *g)
	}
	return true
}

func (c *chooser) claim(g *Group) {
	for _, m := range g.members {
		c.claimed[m.saying] |= c.Sayings[m.saying].around(m.words)
	}
}

// widen adds the sayings that were left out, but are linked to the group at least half as closely as
// its own. In a short history, they must have much the same words.
func (c *chooser) widen(g *Group) {
	const (
		everyday = 300 // sayings; a stem that has more is too common to invite any
		least    = 0.25
	)
	if !c.Short() && !c.merits(g) {
		return
	}
	centre, peers, members := c.sum(g.members).unit(), peersOf(g.members, maxPeers), slices.Clone(g.members)
	fits := func(m member) bool {
		if c.Short() {
			return centre.dot(&c.Sayings[m.saying]) >= joins
		}
		return c.linkTo(m, peers) >= max(least, g.link/2)
	}
	for _, id := range centre.heaviest() {
		if len(c.stems[id].sayings) > everyday {
			continue
		}
		for _, m := range c.uses(id, anyUse) {
			if c.claimed[m.saying]&m.words == 0 && fits(m) {
				members = append(members, m)
			}
		}
	}
	if members = inOrder(members); !c.mixesRules(members) {
		g.members = members
	}
}

func (c *chooser) take(g Group) {
	c.widen(&g)
	c.gather(&g)
	c.dropQuestions(&g)
	c.adoptTheme(&g)
	centre := c.sum(g.members).unit()
	for _, id := range centre.heaviest() {
		c.about[id] = append(c.about[id], len(c.chosen))
	}
	c.claim(&g)
	if g.Source != FromTheme || g.Theme.Worth != lexicon.Low { // much rides on "commit and push"
		for _, turn := range c.turnsOf(&g) {
			c.citedBy[turn] = append(c.citedBy[turn], len(c.chosen))
		}
	}
	c.chosen, c.centres = append(c.chosen, g), append(c.centres, centre)
}

// dropQuestions leaves out what only shares words with a correction: an open question, or a
// question of fact. The links see to that in a long history.
func (c *chooser) dropQuestions(g *Group) {
	if !c.Short() {
		return
	}
	var orders []member
	questions := map[int32]*words.Sentence{} // by saying
	for _, m := range g.members {
		if said := words.Read(c.Sayings[m.saying].Text); said.Question && !said.Complains() {
			questions[m.saying] = &said
		} else if c.Sayings[m.saying].insists {
			orders = append(orders, m)
		}
	}
	if len(orders) == 0 {
		return
	}
	g.members = slices.DeleteFunc(g.members, func(m member) bool {
		question := questions[m.saying]
		return question != nil && (question.Open() || c.ownWords(&c.Sayings[m.saying], orders, 1) > 0)
	})
}

// adoptTheme gives a group of shared words the theme, if any, that most of them belong to.
func (h *History) adoptTheme(g *Group) {
	uses := map[int]int{}
	for _, m := range g.members {
		for _, hit := range h.Sayings[m.saying].themes {
			if hit.Words&m.words == 0 {
				continue
			}
			if uses[hit.Entry]++; g.Theme == nil && 3*uses[hit.Entry] >= 2*len(g.members) {
				g.Theme = &lexicon.Themes()[hit.Entry]
			}
		}
	}
}

// takeLoneRules adds the latest sayings that lay down a rule and were not repeated.
func (c *chooser) takeLoneRules() {
	const (
		maxRules = 10
		unproven = -1 // in log odds
	)
	taken := 0
	for i := len(c.Sayings) - 1; i >= 0 && taken < maxRules; i-- {
		if s := &c.Sayings[i]; c.claimed[i] == 0 && s.orders != 0 && s.Rules && s.Standing > 0 && s.insists {
			c.chosen = append(c.chosen,
				Group{Source: FromRule, members: []member{{int32(i), s.orders}}, Logit: min(0, s.Standing+unproven)})
			taken++
		}
	}
}
