package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/shell"
)

const (
	lookBack  = 40 // calls; the edit that a person objects to may lie far behind
	headWords = 4  // of a command: its program and subcommands
	maxHeads  = 20_000
)

// survey is what derivation needs to know of a project.
type survey struct {
	heads   map[string]int            // how often commands started with these words
	flags   map[string]map[string]int // for each long option, the commands that took it
	options []string                  // the keys of flags, in order
	before  map[record.Ref]*suspects  // for each turn that states a pattern
}

// suspects are the calls that a turn may have objected to.
type suspects struct {
	commands [][]string // each one's head, then its long options
	edits    []check.Edit
	staged   []string
}

func takeSurvey(patterns []record.Pattern, history History) (*survey, error) {
	s := &survey{heads: map[string]int{}, flags: map[string]map[string]int{}, before: map[record.Ref]*suspects{}}
	if !slices.ContainsFunc(patterns, derivable) {
		return s, nil
	}
	for _, p := range patterns {
		if derivable(p) {
			for _, ref := range spoken(p) {
				s.before[ref] = &suspects{}
			}
		}
	}
	err := history(func(t record.Transcript) error {
		s.add(t)
		return nil
	})
	s.options = slices.Sorted(maps.Keys(s.flags))
	return s, err
}

func (s *survey) add(t record.Transcript) {
	for i, e := range t.Events {
		if found := s.before[e.Ref]; found != nil {
			found.gather(t.Events[:i])
		}
		if e.Call == nil || e.Call.Action != record.ActionShell {
			continue
		}
		for _, c := range shell.Commands(e.Text) {
			s.learn(c)
		}
	}
}

func (s *survey) learn(c shell.Command) {
	head := headOf(c)
	for n := range head {
		if key := strings.Join(head[:n+1], " "); s.heads[key] > 0 || len(s.heads) < maxHeads {
			s.heads[key]++
		}
	}
	for _, flag := range longOptions(c) {
		if s.flags[flag] == nil {
			s.flags[flag] = map[string]int{}
		}
		s.flags[flag][commandOf(head)]++
	}
}

func (found *suspects) gather(earlier []record.Event) {
	calls, turns := 0, 0
	for _, e := range slices.Backward(earlier) {
		if e.Kind.IsTurn() {
			turns++
		}
		if turns == reactionTurns || calls == lookBack {
			return
		}
		if e.Call == nil {
			continue
		}
		switch e.Call.Action {
		case record.ActionShell:
			calls++
			for _, c := range shell.Commands(e.Text) {
				found.take(c)
			}
		case record.ActionEdit:
			calls++
			for _, file := range e.Call.Paths {
				found.edits = append(found.edits, check.Edit{Path: file, Added: e.Call.Added})
			}
		default:
		}
	}
}

func (found *suspects) take(c shell.Command) {
	head := headOf(c)
	found.commands = append(found.commands, append(head, longOptions(c)...))
	for _, wrapper := range c.Wrappers {
		found.commands = append(found.commands, []string{wrapper})
	}
	if commandOf(head) == "git add" {
		found.staged = append(found.staged, c.Operands()[1:]...)
	}
}

// headOf returns the program and the operands that look like subcommands or task names.
func headOf(c shell.Command) []string {
	head := []string{c.Program()}
	for _, operand := range c.Operands() {
		if len(head) == headWords || operand == "" || operand[0] < 'a' || strings.Trim(operand, "abcdefghijklmnopqrstuvwxyz0123456789:-_") != "" {
			break
		}
		head = append(head, operand)
	}
	return head
}

// commandOf keeps the words of a head that choose what runs, and drops those that are its arguments.
func commandOf(head []string) string {
	depth := 1
	switch {
	case len(head) == 1:
	case head[1] == "run" || head[1] == "compose" || (head[0] == "gh" && head[1] != "api"):
		depth = 3
	case among(head[0], "git gh go cargo npm pnpm yarn bun npx uv pip poetry docker podman kubectl helm terraform make mise just dotnet"):
		depth = 2
	}
	return strings.Join(head[:min(depth, len(head))], " ")
}

func longOptions(c shell.Command) (options []string) {
	for _, arg := range c.Args[1:] {
		name, _, _ := strings.Cut(arg, "=")
		if name == "-f" && c.Program() == "git" {
			name = "--force"
		}
		if len(name) > 3 && len(name) < 40 && strings.HasPrefix(name, "--") && !strings.ContainsAny(name, " \n") {
			options = append(options, name)
		}
	}
	return options
}

// commonest lists the keys from the highest count down.
func commonest(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b))
	})
}

// among reports whether a word is in a list separated by spaces.
func among(word, list string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }
