package written

import (
	"math"
	"slices"

	"minectl/internal/record"
	"minectl/internal/words"
)

// minLikeness is the cosine below which two texts never say the same thing.
const minLikeness = 0.39

type statement struct {
	text  string
	terms map[string]words.Word // by stem
	mass  float64
}

func (x *Index) read(text string) statement {
	s := statement{text: text, terms: map[string]words.Word{}}
	for _, word := range x.parser.Parse(text) {
		if _, again := s.terms[word.Stem]; !word.Stop && !again {
			s.terms[word.Stem] = word
			s.mass += weight(word)
		}
	}
	return s
}

func weight(word words.Word) float64 {
	if word.Light {
		return 0.25
	}
	return 1
}

// echoes returns the passages that say what text says, each with its likeness.
func (x *Index) echoes(text string) map[int]float64 {
	said := x.read(text)
	found, tried := map[int]float64{}, map[int]bool{}
	for stem := range said.terms {
		for _, i := range x.byStem[stem] {
			if c := x.claims[i]; !tried[i] {
				tried[i] = true
				if likeness := said.within(c.statement); likeness > found[c.passage] {
					found[c.passage] = likeness
				}
			}
		}
	}
	return found
}

// Contradiction returns an instruction that says the opposite of text, if there is one.
func (x *Index) Contradiction(text string) (record.Passage, bool) {
	const sameSubject = 0.6
	var near []int
	for stem := range x.read(text).terms {
		near = append(near, x.byStem[stem]...)
	}
	slices.Sort(near)
	for _, i := range slices.Compact(near) {
		c := x.claims[i]
		if x.passages[c.passage].Artifact == record.ArtifactInstruction && words.Similarity(text, c.text) >= sameSubject && words.Opposed(text, c.text) {
			return x.passages[c.passage], true
		}
	}
	return record.Passage{}, false
}

// within is the cosine of the two when other says what s says, and else 0.
// Plain similarity is not enough: rules about one topic share most of their words.
func (s statement) within(other statement) float64 {
	var shared, wanted, wantedShared float64
	for stem, word := range s.terms {
		_, found := other.terms[stem]
		if found {
			shared += weight(word)
		}
		if !word.Against {
			wanted += weight(word)
			if found {
				wantedShared += weight(word)
			}
		}
	}
	cosine := shared / math.Sqrt(s.mass*other.mass)
	covered := shared >= 0.75*s.mass && (shared >= 2 || cosine >= 0.6)
	abridged := shared == other.mass && cosine >= 0.6
	// "Use A, not B" is written down by a rule that asks for A.
	sameChoice := wanted > 1 && wanted < s.mass && wantedShared == wanted
	if cosine <= minLikeness || !covered && !abridged && !sameChoice || words.Opposed(s.text, other.text) {
		return 0
	}
	return cosine
}
