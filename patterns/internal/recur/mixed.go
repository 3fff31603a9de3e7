package recur

import (
	"math/bits"
	"slices"
)

// compared is how many of a group's sayings are searched for a second rule.
const compared = 12

// isTerseRule reports whether a rule or a ban is about all that its turn says.
func (s *Saying) isTerseRule() bool {
	return s.insists && len(s.terms) <= terse && (s.Rules || s.cues.Has("ban"))
}

// mixesRules reports whether the members repeat two different rules, each in words of its own.
func (h *History) mixesRules(said []member) bool {
	var rules, repeated []*Saying
	for _, m := range said {
		s := &h.Sayings[m.saying]
		if !s.isTerseRule() || len(rules) == compared {
			continue
		}
		if slices.ContainsFunc(rules, func(other *Saying) bool { return h.beyond(s, other)+h.beyond(other, s) == 0 }) {
			repeated = append(repeated, s)
		}
		rules = append(rules, s)
	}
	return slices.ContainsFunc(repeated, func(s *Saying) bool {
		own, others := h.beyond(s, repeated[0]), h.beyond(repeated[0], s)
		return min(own, others) > 0 && own+others > 2
	}) || h.fallsInTwo(said)
}

// fallsInTwo reports whether each of a few corrections names one of two things, and none names both,
// as with "never edit the schema" and "don't touch the lockfile". Rivals are one thing.
func (h *History) fallsInTwo(said []member) bool {
	if len(said) < 4 || len(said) > compared || h.share(said, insisting) < 0.5 {
		return false
	}
	type side struct {
		id      int32
		against bool
	}
	named := map[side]uint{} // a bit for each saying
	for i, m := range said {
		for _, t := range h.Sayings[m.saying].terms {
			if h.isSolid(t) {
				named[side{t.id, t.against}] |= 1 << i
			}
		}
	}
	for a, some := range named {
		for b, others := range named {
			if some^others == 1<<len(said)-1 && min(bits.OnesCount(some), bits.OnesCount(others)) > 1 &&
				a.against == b.against && !slices.Contains(h.rivals(a.id), b.id) {
				return true
			}
		}
	}
	return false
}

// beyond counts a saying's words of substance that the other lacks.
func (h *History) beyond(s, other *Saying) (n int) {
	for _, t := range s.terms {
		if _, shared := other.find(t.id); !shared && !h.stems[t.id].light {
			n++
		}
	}
	return n
}

// ownWords counts the saying's words of substance that the members lack, each of
// which is in at least that many sayings. With two, it is about something else.
func (h *History) ownWords(s *Saying, members []member, uses int) (n int) {
	for _, t := range s.terms {
		if h.isSolid(t) && len(h.stems[t.id].sayings) >= uses && h.share(members, having(t.id)) == 0 {
			n++
		}
	}
	return n
}
