package replay

import (
	"slices"
	"strings"

	"minectl/internal/check"
	"minectl/internal/record"
)

// rivals are groups of programs that do one job, of which a project picks one.
func rivals() []string {
	return []string{"npm pnpm yarn bun", "pip pip3 uv poetry conda", "docker podman", "grep rg", "jest vitest", "black ruff"}
}

// isProgram reports whether a word of a clause names a program. Many programs are also plain words.
func (s saying) isProgram(clause check.Clause, i int) bool {
	word := clause.Words[i]
	if s.quoted(word) && !strings.ContainsAny(word, "./") && word[0] != '-' {
		return s.heads[word] > 0 || (i > 0 && among(clause.Words[i-1], "run running"))
	}
	if among(word, "test which time make find go cat echo sleep open sort head tail cd set read file wait type touch diff "+
		"install kill true false date source export just code exit break continue print command git gh task do it the a for") {
		return i+1 < len(clause.Words) && s.heads[word] > 0 && s.ran(word+" "+clause.Words[i+1]) && commandOf(clause.Words[i:i+2]) != word
	}
	return s.ran(word) || (slices.Contains(clause.Named(), word) && (s.heads[word] > 0 || among(word, strings.Join(rivals(), " ")+" sudo")))
}

// ran reports whether one of the suspects started with the words.
func (s saying) ran(head string) bool {
	return slices.ContainsFunc(s.commands, func(c []string) bool { return strings.HasPrefix(strings.Join(c, " ")+" ", head+" ") })
}

// headAt extends the program at i with the subcommands that follow it in the clause.
func (s saying) headAt(words []string, i int) string {
	head := words[i]
	for _, word := range words[i+1:] {
		if word[0] == '-' {
			word = s.spelling(word)
		}
		longer := head + " " + word
		if s.heads[longer] == 0 && !strings.Contains(s.text, "`"+longer) && (word[0] != '-' || len(word) < 2) {
			break
		}
		head = longer
	}
	return head
}

func (s saying) forbiddenCommands() (found []record.Check) {
	var wanted []string
	for _, clause := range s.in(check.Asks) {
		for i, word := range clause.Words {
			if among(word, strings.Join(rivals(), " ")) || s.isProgram(clause, i) {
				wanted = append(wanted, s.headAt(clause.Words, i))
			}
		}
	}
	var forbidden []string
	for _, clause := range s.in(check.Forbids) {
		forbidden = append(forbidden, s.commandsIn(clause)...)
	}
	if len(forbidden) == 0 {
		forbidden = s.rivalsRun(wanted)
	}
	// "Use bun run test, not bun" forbids nothing that can be told from what it asks for.
	forbidden = slices.DeleteFunc(forbidden, func(head string) bool {
		return slices.ContainsFunc(wanted, func(w string) bool { return strings.HasPrefix(w+" ", head+" ") })
	})
	slices.Sort(forbidden)
	if forbidden = slices.Compact(forbidden); len(forbidden) == 0 {
		return nil
	}
	whole := record.Check{Commands: forbidden}
	if len(wanted) > 0 && s.rivalsRun(wanted[:1]) != nil {
		whole.Reason = wanted[0]
	}
	found = append(found, whole)
	for _, head := range forbidden {
		found = append(found, record.Check{Commands: []string{head}, Reason: whole.Reason})
	}
	return found
}

func (s saying) commandsIn(clause check.Clause) (heads []string) {
	// These only talk about a command.
	if among(clause.Words[0], "ask assume expect trust tell mention forget") {
		return nil
	}
	for i := 0; i < len(clause.Words); i++ {
		if s.isProgram(clause, i) {
			head := s.headAt(clause.Words, i)
			if i += strings.Count(head, " "); s.qualified(clause, i+1) {
				return nil
			}
			heads = append(heads, head)
		}
	}
	// With an object, as in "don't commit secrets", it is not the command that is forbidden.
	bare := !slices.ContainsFunc(clause.Words[1:], func(word string) bool {
		return !among(word, "or and push commit anything ever yet yourself automatically changes for me on your own")
	})
	if len(heads) == 0 && bare {
		for _, word := range clause.Words {
			if among(word, "commit push rebase stash") {
				heads = append(heads, "git "+word)
			}
		}
	}
	return heads
}

// rivalsRun returns the programs that the agent ran where the person wants another.
func (s saying) rivalsRun(wanted []string) (run []string) {
	for _, group := range rivals() {
		if slices.ContainsFunc(wanted, func(head string) bool { return among(strings.Fields(head)[0], group) }) {
			run = append(run, slices.DeleteFunc(strings.Fields(group), func(program string) bool {
				return !s.ran(program) || slices.ContainsFunc(wanted, func(head string) bool { return strings.Fields(head)[0] == program })
			})...)
		}
	}
	return run
}

// gitActions names the commands that the words speak of, among those that publish work.
func gitActions(words []string) (commands []string) {
	if says(words, "commit") {
		commands = append(commands, "git commit")
	}
	if says(words, "push force-push") {
		commands = append(commands, "git push")
	}
	if says(words, "pr") || (says(words, "pull") && says(words, "request")) {
		commands = append(commands, "gh pr create")
	}
	return commands
}

func (s saying) branch() []record.Check {
	for _, clause := range s.in(check.Forbids) {
		for i, word := range clause.Words {
			if i == 0 || !among(word, "main master trunk develop") || !says(clause.Words[max(i-2, 0):i], "to on into onto") {
				continue
			}
			c := record.Check{Commands: gitActions(clause.Words[:i]), Branches: []string{word}}
			if says(clause.Words, "work") {
				c.Commands = []string{"git commit"}
			}
			if says(clause.Words, "force force-push --force") {
				c.ForbidArgs = spellings("--force")
			}
			if len(c.Commands) > 0 && !slices.Contains(c.Commands, "gh pr create") {
				return []record.Check{c}
			}
		}
	}
	return nil
}
