package written

import (
	"slices"

	"minectl/internal/text/words"
)

// everywhere are the places that limit no rule.
const everywhere = "future general repo repository project codebase code"

// Says reports whether a sentence surely says all that another does.
func Says(sentence, other string) bool { return read(sentence).says(read(other)) }

// saying is a text, read once for many comparisons.
type saying struct {
	words.Claim
	words []words.Word
}

func read(text string) saying { return saying{words.ClaimOf(text), words.Parse(text)} }

// says is strict, because rules about one topic share most of their words, and a false match loses a proposal.
func (s saying) says(other saying) bool {
	chooses := false
	for i, w := range other.Terms() {
		same, found := s.term(w.Stem)
		hasRivals := len(words.Rivals(w.Text)) > 0
		switch {
		case w.Light && (i == 0 || w.Stem == "use" || w.Stem == "run"): // the verb that carries a rule
		case !found && w.Against && hasRivals: // "use A, not B" is said by a rule that asks for A
		case !found || same.Against != w.Against:
			return false
		case hasRivals:
			chooses = true
		}
	}
	if s.narrows(other) || s.Neighbours(other.Claim) {
		return false
	}
	return s.Restates(other.Claim) || chooses && !s.Opposed(other.Claim) && !s.isConditional() && !other.isConditional()
}

// narrows reports whether s is about a special case of the other: "the unit tests" where that has "the tests".
func (s saying) narrows(other saying) bool {
	for i := 1; i < len(s.words); i++ {
		first, second := s.words[i-1], s.words[i]
		_, hasFirst := other.term(first.Stem)
		_, hasSecond := other.term(second.Stem)
		if hasSecond && !hasFirst && !second.Opens && !first.Opens && !first.Stop && !first.Light && !second.Light {
			return true
		}
		if !first.Is("in inside within under") {
			continue
		}
		if at := slices.IndexFunc(s.words[i:], func(w words.Word) bool { return !w.Stop }); at >= 0 {
			place := s.words[i+at]
			if _, named := other.term(place.Stem); !named && !place.Is(everywhere) {
				return true // "In legacy/, …", "… in tests"
			}
		}
	}
	return s.isConditional() && !other.isConditional()
}

func (s saying) isConditional() bool {
	return slices.ContainsFunc(s.words, func(w words.Word) bool { return w.Is("if when unless except until without") })
}

func (s saying) term(stem string) (words.Word, bool) {
	for _, w := range s.Terms() {
		if w.Stem == stem {
			return w, true
		}
	}
	return words.Word{}, false
}
