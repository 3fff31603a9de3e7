package written

import (
	"regexp"
	"slices"
	"strings"

	"minectl/internal/text/words"
)

const (
	// everywhere are the places that limit no rule.
	everywhere = "future general repo repository project codebase code"
	// unsettling show that a sentence names a way of doing things without holding to it.
	unsettling = "used to|formerly|previously|todo|tbd|fixme|whether|out of|away from"
)

// purpose says why a rule holds, and not where: "for readability", "for easier review".
var purpose = regexp.MustCompile(`^for (?:\w+(?:bility|ncy|ness|icity|ier)|clarity|brevity|safety|speed|better|faster)$`)

// Says reports whether a sentence surely says all that another does.
func Says(sentence, other string) bool { return read(sentence).says(read(other)) }

// Narrows reports whether a sentence is about a special case of another.
func Narrows(sentence, other string) bool { return read(sentence).narrows(read(other), false) }

// saying is a text, read once for many comparisons.
type saying struct {
	words.Claim
	text  string
	words []words.Word
}

func read(text string) saying { return saying{words.ClaimOf(text), text, words.Parse(text)} }

// says is strict, because rules about one topic share most of their words, and a false match loses a proposal.
func (s saying) says(other saying) bool {
	chooses := false
	for i, w := range other.Terms() {
		same, found := s.term(w.Stem)
		hasRivals := len(words.Rivals(w.Text)) > 0
		switch {
		case w.Stem == "use" || w.Stem == "run": // the verbs that carry any rule
		case w.Light && i == 0:
			// Without its verb, a sentence may tell anything about the same things.
			if !found && slices.ContainsFunc(s.Terms(), other.lacks) {
				return false
			}
		case !found && w.Against && hasRivals: // "use A, not B" is said by a rule that asks for A
		case !found || same.Against != w.Against:
			return false
		case hasRivals:
			chooses = true
		}
	}
	if s.narrows(other, chooses) || s.Neighbours(other.Claim) {
		return false
	}
	same := s.Restates(other.Claim) || chooses && !s.Opposed(other.Claim) && !s.isConditional() && !other.isConditional()
	return same && !s.isLessSettled(other)
}

// isLessSettled reports whether s recalls, questions or leaves behind what the other holds to.
func (s saying) isLessSettled(other saying) bool {
	own, theirs := words.Read(s.text), words.Read(other.text)
	for phrase := range strings.SplitSeq(unsettling, "|") {
		if own.Says(phrase) && !theirs.Says(phrase) {
			return true
		}
	}
	return own.Tentative() && !theirs.Tentative() || own.Passing() && !theirs.Passing() ||
		own.Recounts() && !theirs.Recounts()
}

// lacks reports whether a word has substance that the saying does not.
func (s saying) lacks(w words.Word) bool {
	_, found := s.term(w.Stem)
	return !found && !w.Stop && !w.Light
}

// narrows reports whether s is about a special case of the other: "the unit tests" where that has "the tests".
// A tool that both choose may be given its job: "pnpm for packages".
func (s saying) narrows(other saying, chooses bool) bool {
	for i := 1; i < len(s.words); i++ {
		first, second := s.words[i-1], s.words[i]
		_, hasSecond := other.term(second.Stem)
		isThing := hasSecond && (!second.Light || second.Stem != other.Terms()[0].Stem) // not the rule's verb
		if isThing && other.lacks(first) && !second.Opens && !first.Opens {
			return true
		}
		if !first.Is("in inside within under") && (chooses || !first.Is("for during") || second.Is("all every each any")) {
			continue
		}
		if at := slices.IndexFunc(s.words[i:], func(w words.Word) bool { return !w.Stop }); at >= 0 {
			place := s.words[i+at]
			if _, named := other.term(place.Stem); !named && !place.Is(everywhere) && !purpose.MatchString(first.Text+" "+place.Text) {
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
