package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentences splits a text at line ends and sentence ends. Each is a verbatim
// piece of the text, without the space around it.
func Sentences(text string) []string {
	var found []string
	for line := range strings.Lines(text) {
		for line != "" {
			end := sentenceEnd(line)
			if s := strings.TrimSpace(line[:end]); s != "" {
				found = append(found, s)
			}
			line = line[end:]
		}
	}
	return found
}

func sentenceEnd(line string) int {
	inCode := false
	for i, r := range line {
		switch r {
		case '`':
			inCode = !inCode && strings.Contains(line[i+1:], "`")
		case '。', '！', '？', '；':
			return i + utf8.RuneLen(r)
		case '.', '!', '?':
			next, _ := utf8.DecodeRuneInString(line[i+1:])
			if !inCode && unicode.IsSpace(next) && (r != '.' || !abbreviated(line[:i]) && !goesOn(line, i)) {
				return i + 1
			}
		}
	}
	return len(line)
}

// goesOn recognises the last dot of "…" or "./..." and a lone ".", when the sentence goes on behind it.
func goesOn(line string, dot int) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(line[dot+1:], " "))
	return (strings.HasSuffix(line[:dot], "..") || strings.HasSuffix(line[:dot], " ")) &&
		(unicode.IsLower(next) || strings.ContainsRune("-&", next))
}

// abbreviated reports whether a full stop after this text ends an abbreviation or a list number.
func abbreviated(before string) bool {
	last := before[strings.LastIndexAny(before, " (")+1:]
	switch strings.ToLower(last) {
	case "e.g", "i.e", "eg", "ie", "vs", "cf", "approx", "dr", "mrs", "prof", "incl", "excl", "esp", "fig", "st":
		return true
	}
	return len(last) <= 2 && last == strings.TrimSpace(before) && strings.Trim(last, "0123456789") == ""
}
