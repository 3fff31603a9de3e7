package recur

import (
	"slices"

	"minectl/internal/text/words"
)

const (
	// entrenched is the number of occasions from which one stray opposite, unless
	// it says that it is meant to last, is an exception and not a change of mind.
	entrenched = 5
	// maxWordings is how many different wordings stand for a side.
	maxWordings = 8
	// terse is the most content words in a saying that is about one thing.
	terse = 12
)

// stance is what a member tells the agent, where it tells anything.
type stance struct {
	words.Claim
	tells   bool // it is an order or a choice, not a question or a complaint
	passing bool
}

type stanceReader struct {
	*History
	stances map[wording]*stance
}

type wording struct {
	text    string
	span    words.Span
	insists bool
}

// WithoutOpposites keeps opposite instructions out of a group. Where the opposite came
// last, the group becomes that, and reverses what it was.
func (h *History) WithoutOpposites(g Group) Group {
	s := stanceReader{h, map[wording]*stance{}}
	if !s.setsValue(g.members) {
		for _, own := range s.stances {
			own.Claim = own.WithoutValues()
		}
	}
	pool := inOrder(slices.Concat(g.members, s.challengers(g.members)))
	// The first side is that of the earliest instruction. Each later opposite that holds starts a new one.
	var side, strays, reversed []member
	var wordings []*stance
	for i, m := range pool {
		own := s.stance(m)
		if !own.tells || !slices.ContainsFunc(wordings, own.opposes) {
			side, wordings = append(side, m), withWording(wordings, own)
			continue
		}
		if !s.overturns(side, wordings, pool[i:]) {
			strays = append(strays, m)
			continue
		}
		if s.amountsToRule(side) {
			reversed = append(reversed, side...)
		}
		// Earlier exceptions turn out to have been the new way.
		side = append(slices.DeleteFunc(strays, func(stray member) bool { return own.opposes(s.stance(stray)) }), m)
		strays, wordings = nil, []*stance{own}
	}
	if len(side) < len(strays) && len(reversed) == 0 {
		side = strays // the first was the exception
	}
	if old, successors := h.succession(side); old != nil {
		reversed, side = append(reversed, old...), successors
	}
	if len(reversed) > 0 {
		g.Theme, g.parts = nil, nil
	}
	for _, m := range reversed {
		g.Reverses = append(g.Reverses, h.turnOf(m).Cited.Ref)
	}
	g.members, g.Reverses = side, slices.Compact(g.Reverses)
	return g
}

// setsValue reports whether a value is insisted on, or is one of a few and said on two occasions. Others,
// as in "review 412" and "review 97", name the day's work, and a new one reverses nothing.
func (s stanceReader) setsValue(members []member) bool {
	const few = 3
	first, repeated := map[string]member{}, false
	for _, m := range members {
		for _, v := range s.stance(m).Values() {
			if s.Sayings[m.saying].insists {
				return true
			}
			earlier, seen := first[v]
			first[v], repeated = m, repeated || seen && s.apart(earlier, m)
		}
	}
	return repeated && len(first) <= few
}

func (s *stance) opposes(other *stance) bool { return s.Opposed(other.Claim) }

func (s *stance) contradicts(other *stance) bool { return s.Contradicts(other.Claim) }

func withWording(wordings []*stance, s *stance) []*stance {
	if s.tells && !s.passing && len(wordings) < maxWordings && !slices.Contains(wordings, s) {
		return append(wordings, s)
	}
	return wordings
}

func (s stanceReader) stance(m member) *stance {
	saying := &s.Sayings[m.saying]
	key := wording{saying.Text, saying.around(m.words), saying.insists}
	if saying.Rules && key.span&^saying.orders != 0 && saying.any(saying.orders, func(t term) bool {
		return !s.stems[t.id].light
	}) {
		key.span = saying.orders // "we dropped X, always use Y" and "always use Y, X is shared" do not ask for X
	}
	if s.stances[key] == nil {
		s.stances[key] = stanceOf(saying, key.span)
	}
	return s.stances[key]
}

// stanceOf reads the clauses of the span, and any ", not X" after them. It is empty where they tell nothing.
func stanceOf(saying *Saying, span words.Span) *stance {
	orders, numbered := saying.orders&span != 0, saying.numbered
	chooses := saying.insists && (saying.cues.Has("contrast", "custom", "should", "ensure", "dissent") || saying.Rules)
	// "Move the SQL out" names a thing that it does not want, with no negation to show for it.
	removes := saying.any(span, func(t term) bool { return t.unwanted && !t.against })
	if removes || !orders && !chooses && !numbered {
		return &stance{}
	}
	sentence := words.Read(saying.Text)
	chooses = chooses || numbered && !saying.cues.Has("failure", "observation", "deed")
	// "No X, again" may miss X as well as ban it.
	unclear := sentence.Words[0].Text == "no" && sentence.Words[len(sentence.Words)-1].Text == "again" ||
		!orders && sentence.Says("has no") && sentence.Says("again|still|always")
	if !orders && (!chooses || sentence.Complains()) || sentence.Tentative() || unclear {
		return &stance{}
	}
	from, to := span.First(), 0
	for _, c := range sentence.Clauses {
		if span.Has(c.From) || c.From == to && sentence.Words[c.From].Stem == "not" {
			to = c.To
		}
	}
	text := saying.Text[sentence.Words[from].Start:]
	if to < len(sentence.Words) {
		text = saying.Text[sentence.Words[from].Start:sentence.Words[to].Start]
	}
	return &stance{Claim: words.ClaimOf(text), tells: true, passing: sentence.Passing()}
}

// challengers returns the sayings outside the group that insist on the opposite of what it says, or ask for another number.
func (s stanceReader) challengers(members []member) (found []member) {
	var wordings []*stance
	var stems []int32
	for _, m := range members {
		if more := withWording(wordings, s.stance(m)); len(more) > len(wordings) {
			stems, wordings = append(stems, s.telltales(m)...), more
		}
		if len(wordings) == maxWordings {
			break
		}
	}
	slices.Sort(stems)
	for _, id := range slices.Compact(stems) {
		for _, m := range s.uses(id, func(saying *Saying, _ term) bool {
			return len(saying.terms) <= terse && (saying.insists || saying.numbered)
		}) {
			if own := s.stance(m); own.tells && slices.ContainsFunc(wordings, own.contradicts) {
				found = append(found, m)
			}
		}
	}
	return found
}

// telltales returns stems of which any saying that contradicts the member has one. It must be
// about nearly the same, so the rarest few will do.
func (h *History) telltales(m member) (stems []int32) {
	const few = 3
	var rivals []int32
	for _, t := range h.Sayings[m.saying].termsAround(m.words) {
		if h.isSolid(t) {
			stems, rivals = append(stems, t.id), append(rivals, h.rivals(t.id)...)
		}
	}
	slices.SortStableFunc(stems, func(a, b int32) int { return len(h.stems[a].sayings) - len(h.stems[b].sayings) })
	return append(stems[:min(len(stems), few)], rivals...)
}

// overturns reports whether the first of the later members is a change of mind, not an exception. It must contradict
// the side, and either be said again before the side is, or have the last word and say so firmly.
func (s stanceReader) overturns(side []member, wordings []*stance, later []member) bool {
	own, saying := s.stance(later[0]), &s.Sayings[later[0].saying]
	if own.passing || !slices.ContainsFunc(wordings, own.contradicts) {
		return false
	}
	for _, m := range later[1:] {
		switch next := s.stance(m); {
		case !next.tells || next.passing:
		case !slices.ContainsFunc(wordings, next.opposes):
			return saying.Rules && !own.opposes(next)
		case s.turnOf(m).occasion != s.turnOf(later[0]).occasion:
			return true
		}
	}
	return saying.Rules || saying.cues.Has("dissent", "contrast", "ban") && len(s.representatives(side)) < entrenched
}

// amountsToRule reports whether the sayings were more than one request for one task.
func (h *History) amountsToRule(members []member) bool {
	return len(h.representatives(members)) > 1 ||
		h.share(members, ruling) > 0
}
