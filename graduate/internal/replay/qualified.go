package replay

import (
	"slices"
	"strings"

	"minectl/internal/check"
)

// A rule with a condition, such as "never run kubectl against prod", allows the same thing elsewhere. A short history
// holds only the times that it was broken, so replay would support a check that forbids far too much.

// qualified reports whether a forbidding clause goes on, from its word i, to say where or how.
func (s saying) qualified(clause check.Clause, i int) bool {
	rest := slices.Clone(clause.Words[min(i, len(clause.Words)):])
	// A clause ends at a bracket and at "without", so what follows those is read from the text.
	text := strings.NewReplacer("()", "", "`", "").Replace(strings.ToLower(s.text))
	if _, after, found := strings.Cut(text, clause.Words[len(clause.Words)-1]+" "); found {
		after, _, _ = strings.Cut(after, ", ")
		if next := strings.Fields(strings.ReplaceAll(after, ".", " ")); len(next) > 0 && among(next[0], conditions) {
			rest = append(rest, next...)
		}
	}
	at := slices.IndexFunc(rest, func(word string) bool { return among(word, conditions) })
	return at >= 0 && !says(rest[at+1:], unconditional)
}

const (
	conditions = "against for with without in on from inside outside except during while"
	// "In this repo" is no narrower than a check, nor is "without asking", since a check gives way to the person.
	unconditional = "here repo repository project codebase code machine box laptop mac host system environment env " +
		"anything everything me own now ask permission approval confirmation ok"
)

// isObject reports whether the word at i is itself what a clause forbids, unlike the key in "never log the apiKey".
func isObject(clause check.Clause, i int) bool {
	return !slices.ContainsFunc(clause.Words[:i], func(word string) bool {
		return !strings.ContainsAny(word, "._") && !says([]string{word},
			"use using used write writing add call put leave introduce want do did is are be there this that you we i "+
				"a an the any more ever raw plain bare please still or")
	})
}

// partial reports whether a clause forbids only some edits of the files that it names.
func partial(words []string) bool {
	if says(words, "existing old applied previous earlier merged") ||
		(says(words, "delete") && !says(words, strings.ReplaceAll(editVerbs, "delete", ""))) {
		return true
	}
	// "The version in package.json" is a part of the file, but "anything in gen/" is not.
	i := slices.IndexFunc(words, isPath)
	return i > 1 && among(words[i-1], "in of from") && !says(words[:i], "anything file code stuff")
}
