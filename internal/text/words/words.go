// Package words is the one reader of prose. It decides whose words a text is ([Own]), what a
// sentence says ([Read], [Phrases], [IsErrand], [GrantsPermission]), and how two compare ([Claim]).
// It knows English well, and the commonest words of software work in several other languages.
//
// Tone, such as sarcasm, is told by small fitted models: see [Sentence.Features].
//
// Start with [Parse], on which the rest is built.
package words

import (
	"slices"
	"strings"
)

// Word is one word of a text.
type Word struct {
	Text       string // in lower case, without apostrophes
	Stem       string // shared by its inflections, synonyms and translations
	Start, End int    // byte offsets in the text
	Stop       bool   // a function word or a number
	Light      bool   // a content word that says little alone: "use", "fix", "thing"
	Opens      bool   // the first word after punctuation
	Against    bool   // the text speaks against it: "npm" in "pnpm, not npm"

	translated bool // a function word of another language
	joins      bool // it may be the first half of a compound
}

// Is reports whether the word is spelled as one of a list with spaces between them.
func (w Word) Is(list string) bool { return Among(w.Text, list) }

// Stems returns the stems of the text's content words, in order.
func Stems(text string) []string {
	var stems []string
	for _, w := range Parse(text) {
		if !w.Stop {
			stems = append(stems, w.Stem)
		}
	}
	return stems
}

// Negated reports whether the text speaks against something. The "no" of
// "no, use pnpm" and the "don't" of "don't forget" do not count.
func Negated(text string) bool {
	return slices.ContainsFunc(Parse(text), func(w Word) bool { return w.Against })
}

// Among reports whether a word is in a list separated by white space.
func Among(word, list string) bool {
	if word == "" || !strings.Contains(list, word) {
		return false
	}
	for other := range strings.FieldsSeq(list) {
		if other == word {
			return true
		}
	}
	return false
}
