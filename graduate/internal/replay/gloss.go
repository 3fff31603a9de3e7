package replay

import (
	"slices"
	"strings"
	"unicode"

	"minectl/internal/text/words"
)

// isForeign reports whether a text has a letter or a function word that English lacks.
func isForeign(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }) ||
		slices.ContainsFunc(words.Parse(text), func(w words.Word) bool {
			return w.English() != w.Text || w.Is("el la los las que uma der das dem und ist für o y")
		})
}

// gloss puts English for the words of another language that derivation reads, and drops its other function words.
// Names and code stay as they are. The word order is not English, so what is read from a gloss needs firm proof.
func gloss(text string) string {
	if !isForeign(text) {
		return text
	}
	const read = "dont not no never without always before after first forget run use commit push merge branch " +
		"test build lint format update change touch delete keep"
	joins := func(at int) bool { return at >= 0 && at < len(text) && strings.ContainsRune("-_/`@", rune(text[at])) }
	var b strings.Builder
	done, negated := 0, words.Negated(text)
	for _, w := range words.Parse(text) {
		english := w.Stem
		if words.Among(english+"e", read) {
			english += "e"
		}
		dotted := w.Start > 0 && text[w.Start-1] == '.' || w.End+1 < len(text) && text[w.End] == '.' && text[w.End+1] != ' '
		switch {
		case w.Start < done || dotted || joins(w.Start-1) || joins(w.End) || w.Is("make fmt "+checkers):
			continue
		case words.Among(english, read) && (english != "no" || negated):
		case w.Stop || english == "make":
			english = ""
		default:
			continue
		}
		b.WriteString(text[done:w.Start] + " " + english + " ")
		done = w.End
	}
	return strings.Join(strings.Fields(b.String()+text[done:]), " ")
}
