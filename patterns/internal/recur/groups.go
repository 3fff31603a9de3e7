package recur

import (
	"cmp"
	"slices"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/model"
)

// Source is what holds a group together.
type Source string

// The sources.
const (
	FromTheme Source = "theme" // an entry of the lexicon
	FromWord  Source = "word"  // one stem
	FromPair  Source = "pair"  // two stems close together
	FromRule  Source = "rule"  // one saying that lays down a rule
)

// pairReach is how many content words apart the stems of a pair may stand.
const pairReach = 3

// member is a saying in a group.
type member struct {
	saying int32
	words  words.Span // those that put it there
}

// Group is sayings that may all say one thing.
type Group struct {
	Source   Source
	Theme    *lexicon.Theme // when most of its sayings share one
	Features model.Features
	Logit    float64
	Reverses []record.Ref

	members []member // in the order they were read
	link    float64  // the mean link between its occasions
	parts   []Group  // those that are said together with it
	step    bool     // it is one of those
}

// candidates offers every group that spans two occasions.
func (h *History) candidates(yield func(Group)) {
	offer := func(g Group) {
		if h.recurs(g.members) {
			yield(g)
		}
	}
	// Themes serve where there is too little talk for shared words to show a pattern. In a
	// stranger's longer history, they find nothing that the words do not.
	if h.Short() {
		h.themeGroups(offer)
	}
	for id := range int32(len(h.stems)) {
		h.pairGroups(id, offer)
		if !h.stems[id].light {
			offer(Group{Source: FromWord, members: h.uses(id, anyUse)})
		}
	}
}

func (h *History) recurs(members []member) bool {
	n := len(members)
	return n > 1 && h.apart(members[0], members[n-1])
}

func (h *History) apart(a, b member) bool { return h.turnOf(a).occasion != h.turnOf(b).occasion }

func (h *History) turnOf(m member) *Turn { return &h.Turns[h.Sayings[m.saying].Turn] }

func (h *History) turnsOf(g *Group) []int32 {
	turns := make([]int32, len(g.members))
	for i, m := range g.members {
		turns[i] = h.Sayings[m.saying].Turn
	}
	return slices.Compact(turns)
}

// uses returns the sayings that have a stem, and pass.
func (h *History) uses(id int32, pass func(*Saying, term) bool) (found []member) {
	for _, i := range h.stems[id].sayings {
		if t, _ := h.Sayings[i].find(id); pass(&h.Sayings[i], t) {
			found = append(found, member{i, 1 << t.at})
		}
	}
	return found
}

func anyUse(*Saying, term) bool { return true }

func (h *History) themeGroups(offer func(Group)) {
	themes := lexicon.Themes()
	members := make([][]member, len(themes))
	for i := range h.Sayings {
		for _, hit := range h.Sayings[i].themes {
			members[hit.Entry] = append(members[hit.Entry], member{int32(i), hit.Words})
		}
	}
	for i := range themes {
		offer(Group{Source: FromTheme, Theme: &themes[i], members: members[i]})
	}
}

// pairGroups offers the stem's pairs with the stems that were first read after it.
func (h *History) pairGroups(id int32, offer func(Group)) {
	type use struct {
		partner int32
		member
	}
	if len(h.stems[id].sayings) < 2 {
		return
	}
	var uses []use
	for _, i := range h.stems[id].sayings {
		terms := h.Sayings[i].terms
		for at, t := range terms {
			if t.id != id {
				continue
			}
			for _, near := range terms[max(0, at-pairReach):min(len(terms), at+pairReach+1)] {
				if near.id > id && (!h.stems[id].light || !h.stems[near.id].light) {
					uses = append(uses, use{near.id, member{i, 1<<t.at | 1<<near.at}})
				}
			}
		}
	}
	slices.SortFunc(uses, func(a, b use) int {
		return cmp.Or(cmp.Compare(a.partner, b.partner), cmp.Compare(a.saying, b.saying), cmp.Compare(a.words, b.words))
	})
	uses = slices.CompactFunc(uses, func(a, b use) bool { return a.partner == b.partner && a.saying == b.saying })
	for from, to := 0, 0; from < len(uses); from = to {
		for to < len(uses) && uses[to].partner == uses[from].partner {
			to++
		}
		if to-from < 2 {
			continue
		}
		g := Group{Source: FromPair, members: make([]member, to-from)}
		for i, u := range uses[from:to] {
			g.members[i] = u.member
		}
		offer(g)
	}
}

// inOrder sorts members as they were read, keeping the first for each saying.
func inOrder(members []member) []member {
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.saying, b.saying) })
	return slices.CompactFunc(members, func(a, b member) bool { return a.saying == b.saying })
}

// share returns the share of the members that pass.
func (h *History) share(members []member, pass func(*Saying, words.Span) bool) float64 {
	var n float64
	for _, m := range members {
		if pass(&h.Sayings[m.saying], m.words) {
			n++
		}
	}
	return n / float64(len(members))
}

// common returns the stems of the members, but for the light ones, that at least half of them have in this way.
func (h *History) common(members []member, way func(id int32) func(*Saying, words.Span) bool) []int32 {
	return slices.DeleteFunc(slices.Clone(h.sum(members).touched), func(id int32) bool {
		return h.stems[id].light || h.share(members, way(id)) < 0.5
	})
}

// leads returns those of the stems and their rivals that are not in general use, beside so many members.
func (h *History) leads(ids []int32, members int) (found []int32) {
	for _, id := range ids {
		for _, stem := range append(h.rivals(id), id) {
			if len(h.stems[stem].sayings) <= 3*members {
				found = append(found, stem)
			}
		}
	}
	return found
}

func insisting(s *Saying, _ words.Span) bool { return s.insists }

func ruling(s *Saying, _ words.Span) bool { return s.Rules }

func having(id int32) func(*Saying, words.Span) bool {
	return func(s *Saying, _ words.Span) bool { _, ok := s.find(id); return ok }
}
