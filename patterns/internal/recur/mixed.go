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

// mixesRules reports whether each of a few corrections names one of two things, and none names both,
// as with "never edit the schema" and "don't touch the lockfile". Rivals are one thing.
func (h *History) mixesRules(said []member) bool {
	if len(said) < 4 || len(said) > compared || !h.Short() && h.share(said, insisting) < 0.5 {
		return false
	}
	named := map[int32]uint{} // by stem, a bit for each saying
	for i, m := range said {
		for _, t := range h.Sayings[m.saying].terms {
			if h.isSolid(t) {
				named[t.id] |= 1 << i
			}
		}
	}
	for a, some := range named {
		for b, others := range named {
			if some^others == 1<<len(said)-1 && min(bits.OnesCount(some), bits.OnesCount(others)) > 1 &&
				!slices.Contains(h.rivals(a), b) {
				return true
			}
		}
	}
	return false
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
