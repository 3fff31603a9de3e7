package replay

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

// isTool reports whether a word names a program of which a project picks one among several.
func isTool(word string) bool {
	known := func(name string) bool { return words.Among(name, "npm npx pip docker grep jest black") }
	return known(word) || slices.ContainsFunc(words.Rivals(word), known)
}

// isProgram reports whether a word of a clause names a program. Many programs are also plain words.
func (s saying) isProgram(clause words.Phrase, i int) bool {
	word := clause.Words[i]
	if s.quoted(word) && !strings.ContainsAny(word, "./") && word[0] != '-' {
		return s.heads[word] > 0 || isTool(word) || (i > 0 && words.Among(clause.Words[i-1], "run running"))
	}
	if words.Among(word, "test which time make find go cat echo sleep open sort head tail cd set read file wait type touch "+
		"diff install kill true false date source export just code exit break continue print command "+
		"git gh task do it the a for") {
		return i+1 < len(clause.Words) && s.heads[word] > 0 && s.ran(word+" "+clause.Words[i+1]) &&
			commandOf(clause.Words[i:i+2]) != word
	}
	// In "don't cut corners" the word is a verb, however often cut has run.
	last, run := i+1 == len(clause.Words), s.launcher(word)+word
	alone := last || s.heads[run+" "+clause.Words[i+1]] > 0 || clause.Words[i+1][0] == '-' ||
		words.Among(clause.Words[i+1], "or here commands "+conditions)
	means := i > 0 && says(clause.Words[i-1:i], "use using run running with via call")
	if isTool(word) || word == "sudo" {
		return s.ran(word) || slices.Contains(clause.Named(), word)
	}
	return s.ran(run) && (means || alone) ||
		s.heads[word] > 0 && slices.Contains(clause.Named(), word) && (means || alone && !last)
}

// ran reports whether one of the suspects started with the words.
func (s saying) ran(head string) bool {
	return slices.ContainsFunc(s.commands, func(c []string) bool { return startsWith(strings.Join(c, " "), head) })
}

// launcher returns what the agent put before a program and people leave out, as the "npx " of "npx jest".
func (s saying) launcher(program string) string {
	for _, launcher := range []string{"npx ", "bunx ", "pnpx ", "uvx "} {
		if s.ran(launcher+program) && !s.ran(program) && !strings.Contains(s.text, launcher) {
			return launcher
		}
	}
	return ""
}

// headAt extends the program at i with the subcommands that follow it in the clause.
func (s saying) headAt(said []string, i int) string {
	head, launcher := said[i], s.launcher(said[i])
	for _, word := range said[i+1:] {
		if word[0] == '-' {
			word = s.spelling(word)
		}
		longer := head + " " + word
		if s.heads[launcher+longer] == 0 && !strings.Contains(s.text, "`"+longer) && (word[0] != '-' || len(word) < 2) {
			break
		}
		head = longer
	}
	return head
}

func (s saying) forbiddenCommands() (found []record.Check) {
	var wanted []string
	for _, clause := range s.in(words.Asks) {
		for i, word := range clause.Words {
			if isTool(word) || s.isProgram(clause, i) {
				wanted = append(wanted, s.headAt(clause.Words, i))
			}
		}
	}
	var forbidden []string
	for _, clause := range s.in(words.Forbids) {
		heads, qualified := s.commandsIn(clause)
		if qualified { // the agent can judge the condition, which a check cannot
			found = append(found, record.Check{Action: record.CheckRemind, Commands: heads})
		} else {
			forbidden = append(forbidden, heads...)
		}
	}
	if len(forbidden) == 0 {
		forbidden = s.rivalsRun(wanted)
	}
	// "Use bun run test, not bun" forbids nothing that can be told from what it asks for.
	forbidden = slices.DeleteFunc(forbidden, func(head string) bool {
		return slices.ContainsFunc(wanted, func(w string) bool { return startsWith(w, head) })
	})
	slices.Sort(forbidden)
	if forbidden = slices.Compact(forbidden); len(forbidden) == 0 {
		return found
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

func (s saying) commandsIn(clause words.Phrase) (heads []string, qualified bool) {
	// These only talk about a command.
	if words.Among(clause.Words[0], "ask assume expect trust tell mention forget") {
		return nil, false
	}
	for i := 0; i < len(clause.Words); i++ {
		if s.isProgram(clause, i) {
			head, launcher := s.headAt(clause.Words, i), s.launcher(clause.Words[i])
			if i += strings.Count(head, " "); s.qualified(clause, i+1) {
				return []string{launcher + head}, true
			}
			// What the agent did once it was told is wanted, and more words may be about one way to run it.
			if launcher == "" || i+1 == len(clause.Words) && !slices.ContainsFunc(s.answers.commands, func(c []string) bool {
				return startsWith(strings.Join(c, " "), launcher+head)
			}) {
				heads = append(heads, head, launcher+head)
			}
		}
	}
	// With an object, as in "don't commit secrets", it is not the command that is forbidden.
	bare := words.Among(clause.Words[0], "commit push rebase stash git auto automatically ever just do make run 自动") &&
		!slices.ContainsFunc(clause.Words[1:], func(word string) bool {
			return !words.Among(word, "or and push commit anything ever yet yourself automatically changes for me on your own")
		})
	if len(heads) == 0 && bare {
		for _, word := range clause.Words {
			if words.Among(word, "commit push rebase stash") {
				heads = append(heads, "git "+word)
			}
		}
	}
	return heads, false
}

// rivalsRun returns the programs that the agent ran where the person wants another.
func (s saying) rivalsRun(wanted []string) (run []string) {
	for _, head := range wanted {
		program, _, _ := strings.Cut(head, " ")
		for _, rival := range words.Rivals(program) {
			if s.ran(rival) && !slices.ContainsFunc(wanted, func(w string) bool { return startsWith(w, rival) }) {
				run = append(run, rival)
			}
		}
	}
	return run
}

// gitActions names the commands that the words speak of, among those that publish work.
func gitActions(said []string) (commands []string) {
	if says(said, "commit") {
		commands = append(commands, "git commit")
	}
	if says(said, "push force-push") {
		commands = append(commands, "git push")
	}
	if says(said, "pr") || (says(said, "pull") && says(said, "request")) {
		commands = append(commands, "gh pr create")
	}
	return commands
}

func (s saying) branch() []record.Check {
	for _, clause := range s.in(words.Forbids) {
		for i, word := range clause.Words {
			if i == 0 || !words.Among(word, "main master trunk develop") ||
				!says(clause.Words[max(i-2, 0):i], "to on into onto") && !words.Among(clause.Words[i-1], "push commit") {
				continue
			}
			c := record.Check{Commands: gitActions(clause.Words[:i]), Branches: []string{word}}
			if says(clause.Words, "work") || len(c.Commands) == 0 && i == 1 && says(s.words(), "work branch") {
				c.Commands = []string{"git commit"}
			}
			if says(clause.Words, "force force-push --force") {
				c.ForbidArgs = []string{"--force"}
			}
			if len(c.Commands) > 0 && !slices.Contains(c.Commands, "gh pr create") {
				return []record.Check{c}
			}
		}
	}
	for _, clause := range s.in(words.Asks) {
		if says(clause.Words, "work always") && containsAny(strings.Join(clause.Words, " "),
			"new branch", "feature branch", "separate branch", "own branch", "on a branch") {
			return []record.Check{{Commands: []string{"git commit"}, Branches: []string{"main", "master"}}}
		}
	}
	return nil
}
