package trace

import (
	"slices"
	"strings"
	"unicode"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

// said reads the person's own sentences. A long turn is a brief or a paste, and no remark.
func said(turn string) []words.Sentence {
	const maxTurn, maxSentence = 1500, 300
	if len(turn) > maxTurn {
		return nil
	}
	var read []words.Sentence
	for _, sentence := range words.Own(turn) {
		if len(sentence) <= maxSentence {
			read = append(read, words.Read(sentence))
		}
	}
	return read
}

// From returns a sentence from its word at position i, without closing punctuation.
func From(s *words.Sentence, i int) string {
	if i >= len(s.Words) {
		return ""
	}
	start := s.Words[i].Start
	for start > 0 && strings.ContainsRune("`./_-$@", rune(s.Text[start-1])) {
		start--
	}
	return Tidy(s.Text[start:])
}

// Gist returns a sentence without the "no, wait," or "again:" that leads into it.
func Gist(s *words.Sentence) string {
	const leads = "no nope not wait stop hold on hang hey ok okay yes yeah oh ah hmm again also and but so well " +
		"please actually remember note fyi btw careful sorry right alright"
	i := 0
	for i < len(s.Words) && s.Words[i].Is(leads) {
		i++
	}
	// Only what punctuation sets off is a lead: "no tests" and "stop the server" say something.
	for i > 0 && i < len(s.Words) && !s.Words[i].Opens && !s.Words[i-1].Is("also and but so please ok okay") {
		i--
	}
	return From(s, i)
}

// Tidy puts a phrase on one line of its own memory, without the punctuation around it.
func Tidy(phrase string) string {
	return strings.Clone(strings.TrimLeft(strings.TrimRight(plain.Line(phrase), " .,;:!-—–"), " ,;:—–"))
}

// Identifiers returns the names from the code that a sentence holds: snake_case, camelCase or dotted.
func Identifiers(sentence string) []string {
	const minLength = 6
	var names []string
	for field := range strings.FieldsSeq(sentence) {
		name := strings.TrimFunc(field, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
		})
		if len(name) >= minLength && isCompound(name) && Plain(name) && !strings.ContainsAny(name, "/:@=,") &&
			!slices.Contains(names, name) {
			names = append(names, strings.Clone(name))
		}
	}
	return names
}

func isCompound(name string) bool {
	if !unicode.IsLetter(rune(name[0])) && name[0] != '_' || strings.Contains(name, "..") ||
		words.Among(name, "GitHub GitLab JavaScript TypeScript GraphQL OpenAI PostgreSQL") {
		return false
	}
	for i := 1; i < len(name); i++ {
		if name[i] == '_' || name[i] == '.' || unicode.IsUpper(rune(name[i])) && unicode.IsLower(rune(name[i-1])) {
			return true
		}
	}
	return false
}

// Topic returns the distinct stems that carry a text's meaning.
func Topic(text string) []string { return Stems(words.Parse(text)) }

// Stems is [Topic] for words that were read already.
func Stems(list []words.Word) []string {
	var stems []string
	for _, w := range list {
		if !w.Stop && !w.Light {
			stems = append(stems, w.Stem)
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// Shared returns what two lists have in common, in the order of the first.
func Shared(a, b []string) []string {
	var both []string
	for _, word := range a {
		if slices.Contains(b, word) {
			both = append(both, word)
		}
	}
	return both
}

// Groups gathers texts of one topic. A text is compared with a few groups only, so the work stays linear.
// The zero value is ready.
type Groups struct {
	topics [][]string
	byStem map[string][]int
}

// Of returns the number of the group whose first topic mostly coincides with this one, or of a new group.
func (g *Groups) Of(topic []string) int {
	const latest = 20
	for _, stem := range topic {
		near := g.byStem[stem]
		for _, at := range near[max(len(near)-latest, 0):] {
			if 3*len(Shared(g.topics[at], topic)) >= 2*max(len(g.topics[at]), len(topic)) {
				return at
			}
		}
	}
	if g.byStem == nil {
		g.byStem = map[string][]int{}
	}
	for _, stem := range topic {
		g.byStem[stem] = append(g.byStem[stem], len(g.topics))
	}
	g.topics = append(g.topics, topic)
	return len(g.topics) - 1
}

// Occasions counts sessions the way that thresholds do.
func Occasions(evidence []record.Evidence) int {
	return record.Pattern{Evidence: InOrder(evidence)}.Occasions()
}
