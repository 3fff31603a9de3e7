package words

import (
	"slices"
	"strings"
	"unicode"
)

// Mood is what a phrase does with the things that it names.
type Mood int

// The moods.
const (
	Asks    Mood = iota // "use pnpm"
	Forbids             // "don't use npm", "instead of npm", "why did you use npm"
	Waives              // "skip the tests", "without --draft"
	Misses              // "you forgot the tests", "never push without running the tests"
	Remarks             // "npm is slow", "did you run it?"
)

// Phrase is a run of words, in lower case, with one mood. The word that set the mood is left out.
type Phrase struct {
	Mood  Mood
	Words []string // never empty
}

// Phrases splits a person's own words, in English, where their mood changes.
// A complaint, sarcasm or an open question asks for nothing.
func Phrases(message string) []Phrase {
	var phrases []Phrase
	for _, text := range Own(message) {
		s := Read(text)
		remarks := s.Sarcastic() || s.InterruptsBan() || s.Warns() || strings.Contains(text, "?!") ||
			strings.Contains(text, "? ") || s.Says(", should we|, should i|, do we|myself") ||
			!s.Orders() && (s.Recounts() || s.Complains() || s.Question && !s.Says("why not|why dont|how about|what about"))
		if at := slices.IndexFunc(s.Words, func(w Word) bool { return w.Text == "is" }); at > 0 && len(s.Clauses) == 1 &&
			s.Says("is fine|is ok|is okay") && s.Passing() && !Negated(text) {
			text = "use " + text[:s.Words[at].Start] // "npm is fine this time"
		}
		for _, part := range asides(text) {
			for _, phrase := range readSentence(part) {
				if remarks && (phrase.Mood == Asks || phrase.Mood == Waives) {
					phrase.Mood = Remarks
				}
				phrases = append(phrases, phrase)
			}
		}
	}
	return phrases
}

// Tokens splits a text into words in lower case, keeping options, paths and globs whole.
func Tokens(text string) []string {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	var tokens []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:'*=", r)
	}) {
		if word = strings.TrimLeft(strings.TrimRight(word, ".:'-"), "'"); strings.Trim(word, "*") != "" {
			tokens = append(tokens, word)
		}
	}
	return tokens
}

func asides(line string) []string {
	for _, end := range []string{"; ", " - ", " -- ", "—", "(", ")"} {
		line = strings.ReplaceAll(line, end, "\n")
	}
	return strings.Split(line, "\n")
}

type phraseReader struct {
	done    []Phrase
	current Phrase
}

func (r *phraseReader) begin(mood Mood) {
	if len(r.current.Words) > 0 {
		r.done = append(r.done, r.current)
	}
	r.current = Phrase{Mood: mood}
}

func readSentence(sentence string) []Phrase {
	var r phraseReader
	for part := range strings.SplitSeq(sentence, ",") {
		words := Tokens(part)
		// A prohibition runs on through a list, until something is asked for.
		mood := r.current.Mood
		if mood != Forbids || (len(words) > 0 &&
			(isRunVerb(words[0]) || Among(words[0], "we always only please it's its"))) {
			mood = Asks
		}
		r.begin(mood)
		if len(words) == 1 && Among(words[0], "no nope stop") {
			continue
		}
		for i := 0; i < len(words); i++ {
			i += r.read(words[i], strings.Join(words[i+1:min(i+2, len(words))], ""))
		}
	}
	r.begin(Asks)
	return r.done
}

// read takes one word, and returns how many of the following it used up.
func (r *phraseReader) read(word, next string) int {
	mood, opening := r.current.Mood, len(r.current.Words) == 0
	switch pair := word + " " + next; {
	case isNegator(word) && next == "forget":
		r.begin(Asks)
		return 1
	case pair == "no need" || (isNegator(word) && Among(next, "bother need")):
		r.begin(Waives)
		return 1
	case pair == "instead of" || pair == "rather than" || pair == "anything but":
		r.begin(Forbids)
		return 1
	case pair == "no use" || pair == "no run":
	case Among(word, "skip skipping without"):
		r.begin(map[bool]Mood{true: Waives, false: Misses}[mood == Asks])
	case Among(word, "before until") && mood == Forbids, Among(word, "didn't didnt haven't havent forgot skipped"):
		r.begin(Misses)
	case Among(word, "if unless when whenever because since"),
		opening && mood == Asks && Among(word, "did have has was were is are does what who how which where"):
		r.begin(Remarks)
	case word == "why" && next != "not" && next != "don't":
		r.begin(Forbids)
	case isNegator(word):
		r.negate()
	case Among(word, "but just instead then") || (word == "and" && (mood != Forbids || isRunVerb(next))):
		r.join(word)
	case mood == Asks && (Among(word,
		"is was are were isn't wasn't doesn't fails failed broke breaks keeps keep used ran") ||
		pair == "you just"):
		r.current.Mood = Remarks
	default:
		r.current.Words = append(r.current.Words, word)
	}
	return 0
}

func (r *phraseReader) negate() {
	// In "npm should not be used", what comes before is what is forbidden.
	if last := len(r.current.Words) - 1; last > 0 && Among(r.current.Words[last], "should must may") &&
		!Among(r.current.Words[last-1], "you we i it") {
		r.current.Mood = Forbids
		return
	}
	r.begin(Forbids)
}

func (r *phraseReader) join(word string) {
	switch {
	case word == "just" && (len(r.current.Words) > 0 && r.current.Mood != Forbids || r.current.Mood == Remarks):
	case word == "and" && r.current.Mood != Forbids:
		r.begin(r.current.Mood)
	default:
		r.begin(Asks)
	}
}

// Named returns the words that the phrase puts forward as the thing to do or
// use: its first, and those after "run", "use" or "with".
func (p Phrase) Named() []string {
	var named []string
	expected := true
	for _, word := range p.Words {
		switch {
		case isRunVerb(word) || Among(word, "with via through"):
			expected = true
		case Among(word, "please pls now also ok okay yes go ahead can could would will you we i let's lets to a "+
			"an the plain always only ever should must need want first so this time once sudo local any more be"):
			if expected && word == "go" {
				named = append(named, word)
			}
		case expected:
			named = append(named, word)
			expected = word == "force" || word == "force-push"
			if word == "force-push" {
				named = append(named, "force", "push")
			}
		}
	}
	return named
}

func isNegator(word string) bool {
	return Among(word, "no not never don't dont shouldn't shouldnt mustn't can't cannot won't "+
		"stop avoid quit nor refrain")
}

func isRunVerb(word string) bool {
	return Among(word, "run running rerun use using try do execute start call invoke pass launch")
}

// IsEditVerb reports whether a word asks for a file to be changed.
func IsEditVerb(word string) bool {
	return Among(word, "edit editing change changing update updating modify modifying touch touching fix add adding "+
		"write writing rewrite create remove delete rename revert restore undo patch put insert append set bump "+
		"replace stage commit hand-edit")
}

// Urges reports whether the phrase holds a verb or a "please". A bare mention, as in "npm strikes again", does not.
func (p Phrase) Urges() bool {
	return slices.ContainsFunc(p.Words, func(word string) bool {
		return lists().verbs[word] || isRunVerb(word) || Among(word, "please pls force-push")
	})
}
