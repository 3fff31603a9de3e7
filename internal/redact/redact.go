// Package redact hides secrets in text. It applies the gitleaks rules and a few
// of its own, offline. The rules load on first use, so importing it is cheap.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

const mark = "[REDACTED]"

// span is the byte range of one secret.
type span struct{ start, end int }

// Text returns text with each secret replaced by "[REDACTED]".
func Text(text string) string {
	secrets := slices.Concat(tokens(text), privateKeys(text), credentials(text))
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, secret := range secrets {
		if i == 0 || secret.start > done {
			out.WriteString(text[done:secret.start])
			out.WriteString(mark)
		}
		done = max(done, secret.end)
	}
	out.WriteString(text[done:])
	return out.String()
}
