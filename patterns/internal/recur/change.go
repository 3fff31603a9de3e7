package recur

import (
	"slices"

	"minectl/internal/text/words"
)

// announces is the log odds from which a saying may tell of a change. It is low, since what follows must bear it out.
const announces = -2.5

// succession finds a change that is no plain opposite: "we have left that queue for another". It is announced
// of what the members name, and the new way is then said again. It returns the old way and the new, or nils.
func (h *History) succession(members []member) (old, successors []member) {
	var mentions []member
	for _, id := range h.keys(members) {
		for _, stem := range append(h.rivals(id), id) {
			if len(h.stems[stem].sayings) <= 3*len(members) { // or it is in general use
				mentions = append(mentions, h.uses(stem, anyUse)...)
			}
		}
	}
	for _, m := range inOrder(mentions) {
		at := slices.IndexFunc(members, func(own member) bool { return own.saying >= m.saying })
		if at < 0 {
			at = len(members)
		}
		if old = members[:at]; len(h.representatives(old)) < 2 || len(h.Sayings[m.saying].terms) > terse ||
			!h.Short() && h.share(old, insisting) < 0.5 {
			continue
		}
		if said := words.Read(h.Sayings[m.saying].Text); said.ChangeOdds() > announces && !said.Passing() && !said.Tentative() &&
			!said.Says("also|too ,|as well") {
			if successors = h.followers(m, old, members[at:]); len(successors) > 1 {
				return old, successors
			}
		}
	}
	return nil, nil
}

// keys returns the stems that at least half of the members ask for.
func (h *History) keys(members []member) []int32 {
	return slices.DeleteFunc(slices.Clone(h.sum(members).touched), func(id int32) bool {
		return h.stems[id].light || h.share(members, wanting(id)) < 0.5
	})
}

func wanting(id int32) func(*Saying, words.Span) bool {
	return func(s *Saying, _ words.Span) bool { t, ok := s.find(id); return ok && !t.against }
}

// followers returns an announcement and the brief sayings after it that take up a word which the old way
// lacked, and leave out one that it had. It is nil when one of the later members goes on in the old way.
func (h *History) followers(announcement member, old, later []member) []member {
	keys, found := h.keys(old), []member{{announcement.saying, ^words.Span(0)}}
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
