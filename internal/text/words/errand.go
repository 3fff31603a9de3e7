package words

import (
	"slices"
	"strings"
)

const (
	// timingPhrases say when an instruction applies, or that it always does.
	timingPhrases = "before|after|when|whenever|if|once|until|unless|first|every|each|only|by default|should|" +
		"must|afterwards|as you go|at the end|for any|for all|to all|in all|on all|any"
	// mannerPhrases say how something is done, which holds whenever it is done.
	mannerPhrases = "use|using|via|with|through|as|by|prefer|follow|following|instead|rather|in|under|" +
		"without|against|from|yourself"
	// choreVerbs ask for a piece of work, whatever their object.
	choreVerbs = "commit push pull merge rebase fix file open close review run rerun check continue proceed " +
		"retry try implement deploy publish release ship address resolve investigate look see finish start restart " +
		"go do help build rebuild test verify read show tell explain find debug submit raise sync cleanup"
	// makingVerbs ask for a piece of work when their object is one thing: "add a page", not "add docstrings".
	makingVerbs = "add create make update write delete remove change rename move bump draft generate " +
		"refactor revert give list"
	pointers = "the a an this that these those it them another some my our me el la o um un den die das le"
)

// IsErrand reports whether a text only asks for a piece of work, as "File the issue" and "Commit and push" do.
// A rule also says when it applies, how the thing is done, or what not to do.
func IsErrand(text string) bool {
	sentences := Sentences(text)
	return len(sentences) > 0 && !slices.ContainsFunc(sentences, func(text string) bool {
		s := Read(text)
		return !s.Errand()
	})
}

// Errand is [IsErrand] for one sentence.
func (s *Sentence) Errand() bool {
	for i := range s.Words {
		// A number that comes after the first clause, as in "…, and check that it ends on page 4", is a detail.
		if i < s.Clauses[0].To && s.Names(i) && !s.Lasting() {
			return s.Orders()
		}
	}
	if s.Lasting() || s.Says(timingPhrases) || s.Says(mannerPhrases) || strings.ContainsAny(s.Text, "前后後时時") ||
		slices.ContainsFunc(s.Words, func(w Word) bool { return w.Against }) {
		return false
	}
	for _, c := range s.Clauses {
		if !c.Order {
			continue
		}
		verb := s.Words[c.Head].Stem
		one := c.Head+1 == c.To || Among(s.Words[c.Head+1].Text, pointers) ||
			!strings.HasSuffix(s.Words[c.To-1].Text, "s")
		if !lists().chore[verb] && (!lists().making[verb] || !one) {
			return false
		}
	}
	return s.Orders()
}
