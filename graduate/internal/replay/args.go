package replay

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

const shortOption = len("-abc")

// usualCommands holds the options that people name without their command.
func usualCommands(option string) []string {
	return map[string][]string{
		"--force": {"git push"}, "--amend": {"git commit"}, "--hard": {"git reset"}, "--draft": {"gh pr create"},
		"--no-verify": {"git commit", "git push"}, "--signoff": {"git commit"},
	}[option]
}

// isBypass knows the options that get round a safeguard, which no check may demand.
func isBypass(option string) bool { return words.Among(option, "--force --hard --no-verify --amend") }

// args finds the options that the clauses with these moods forbid or ask for.
func (s saying) args(moods ...words.Mood) (found []record.Check) {
	known := slices.Concat([]string{"--force", "--amend", "--draft", "--no-verify"}, s.options)
	for _, clause := range s.in(moods...) {
		for at, word := range clause.Words {
			option, _, _ := strings.Cut(strings.Replace(word, "force-push", "force", 1), "=")
			// A short one, as in "rm -rf", is part of the command's name, unless it is asked for, with no "if".
			literal := isOption(option) && (len(option) > shortOption ||
				clause.Mood == words.Asks && at > 0 && words.Among(clause.Words[at-1], "with pass") &&
					len(s.in(words.Remarks)) == 0)
			if i := slices.IndexFunc(known, func(name string) bool { return sameWord(option, name[2:]) }); i >= 0 {
				option = known[i]
			} else if !literal {
				continue
			}
			switch commands := s.commandsTaking(option, literal); {
			case len(commands) == 0:
			case clause.Mood == words.Forbids:
				found = append(found, record.Check{Commands: commands, ForbidArgs: []string{option}})
			case !isBypass(option):
				found = append(found, record.Check{Commands: commands, RequireArgs: []string{option}})
			}
		}
	}
	return found
}

// commandsTaking prefers the command to which the agent gave the option when it was told.
func (s saying) commandsTaking(option string, literal bool) []string {
	sentence, answered := s.words(), map[string]int{}
	for _, c := range s.answers.commands {
		if slices.Contains(c, option) {
			answered[commandOf(c)]++
		}
	}
	users := append(commonest(answered), commonest(s.flags[option])...)
	for _, command := range users {
		// An everyday word is an option only beside the command's whole name.
		if spells(sentence, command) && (literal || strings.Contains(command, " ")) &&
			!strings.Contains(command, strings.TrimPrefix(option, "--")) {
			return []string{command}
		}
	}
	usual := usualCommands(option)
	if len(usual) > 0 && (literal || option == "--amend" ||
		slices.ContainsFunc(gitActions(sentence), func(c string) bool { return slices.Contains(usual, c) })) {
		return usual
	}
	if !literal || len(option) <= shortOption && len(answered) == 0 {
		return nil
	}
	for i := range sentence {
		if s.isProgram(words.Phrase{Words: sentence}, i) {
			said := strings.Fields(s.headAt(sentence, i))
			return []string{strings.Join(slices.DeleteFunc(said, func(word string) bool { return word[0] == '-' }), " ")}
		}
	}
	return users[:min(len(users), 1)]
}
