package trace

import (
	"slices"
	"strings"
	"unicode"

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
	i := Skip(s.Words, 0, leads)
	// Only what punctuation sets off is a lead: "no tests" and "stop the server" say something.
	for i > 0 && i < len(s.Words) && !s.Words[i].Opens && !s.Words[i-1].Is("also and but so please ok okay") {
		i--
	}
	return From(s, i)
}

// Skip returns the position of the first word, at from or later, that is not one of the leads.
func Skip(list []words.Word, from int, leads string) int {
	for from < len(list) && list[from].Is(leads) {
		from++
	}
	return from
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
		if len(name) >= minLength && isCompound(name) && Plain(name) && !strings.ContainsAny(name, "/:@=,") {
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
