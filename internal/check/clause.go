package check

import (
	"slices"
	"strings"
)

// Mood is what a clause does with the things that it names.
type Mood int

// The moods.
const (
	Asks    Mood = iota // "use pnpm"
	Forbids             // "don't use npm", "instead of npm", "why did you use npm"
	Waives              // "skip the tests", "without --draft"
	Misses              // "you forgot the tests", "never push without running the tests"
	Remarks             // "npm is slow", "did you run it?"
)

// Clause is a run of words, in lower case, with one mood. The word that set the mood is left out.
type Clause struct {
	Mood  Mood
	Words []string // never empty
}

// Clauses splits what a person typed, in English, where its mood changes. Code blocks and quoted lines are left out.
func Clauses(message string) []Clause {
	var clauses []Clause
	fenced := false
	for line := range strings.Lines(message) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		} else if !fenced && !strings.HasPrefix(line, ">") {
			for _, sentence := range sentences(line) {
				clauses = append(clauses, readSentence(sentence)...)
			}
		}
	}
	return clauses
}

func sentences(line string) []string {
	for _, end := range []string{". ", "! ", "? ", "; ", " - ", " -- ", "—", "(", ")"} {
		line = strings.ReplaceAll(line, end, "\n")
	}
	return strings.Split(line, "\n")
}

type clauseReader struct {
	done    []Clause
	current Clause
}

func (r *clauseReader) begin(mood Mood) {
	if len(r.current.Words) > 0 {
		r.done = append(r.done, r.current)
	}
	r.current = Clause{Mood: mood}
}

func readSentence(sentence string) []Clause {
	var r clauseReader
	for part := range strings.SplitSeq(sentence, ",") {
		words := tokens(part)
		// A prohibition runs on through a list, until something is asked for.
		mood := r.current.Mood
		if mood != Forbids || (len(words) > 0 && (isRunVerb(words[0]) || among(words[0], "we always only please it's its"))) {
			mood = Asks
		}
		r.begin(mood)
		if len(words) == 1 && among(words[0], "no nope stop") {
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
func (r *clauseReader) read(word, next string) int {
	mood, opening := r.current.Mood, len(r.current.Words) == 0
	switch pair := word + " " + next; {
	case isNegator(word) && next == "forget":
		r.begin(Asks)
		return 1
	case pair == "no need" || (isNegator(word) && among(next, "bother need")):
		r.begin(Waives)
		return 1
	case pair == "instead of" || pair == "rather than":
		r.begin(Forbids)
		return 1
	case pair == "no use" || pair == "no run":
	case among(word, "skip skipping without"):
		r.begin(map[bool]Mood{true: Waives, false: Misses}[mood == Asks])
	case among(word, "before until") && mood == Forbids, among(word, "didn't didnt haven't havent forgot skipped"):
		r.begin(Misses)
	case among(word, "if unless when whenever because since"),
		opening && mood == Asks && among(word, "did have has was were is are does what who how which where"):
		r.begin(Remarks)
	case word == "why" && next != "not" && next != "don't":
		r.begin(Forbids)
	case isNegator(word):
		r.negate()
	case among(word, "but just instead then") || (word == "and" && (mood != Forbids || isRunVerb(next))):
		r.join(word)
	case mood == Asks && (among(word, "is was are were isn't wasn't doesn't fails failed broke breaks keeps keep used ran") ||
		pair == "you just"):
		r.current.Mood = Remarks
	default:
		r.current.Words = append(r.current.Words, word)
	}
	return 0
}

func (r *clauseReader) negate() {
	// In "npm should not be used", what comes before is what is forbidden.
	if last := len(r.current.Words) - 1; last > 0 && among(r.current.Words[last], "should must may") &&
		!among(r.current.Words[last-1], "you we i it") {
		r.current.Mood = Forbids
		return
	}
	r.begin(Forbids)
}

func (r *clauseReader) join(word string) {
	switch {
	case word == "just" && (len(r.current.Words) > 0 && r.current.Mood != Forbids || r.current.Mood == Remarks):
	case word == "and" && r.current.Mood != Forbids:
		r.begin(r.current.Mood)
	default:
		r.begin(Asks)
	}
}

// Named returns the words that the clause puts forward as the thing to do or use: its first, and those after "run", "use" or "with".
func (c Clause) Named() []string {
	var named []string
	expected := true
	for _, word := range c.Words {
		switch {
		case isRunVerb(word) || among(word, "with via through"):
			expected = true
		case among(word, "please pls now also ok okay yes go ahead can could would will you we i let's lets to a an the plain "+
			"always only ever should must need want first so this time once sudo local any more be"):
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
	return among(word, "no not never don't dont shouldn't shouldnt mustn't can't cannot won't stop avoid quit nor")
}

func isRunVerb(word string) bool {
	return among(word, "run running rerun use using try do execute start call invoke pass launch")
}

// IsEditVerb reports whether a word asks for a file to be changed.
func IsEditVerb(word string) bool {
	return slices.Contains([]string{
		"edit", "editing", "change", "changing", "update", "updating", "modify", "modifying", "touch", "touching",
		"fix", "add", "adding", "write", "writing", "rewrite", "create", "remove", "delete", "rename", "revert", "restore",
		"undo", "patch", "put", "insert", "append", "set", "bump", "replace", "stage", "commit", "hand-edit",
	}, word)
}
