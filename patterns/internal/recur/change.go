package recur

import (
	"slices"

	"minectl/internal/text/words"
)

// The log odds from which a saying tells of a change: when what follows bears it out, and when it is the last word.
const hints, announces = -2.5, 0.0

// succession finds a change that is no plain opposite: "we have left that queue for another". It is announced
// of what the members name, and the old way is not said again. It returns the old way and the new, or nils.
func (h *History) succession(members []member) (old, successors []member) {
	if !h.Short() && h.share(members, insisting) < 0.5 {
		return nil, nil // among many requests, only what was insisted on is a way of doing things
	}
	var mentions []member
	for _, stem := range h.leads(h.common(members, wanting), len(members)) {
		mentions = append(mentions, h.uses(stem, anyUse)...)
	}
	const latest = 20 // which keeps the work linear
	mentions = inOrder(mentions)
	for _, m := range mentions[max(0, len(mentions)-latest):] {
		at := slices.IndexFunc(members, func(own member) bool { return own.saying >= m.saying })
		if at < 0 {
			at = len(members)
		}
		if old = members[:at]; !h.recurs(old) || len(h.Sayings[m.saying].terms) > terse {
			continue
		}
		said := words.Read(h.Sayings[m.saying].Text)
		odds := said.ChangeOdds()
		if odds < hints || said.Passing() || said.Tentative() || said.Says("also|too ,|as well") {
			continue
		}
		keys := h.common(old, wanting)
		successors = h.followers(m, old, members[at:], keys)
		if len(successors) > 1 || len(successors) == 1 && odds > announces && !h.reaffirms(m, &said, old, keys) {
			return old, successors
		}
	}
	return nil, nil
}

// reaffirms reports whether an announcement leads to what the members ask for, as "we moved to that in spring"
// does, or has a clause that only says it again.
func (h *History) reaffirms(m member, said *words.Sentence, members []member, keys []int32) bool {
	s := &h.Sayings[m.saying]
	isKey := func(t term) bool { return !t.against && slices.Contains(keys, t.id) }
	isNew := func(t term) bool { return t.against || h.isSolid(t) && h.share(members, having(t.id)) == 0 }
	isGoal := func(t term) bool { return isKey(t) && t.at > 0 && said.Words[t.at-1].Is("to on with use using its") }
	return said.Says("remember|still|told you") || s.any(^words.Span(0), isGoal) ||
		slices.ContainsFunc(s.clauses[1:], func(c words.Span) bool { return s.any(c, isKey) && !s.any(c, isNew) })
}

func wanting(id int32) func(*Saying, words.Span) bool {
	return func(s *Saying, _ words.Span) bool { t, ok := s.find(id); return ok && !t.against }
}

// followers returns an announcement and the brief sayings after it that take up a word which the old way
// lacked, and leave out one of its keys. It is nil when one of the later members goes on in the old way.
func (h *History) followers(announcement member, old, later []member, keys []int32) []member {
	found := []member{{announcement.saying, ^words.Span(0)}}
	departs := func(s *Saying, _ term) bool {
		return len(s.terms) <= terse && slices.ContainsFunc(keys, func(id int32) bool { return !wanting(id)(s, 0) })
	}
	for _, t := range h.Sayings[announcement.saying].terms {
		if h.stems[t.id].light || h.share(old, having(t.id)) > 0 || h.stems[t.id].sayings[0] < old[0].saying {
			continue
		}
		for _, m := range h.uses(t.id, departs) {
			if m.saying > announcement.saying && h.apart(announcement, m) {
				found = append(found, m)
			}
		}
	}
	if slices.ContainsFunc(later, func(m member) bool {
		return m.saying > announcement.saying && !slices.ContainsFunc(found, func(f member) bool { return f.saying == m.saying })
	}) {
		return nil
	}
	return inOrder(found)
}
