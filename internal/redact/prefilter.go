package redact

import "strings"

// The rules run at a few megabytes a second. So they see only the surroundings
// of words that look random, and of those only the ones that hold their keyword.
const (
	mixedStretch = 8  // letters and digits, unbroken
	plainStretch = 20 // letters alone or digits alone
	leadIn       = 80 // room for the name that a secret is assigned to
)

type class uint8

const (
	letter class = 1 << iota
	digit
	joiner // punctuation inside tokens
)

func classOf(c byte) class {
	switch {
	case c|0x20 >= 'a' && c|0x20 <= 'z':
		return letter
	case c >= '0' && c <= '9':
		return digit
	case c == '-' || c == '_' || c == '.' || c == '+' || c == '/' || c == '=' || c == '~' || c == '%':
		return joiner
	default:
		return 0
	}
}

// tokens finds what the gitleaks rules match.
func tokens(text string) []span {
	var found []span
	for done := 0; ; {
		word, ok := randomWord(text, done)
		if !ok {
			return found
		}
		start := max(0, word.start-leadIn)
		// The line before counts, since a formatter may wrap after the "=".
		for lines, i := 0, word.start; i > start; i-- {
			if text[i-1] == '\n' {
				if lines++; lines == 2 {
					start = i
				}
			}
		}
		// Some tokens go on after a colon or a bar, and rules look one character past the end.
		end := word.end
		if n := strings.IndexAny(text[end:min(len(text), end+4*leadIn)], " \t\r\n\"'`;"); n >= 0 {
			end += n + 1
		} else {
			end = min(len(text), end+4*leadIn)
		}
		for _, secret := range gitleaks().match(text[start:end]) {
			found = append(found, span{start + secret.start, start + secret.end})
		}
		done = max(word.end, end-leadIn)
	}
}

// randomWord returns the next run of token characters that has a stretch unlike a word or a number.
func randomWord(text string, from int) (span, bool) {
	start, stretch, seen := from, 0, class(0)
	for i := from; i < len(text); i++ {
		c := classOf(text[i])
		if c&(letter|digit) == 0 {
			stretch, seen = 0, 0
			if c == 0 {
				start = i + 1
			}
			continue
		}
		stretch, seen = stretch+1, seen|c
		if stretch >= plainStretch || stretch >= mixedStretch && seen == letter|digit {
			for i < len(text) && classOf(text[i]) != 0 {
				i++
			}
			return span{start, i}, true
		}
	}
	return span{}, false
}
