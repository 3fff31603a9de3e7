package replay

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

// refusedCalls needs no English. It takes what the person refused to let run, or named in a negative
// sentence, and what the agent then did otherwise: another program, another option, or not at all.
func (r repeated) refusedCalls() (found []record.Check) {
	for _, change := range r.shared(statement.changes) {
		command, option, hasOption := strings.Cut(change, " --")
		command, added := strings.CutPrefix(command, "+")
		switch {
		case !hasOption:
			found = append(found, record.Check{Commands: []string{command}})
		case !added:
			found = append(found, record.Check{Commands: []string{command}, ForbidArgs: []string{"--" + option}})
		case !isBypass("--" + option):
			found = append(found, record.Check{Commands: []string{command}, RequireArgs: []string{"--" + option}})
		}
	}
	return found[:min(len(found), maxAlternatives)]
}

// changes lists the commands that the turn put an end to, the options that it
// took off one as "COMMAND --OPTION", and those that it added as "+COMMAND --OPTION".
func (s statement) changes() (found []string) {
	said := latinWords(s.quote)
	named := func(word string) bool { return slices.Contains(said, strings.TrimPrefix(word, "--")) }
	for _, c := range s.before.commands {
		command, program := commandOf(c), c[0]
		refused := s.rejected.has(command, "") && !words.Among(program, "cd echo head tail")
		replaced := slices.ContainsFunc(words.Rivals(program), func(rival string) bool {
			return s.after.has(rival, "") && (refused || named(rival))
		})
		switch {
		case replaced && !s.after.has(program, ""):
			found = append(found, program)
		case !s.after.has(command, "") && (refused || named(program) && words.Negated(s.quote)):
			if !slices.ContainsFunc(longOptions(c), named) {
				found = append(found, command)
			}
		}
		for _, option := range longOptions(c) {
			if !s.after.has(command, option) && (refused && s.after.has(command, "") || named(option)) {
				found = append(found, command+" "+option)
			}
		}
	}
	for _, c := range s.after.commands {
		command := commandOf(c)
		for _, option := range longOptions(c) {
			if !s.before.has(command, option) &&
				(s.rejected.has(command, "") || strings.Contains(s.quote, option) || s.asksFor(command, option)) {
				found = append(found, "+"+command+" "+option)
			}
		}
	}
	return found
}

// asksFor reports whether the turn names an option in a plain word, as "squash" or
// "pagination", and its command is one that had just run or that the turn names too.
func (s statement) asksFor(command, option string) bool {
	const parts = "--title --body --message --name --file --output --json --format --base --head --repo --all --help"
	said := latinWords(s.quote)
	verb := lastWord(command)
	if words.Among(option, parts) || words.Among(verb, "edit list view log diff status show get") ||
		!slices.ContainsFunc(said, func(word string) bool { return sameWord(word, option[2:]) }) {
		return false
	}
	return !words.Negated(s.quote) && (s.before.has(command, "") || verb != command && says(said, verb))
}
