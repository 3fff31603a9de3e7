package replay

import (
	"reflect"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

const (
	maxQuotes     = 8
	maxCandidates = 6  // from words
	maxStatements = 40 // the latest
)

// saying is one wording of a rule, with the calls that its speaker may have meant.
type saying struct {
	*survey
	suspects
	answers suspects // the calls that followed
	text    string
	clauses []words.Phrase
}

// derive suggests checks for a pattern: from its title, from its quotes, then from the calls around them.
// It guesses freely: replay weeds them out.
func derive(p record.Pattern, s *survey) []candidate {
	rule := repeated{survey: s, title: gloss(p.Title), worded: !p.NeedsWording, foreign: isForeign(p.Title)}
	var before, after suspects
	texts := []string{p.Title}
	for _, e := range slices.Backward(p.Evidence) {
		if found := s.settings[e.Ref]; found != nil && len(rule.statements) < maxStatements {
			rule.statements = append(rule.statements, statement{gloss(e.Quote), found})
			if len(texts) <= maxQuotes {
				texts = append(texts, e.Quote)
				before.add(found.before)
				after.add(found.after)
			}
		}
	}
	var candidates []candidate
	add := func(found []record.Check, from source, aside bool) {
		for _, c := range found {
			if at := slices.IndexFunc(candidates, func(known candidate) bool { return sameRule(known.Check, c) }); at >= 0 {
				candidates[at].aside = candidates[at].aside && aside
				continue
			}
			c.Reason = advice(p.Title, c)
			candidates = append(candidates, candidate{Check: c, source: from, aside: aside})
		}
	}
	read := make([][]record.Check, len(texts))
	for i, text := range texts {
		text = gloss(text)
		said := saying{survey: s, suspects: before, answers: after, text: text, clauses: words.Phrases(text)}
		read[i] = slices.DeleteFunc(said.checks(), func(c record.Check) bool { return overreaches(text, c) })
	}
	quoted := slices.Concat(read[1:]...)
	for i, found := range read {
		for _, c := range found {
			others := slices.DeleteFunc(slices.Clone(quoted), func(q record.Check) bool { return !sameRule(q, c) })
			rare := 2*len(others) < len(texts)-1
			switch one := []record.Check{c}; {
			case isForeign(texts[i]):
				add(one, fromCalls, rare || len(c.RunFirst)+len(c.RequireArgs) == 0)
			case i == 0:
				add(one, fromTitle, rare && p.NeedsWording)
			default:
				add(one, fromQuote, rare)
			}
		}
	}
	candidates = candidates[:min(len(candidates), maxCandidates)]
	unread := rule.foreign || len(candidates) == 0 && !forbids(p.Title)
	add(rule.commonFaults(), fromTitle, false)
	if len(rule.statements) >= enoughSessions {
		if unread {
			add(rule.refusedCalls(), fromCalls, false)
		}
		stated, found := rule.moments()
		add(rule.steps(), fromCalls, false)
		add(stated, fromQuote, false)
		add(append(found, rule.codeMoments()...), fromCalls, false)
	}
	return candidates
}

// forbids reports whether a text is an English prohibition. If that gives no check, it has a reason not to.
func forbids(text string) bool {
	return slices.ContainsFunc(words.Phrases(text), func(p words.Phrase) bool { return p.Mood == words.Forbids }) &&
		containsAny(" "+strings.ToLower(text), "n't ", "n’t ", " not ", " never ", " stop ", " avoid ", " without ")
}

func sameRule(a, b record.Check) bool {
	a.Reason = b.Reason
	return reflect.DeepEqual(a, b)
}

// advice says what to do, where the title does not name it.
func advice(title string, c record.Check) string {
	lacks := func(name string) bool { return !strings.Contains(strings.ToLower(title), name) }
	switch {
	case c.Reason != "" && lacks(c.Reason):
		return "Use " + c.Reason + " instead."
	case len(c.RequireArgs) > 0 && lacks(c.RequireArgs[0]):
		return "Pass `" + c.RequireArgs[0] + "`."
	case len(c.RunFirst) > 0 && lacks(c.RunFirst[0]):
		return "Run `" + c.RunFirst[0] + "` first."
	default:
		return ""
	}
}

// checks tries the narrower forms first: "don't push to main" forbids no push but that one.
// In what it returns, Reason is only the name of what to use instead.
func (s saying) checks() []record.Check {
	forbiddenArgs := func() []record.Check { return s.args(words.Forbids) }
	for _, form := range []func() []record.Check{s.order, s.branch, forbiddenArgs, s.paths, s.addedText} {
		if found := form(); len(found) > 0 {
			return found
		}
	}
	return append(s.args(words.Asks, words.Misses), s.forbiddenCommands()...)
}

// in returns the clauses with one of the moods.
func (s saying) in(moods ...words.Mood) []words.Phrase {
	return slices.DeleteFunc(slices.Clone(s.clauses), func(c words.Phrase) bool { return !slices.Contains(moods, c.Mood) })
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
func says(said []string, list string) bool {
	return slices.ContainsFunc(said, func(word string) bool { return words.Among(word, list) || words.Among(root(word), list) })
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
