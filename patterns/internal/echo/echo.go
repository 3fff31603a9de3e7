// Package echo finds the turns that say a given text again. [Claims] compares written rules
// with a whole history, and [Index] one new prompt with all that came before.
package echo

import (
	"slices"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
)

const (
	// enough is the likeness from which a sentence is about a claim's matter.
	enough = 0.6
	// themeBonus is what a shared theme adds to the likeness of the words.
	themeBonus = 0.4
)

// Claims is a list of texts whose echoes are looked for.
type Claims struct {
	claims []words.Claim
	themes [][]int
	byStem map[string][]int
}

// NewClaims reads the texts.
func NewClaims(texts []string) *Claims {
	c, reader := &Claims{byStem: map[string][]int{}}, lexicon.NewReader()
	for i, text := range texts {
		s := reader.Read(text)
		c.claims, c.themes = append(c.claims, words.ClaimOf(s.Text)), append(c.themes, themesOf(&s))
		for _, w := range c.claims[i].Terms() {
			if !w.Light {
				c.byStem[w.Stem] = append(c.byStem[w.Stem], i)
			}
			for _, rival := range words.Rivals(w.Text) {
				c.byStem[rival] = append(c.byStem[rival], i)
			}
		}
	}
	return c
}

func themesOf(s *lexicon.Sentence) (themes []int) {
	for _, hit := range s.Themes {
		if lexicon.Themes()[hit.Entry].Worth != lexicon.Low {
			themes = append(themes, hit.Entry)
		}
	}
	return themes
}

// Stance is what a sentence says of a claim.
type Stance struct {
	Quote    string
	Opposed  bool
	likeness float64
}

// In returns, by claim, the sentence of a turn that best says it again or, failing that, the opposite.
func (c *Claims) In(sentences []lexicon.Sentence) map[int]Stance {
	found := map[int]Stance{}
	for _, s := range sentences {
		near := c.near(&s)
		if len(near) == 0 || s.Open() {
			continue
		}
		parts, themes := partsOf(&s), themesOf(&s)
		for _, i := range near {
			stance := Stance{Quote: s.Text, Opposed: c.claims[i].Opposed(parts[0]) && !s.Complains()}
			for _, part := range parts {
				stance.likeness = max(stance.likeness, c.claims[i].Similarity(part))
				if c.claims[i].Contradicts(part) || c.claims[i].SidesWith(part) {
					stance.likeness = max(stance.likeness, enough)
				}
			}
			if slices.ContainsFunc(themes, func(theme int) bool { return slices.Contains(c.themes[i], theme) }) {
				stance.likeness += themeBonus
			}
			if !stance.Opposed && c.claims[i].Neighbours(parts[0]) {
				continue
			}
			best, seen := found[i]
			better := !seen || best.Opposed && !stance.Opposed ||
				best.Opposed == stance.Opposed && stance.likeness > best.likeness
			if stance.likeness >= enough && better {
				found[i] = stance
			}
		}
	}
	return found
}

// near returns the claims that share a word of substance with the sentence.
func (c *Claims) near(s *lexicon.Sentence) (near []int) {
	for _, w := range s.Words {
		near = append(near, c.byStem[w.Stem]...)
	}
	slices.Sort(near)
	return slices.Compact(near)
}

// partsOf reads the whole sentence, and then each of its orders.
func partsOf(s *lexicon.Sentence) []words.Claim {
	parts := []words.Claim{words.ClaimOf(s.Text)}
	for _, c := range s.Clauses {
		if c.Order && len(s.Clauses) > 1 {
			parts = append(parts, words.ClaimOf(s.Text[s.Words[c.From].Start:s.Words[c.To-1].End]))
		}
	}
	return parts
}
