package emit

import (
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"minectl/internal/redact"
)

// limit is how many bytes of a text's start and end are stored. The archive keeps the rest.
type limit struct{ head, tail int }

var (
	turnLimit     = limit{24 << 10, 8 << 10}
	replyLimit    = limit{6 << 10, 2 << 10}
	planLimit     = limit{head: 16 << 10}
	commandLimit  = limit{head: 8 << 10}
	resultLimit   = limit{1024, 512}
	successLimit  = limit{768, 384}
	glimpseLimit  = limit{head: 256}
	addedLimit    = limit{head: 1024}
	injectedLimit = limit{head: 512}
)

const ellipsis = "\n[…]\n"

// clean makes text fit to store: short, redacted, valid UTF-8, and apart from the file's buffer.
func clean(text string, size limit) string {
	// The margin lets the redactor see whole a secret that the cut would halve.
	const margin = 256
	text = clip(text, limit{size.head + margin, size.tail + min(size.tail, margin)})
	text = clip(redact.Text(text), size)
	return strings.Clone(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", ""))
}

func clip(text string, size limit) string {
	if len(text) <= size.head+size.tail+len(ellipsis) {
		return text
	}
	end, start := size.head, len(text)-size.tail
	for end > size.head-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return strings.TrimSuffix(text[:end]+ellipsis+text[start:], "\n")
}

// Text joins the text of content, which is a string, a block or a list of either.
func Text(content gjson.Result) string {
	if content.Type == gjson.String {
		return content.Str
	}
	var parts []string
	for _, block := range content.Array() {
		text := block.Str
		if block.IsObject() {
			text = block.Get("text").Str
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// HasPrefix reports whether text starts with any of the prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// Inside returns what stands between <tag> and </tag>.
func Inside(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}

// Unwrap drops the named elements from the start and the end of text, where clients
// put context around a prompt. One in the middle is something the person quoted.
func Unwrap(text string, tags ...string) string {
	for changed := true; changed; {
		text, changed = strings.TrimSpace(text), false
		if !strings.HasPrefix(text, "<") && !strings.HasSuffix(text, ">") {
			break
		}
		for _, tag := range tags {
			closing := "</" + tag + ">"
			if HasPrefix(text, "<"+tag+">", "<"+tag+" ") {
				_, text, _ = strings.Cut(text, closing)
				changed = true
			} else if strings.HasSuffix(text, closing) {
				if start := strings.LastIndex(text, "<"+tag+">"); start > 0 {
					text, changed = text[:start], true
				}
			}
		}
	}
	return text
}

// NumberAfter returns the integer that follows the first label in text.
func NumberAfter(text, label string) (int, bool) {
	const mostDigits = 9
	_, rest, found := strings.Cut(text, label)
	rest, negative := strings.CutPrefix(rest, "-")
	number, digits := 0, 0
	for ; digits < min(len(rest), mostDigits) && rest[digits] >= '0' && rest[digits] <= '9'; digits++ {
		number = number*10 + int(rest[digits]-'0')
	}
	if negative {
		number = -number
	}
	return number, found && digits > 0
}
