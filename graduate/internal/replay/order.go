package replay

import (
	"slices"
	"strings"

	"minectl/internal/check"
	"minectl/internal/record"
)

const maxAlternatives = 4

// order reads "run X before Y", "before Y, run X" and "never Y without X".
func (s saying) order() (found []record.Check) {
	step, moment := s.splitOrder()
	guarded := record.Check{Commands: gitActions(moment)}
	guarded.EndOfTurn = says(moment, "finish done stop end edit change complete")
	if len(guarded.Commands) == 0 && !guarded.EndOfTurn {
		return nil
	}
	if len(guarded.Commands) > 0 {
		guarded.EndOfTurn = says(moment, "finish done")
	}
	for _, commands := range s.stepsIn(step) {
		guarded.RunFirst = commands
		found = append(found, guarded)
	}
	return found
}

func (s saying) splitOrder() (step, moment []string) {
	for i, clause := range s.clauses {
		if clause.Mood == check.Forbids && i+1 < len(s.clauses) && s.clauses[i+1].Mood == check.Misses {
			return s.clauses[i+1].Words, clause.Words
		}
		at := slices.IndexFunc(clause.Words, func(word string) bool { return word == "before" || word == "after" })
		if clause.Mood != check.Asks || at < 0 {
			continue
		}
		step, moment = slices.Clone(clause.Words[:at]), slices.Clone(clause.Words[at+1:])
		if clause.Words[at] == "after" && (!says(moment, "edit change") || gitActions(moment) != nil) {
			continue
		}
		for j, other := range s.clauses {
			// The steps are on one side of the moment, which may itself be a list.
			switch {
			case other.Mood != check.Asks || j == i:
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
func (s saying) stepsIn(words []string) (steps [][]string) {
	for i := 0; i < len(words); i++ {
		if s.isProgram(check.Clause{Words: words}, i) && !among(words[i], "git gh") {
			head := s.headAt(words, i)
			if i += strings.Count(head, " "); strings.Contains(head, " ") || !among(head, strings.Join(rivals()[:3], " ")) {
				steps = append(steps, []string{head})
			}
		} else if commands := s.commandsFor(words[i]); len(commands) > 0 {
			steps = append(steps, commands)
		}
	}
	return steps
}

func (s saying) commandsFor(word string) []string {
	names := map[string]string{
		"test": "test tests pytest vitest jest rspec nextest", "lint": "lint eslint clippy golangci-lint rubocop",
		"format": "format fmt gofmt prettier", "fmt": "format fmt gofmt", "typecheck": "typecheck tsc mypy pyright", "build": "build",
	}[root(word)]
	if names == "" {
		return nil
	}
	counts := map[string]int{}
	for head, n := range s.heads {
		words := strings.Fields(head)
		if len(words) == 0 || head == "test" || commandOf(words) != head || among(words[0], "git gh") {
			continue
		}
		if name, _, _ := strings.Cut(words[len(words)-1], ":"); among(name, names) {
			counts[head] = n
		}
	}
	commands := commonest(counts)
	return commands[:min(len(commands), maxAlternatives)]
}
