package replay

import (
	"slices"
	"strings"

	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/text/words"
)

// A rule with a condition, such as "never run kubectl against prod", allows the same thing elsewhere. A short history
// holds only the times that it was broken, so replay would support a check that forbids far too much.

// qualified reports whether a forbidding clause goes on, from its word i, to say where or how.
func (s saying) qualified(clause words.Phrase, i int) bool {
	rest := slices.Clone(clause.Words[min(i, len(clause.Words)):])
	// A clause ends at a bracket and at "without", so what follows those is read from the text.
	text := strings.NewReplacer("()", "", "`", "").Replace(strings.ToLower(s.text))
	if _, after, found := strings.Cut(text, clause.Words[len(clause.Words)-1]+" "); found {
		after, _, _ = strings.Cut(after, ", ")
		if next := strings.Fields(strings.ReplaceAll(after, ".", " ")); len(next) > 0 && words.Among(next[0], conditions) {
			rest = append(rest, next...)
		}
	}
	at := slices.IndexFunc(rest, func(word string) bool { return words.Among(word, conditions) })
	return at >= 0 && !says(rest[at+1:], unconditional)
}

const (
	conditions = "against for with without in on from inside outside except during while"
	// "In this repo" is no narrower than a check, nor is "without asking", since a check gives way to the person.
	unconditional = "here repo repository project codebase code machine box laptop mac host system environment env " +
		"anything everything me own now ask permission approval confirmation ok"
)

// isObject reports whether the word at i is itself what a clause forbids, unlike the key in "never log the apiKey".
func isObject(clause words.Phrase, i int) bool {
	return !slices.ContainsFunc(clause.Words[:i], func(word string) bool {
		return !strings.ContainsAny(word, "._") && !says([]string{word},
			"use using used write writing add call put leave introduce want do did is are be there this that you we i "+
				"a an the any more ever raw plain bare please still or")
	})
}

// partial reports whether a clause forbids only some edits of the files that it names.
func partial(said []string) bool {
	if says(said, "existing old applied previous earlier merged") ||
		(says(said, "delete") && !says(said, strings.ReplaceAll(editVerbs, "delete", ""))) {
		return true
	}
	// "The version in package.json" is a part of the file, but "anything in gen/" is not.
	i := slices.IndexFunc(said, isPath)
	return i > 1 && words.Among(said[i-1], "in of from") && !says(said[:i], "anything file code stuff")
}

// overreaches reports whether a check goes beyond a rule that quotes code. It is then about something that the
// rule does not quote, forbids outright what the rule forbids for one use, or catches what the rule recommends.
func overreaches(rule string, c record.Check) bool {
	if !strings.Contains(rule, "`") || len(c.Commands) == 0 {
		return false
	}
	named := slices.Concat(c.Commands, c.RunFirst, c.RequireArgs, c.ForbidArgs, c.Paths, c.Branches)
	if !slices.ContainsFunc(named, func(code string) bool { return containsAny(rule, "`"+code, " "+code) }) ||
		len(c.ForbidArgs) > 0 && strings.Contains(rule, "`"+strings.TrimPrefix(c.Commands[0], "git ")+" -") {
		return true
	}
	_, rest, _ := strings.Cut(rule, "`"+c.Commands[0]+"` ")
	if link, _, quotesMore := strings.Cut(rest, " `"); quotesMore && len(named) == len(c.Commands) &&
		words.Among(link, conditions+" to") {
		return true
	}
	return CatchesAdvice(rule, c)
}

// CatchesAdvice reports whether a check would stop what its rule recommends,
// as one against `python` does with "run `.venv/bin/python` instead of `python`".
func CatchesAdvice(rule string, c record.Check) bool {
	recommended, _, found := strings.Cut(rule, " instead of ")
	if !found {
		return false
	}
	matcher := check.NewMatcher([]record.Check{c})
	for i, code := range strings.Split(recommended, "`") {
		if i%2 == 1 && breaks(check.Call{Command: code}, matcher) {
			return true
		}
	}
	return false
}
