package fulltext

import (
	"slices"
	"strings"
)

// mayMatch is a cheap test that every match passes. Most candidates from a block of
// tool events fail it, and are spared being split into words and stemmed.
func (q *Query) mayMatch(text string) bool {
	if slices.ContainsFunc(q.wanted, func(c clause) bool { return !strings.Contains(text, c.literal) }) {
		return false
	}
	folded := fold(text)
	absent := func(p part) bool { return !strings.Contains(folded, root(p.term)) }
	for _, c := range q.wanted {
		for i, w := range c.words {
			switch {
			case w.cjk:
			case c.prefix != "" && i == len(c.words)-1:
				if !strings.Contains(folded, c.prefix) {
					return false
				}
			case absent(part{term: w.term}) && (len(w.parts) == 0 || slices.ContainsFunc(w.parts, absent)):
				return false
			}
		}
	}
	return true
}

// root is what every word with this stem begins with. Stemming rewrites at most two letters: lying becomes lie.
func root(term string) string { return term[:max(len(term)-2, 0)] }
