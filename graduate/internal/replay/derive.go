package replay

import (
	"reflect"
	"slices"
	"strings"

	"minectl/internal/check"
	"minectl/internal/record"
)

const (
	maxQuotes     = 8
	maxCandidates = 6
)

// saying is one wording of a rule, with the calls that its speaker may have meant.
type saying struct {
	*survey
	suspects
	text    string
	clauses []check.Clause
}

// derive suggests checks for a pattern, those from its title first. It guesses freely: replay weeds them out.
func derive(p record.Pattern, s *survey) []candidate {
	var all suspects
	texts := []string{p.Title}
	for _, e := range slices.Backward(p.Evidence) {
		if found := s.before[e.Ref]; found != nil && len(texts) <= maxQuotes {
			texts = append(texts, e.Quote)
			all.commands = append(all.commands, found.commands...)
			all.edits = append(all.edits, found.edits...)
			all.staged = append(all.staged, found.staged...)
		}
	}
	var candidates []candidate
	for i, text := range texts {
		said := saying{survey: s, suspects: all, text: text, clauses: check.Clauses(text)}
		for _, c := range said.checks() {
			if strings.Contains(strings.ToLower(p.Title), c.Reason) {
				c.Reason = ""
			} else {
				c.Reason = "Use " + c.Reason + " instead."
			}
			if !slices.ContainsFunc(candidates, func(known candidate) bool { return sameRule(known.Check, c) }) {
				candidates = append(candidates, candidate{Check: c, stated: i == 0})
			}
		}
	}
	return candidates[:min(len(candidates), maxCandidates)]
}

func sameRule(a, b record.Check) bool {
	a.Reason = b.Reason
	return reflect.DeepEqual(a, b)
}

// checks tries the narrower forms first: "don't push to main" forbids no push but that one.
// In what it returns, Reason is only the name of what to use instead.
func (s saying) checks() []record.Check {
	for _, form := range []func() []record.Check{s.order, s.branch, s.forbiddenArgs, s.paths, s.addedText} {
		if found := form(); len(found) > 0 {
			return found
		}
	}
	return append(s.requiredArgs(), s.forbiddenCommands()...)
}

// in returns the clauses with one of the moods.
func (s saying) in(moods ...check.Mood) []check.Clause {
	return slices.DeleteFunc(slices.Clone(s.clauses), func(c check.Clause) bool { return !slices.Contains(moods, c.Mood) })
}

func (s saying) words() (all []string) {
	for _, clause := range s.clauses {
		all = append(all, clause.Words...)
	}
	return all
}

// quoted reports whether a word starts a piece of code in the text.
func (s saying) quoted(word string) bool {
	text := strings.ToLower(s.text)
	return strings.Contains(text, "`"+word+"`") || strings.Contains(text, "`"+word+" ")
}

// says reports whether the words hold one of a list, in any common inflection.
func says(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(word, list) || among(root(word), list) })
}

// root undoes the endings with which people name a command in a sentence.
func root(word string) string {
	for _, ending := range []string{"tting", "tted", "tter", "ing", "ed", "er", "es", "s"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) > 1 {
			if ending[0] == 't' {
				stem += "t"
			}
			return stem
		}
	}
	return word
}

// sameWord is true for "drafts" and "draft", or "pagination" and "paginate".
func sameWord(said, name string) bool {
	const shared = 7
	return said == name || root(said) == name || root(said)+"e" == name ||
		(len(said) > shared && len(name) > shared && said[:shared] == name[:shared] && !strings.ContainsAny(said+name, "-_:"))
}
