package replay

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

const maxAlternatives = 4

// order reads "run X before Y", "before Y, run X" and "never Y without X".
func (s saying) order() (found []record.Check) {
	step, moment := s.splitOrder()
	if len(moment) == 0 && says(s.words(), "always") && says(s.words(), "formatter linter") &&
		len(s.in(words.Forbids)) == 0 {
		step, moment = s.words(), []string{"commit"}
	}
	guarded := record.Check{Commands: gitActions(moment)}
	guarded.EndOfTurn = says(moment, "finish done") ||
		len(guarded.Commands) == 0 && says(moment, "stop end edit change complete")
	if len(guarded.Commands) == 0 && !guarded.EndOfTurn {
		return nil
	}
	for _, commands := range s.stepsIn(step) {
		guarded.RunFirst = commands
		found = append(found, guarded)
	}
	return found
}

func (s saying) splitOrder() (step, moment []string) {
	for i, clause := range s.clauses {
		if clause.Mood == words.Forbids && i+1 < len(s.clauses) && s.clauses[i+1].Mood == words.Misses {
			return s.clauses[i+1].Words, clause.Words
		}
		at := slices.IndexFunc(clause.Words, func(word string) bool { return word == "before" || word == "after" })
		if clause.Mood != words.Asks || at < 0 {
			continue
		}
		step, moment = slices.Clone(clause.Words[:at]), slices.Clone(clause.Words[at+1:])
		if clause.Words[at] == "after" && (!says(moment, "edit change") || gitActions(moment) != nil) {
			continue
		}
		for j, other := range s.clauses {
			// The steps are on one side of the moment, which may itself be a list.
			switch {
			case other.Mood != words.Asks || j == i:
			case j < i || at == 0:
				step = append(step, other.Words...)
			case j == i+1:
				moment = append(moment, other.Words...)
			}
		}
		return step, moment
	}
	return nil, nil
}

// stepsIn returns each step that the words name, as the commands of this project that would do it.
func (s saying) stepsIn(said []string) (steps [][]string) {
	said = strings.Fields(abbreviations.Replace(strings.Join(said, " ")))
	for i := 0; i < len(said); i++ {
		if s.isProgram(words.Phrase{Words: said}, i) && !words.Among(said[i], "git gh") {
			head := s.headAt(said, i)
			if i += strings.Count(head, " "); strings.Contains(head, " ") ||
				!words.Among(head, "npm pnpm yarn bun pip pip3 uv poetry conda docker podman") {
				steps = append(steps, []string{head})
			}
		} else if commands := s.commandsFor(stepNames(said[i])); len(commands) > 0 {
			steps = append(steps, commands)
		}
	}
	return steps
}

// stepNames lists the last words of the commands that do what a person calls by this word.
func stepNames(word string) string {
	const format = "format fmt gofmt gofumpt prettier rustfmt black swiftformat"
	const compile = "build compile assemble pdflatex xelatex lualatex latexmk tectonic xcodebuild"
	return map[string]string{
		"test": "test tests pytest vitest jest rspec nextest", "lint": "lint eslint clippy golangci-lint rubocop swiftlint",
		"format": format, "fmt": format, "typecheck": "typecheck tsc mypy pyright",
		"build": compile, "rebuild": compile, "compile": compile, "recompile": compile,
	}[root(word)]
}

// isStep reports whether a command, as commandOf spells it, ends in one of the names.
func isStep(command, names string) bool {
	name, _, _ := strings.Cut(lastWord(command), ":")
	return command != "test" && !strings.HasPrefix(command, "git ") && !strings.HasPrefix(command, "gh ") &&
		words.Among(name, names)
}

// commandsFor returns the project's commonest commands that end in one of the names.
func (s *survey) commandsFor(names string) []string {
	counts := map[string]int{}
	for command, n := range s.whole {
		if names != "" && isStep(command, names) {
			counts[command] = n
		}
	}
	commands := commonest(counts)
	return commands[:min(len(commands), maxAlternatives)]
}

// steps finds the command that the person keeps having to ask for once the agent has edited, such as the linter.
func (r repeated) steps() (found []record.Check) {
	if slices.ContainsFunc(words.Phrases(r.title), func(p words.Phrase) bool {
		return p.Mood == words.Forbids || p.Mood == words.Waives
	}) {
		return nil
	}
	asked := r.shared(func(s statement) []string {
		return slices.DeleteFunc(append(r.namedSteps(s.quote), r.firstStep(s)...), func(names string) bool {
			return !slices.ContainsFunc(s.after.names(), func(command string) bool { return isStep(command, names) })
		})
	})
	edited := r.shared(func(s statement) []string { return kinds(s.before.edits) })
	for _, names := range asked {
		if r.worded && !r.foreign && !slices.Contains(r.namedSteps(r.title), names) {
			continue
		}
		steps := r.commandsFor(names)
		// The agent is told to run the first, so that is the one that the person keeps spelling out.
		for i, step := range steps {
			if r.mostly(func(s statement) bool { return spells(words.Tokens(s.quote), step) }) {
				steps[0], steps[i] = step, steps[0]
			}
		}
		found = append(found,
			record.Check{RunFirst: steps, Commands: []string{"git commit"}, Paths: edited},
			record.Check{RunFirst: steps, EndOfTurn: true, Paths: edited})
	}
	return found
}

// firstStep reads a turn in another language by its answer: the step that the agent began with,
// if it handed nothing on.
func (r repeated) firstStep(s statement) []string {
	// After a complaint the agent runs the step to see the trouble, and goes on to edit.
	if !r.foreign || len(s.after.commands) == 0 || len(s.after.edits) > 0 || len(s.before.edits) == 0 ||
		s.after.has("git commit", "") || s.after.has("git push", "") {
		return nil
	}
	first := s.after.names()[0]
	if first == "cd" && len(s.after.commands) > 1 {
		first = s.after.names()[1]
	}
	for _, kind := range []string{"test", "lint", "format", "typecheck", "build"} {
		if isStep(first, stepNames(kind)) {
			return []string{stepNames(kind)}
		}
	}
	return nil
}

// namedSteps returns the steps that a text names, each as the last words of the commands
// that would do it. Tests and builds are also things to write and to talk about.
func (r repeated) namedSteps(text string) (steps []string) {
	said := occasionWords(text)
	run := says(said, "run running rerun pass fail green")
	for _, word := range said {
		switch names := stepNames(word); {
		case names != "" && (run || word == "formatter" || !words.Among(root(word), "test build format")):
			steps = append(steps, names)
		case names == "" && (words.Among(word, checkers) ||
			says(said, "run running rerun") && words.Among(word, "check ci verify validate generate docs")):
			steps = append(steps, word)
		}
	}
	return steps
}

// checkers are programs and tasks that people name as they are, and that only inspect or tidy the code.
const checkers = "clippy eslint prettier ruff mypy pyright tsc pytest vitest jest rspec phpunit rubocop swiftlint " +
	"ktlint detekt shellcheck markdownlint golangci-lint gofmt gofumpt vet staticcheck coverage cov llvm-cov " +
	"tarpaulin mutants codegen pre-commit"
