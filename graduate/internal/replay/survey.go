package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

const (
	lookBack  = 40  // calls; the edit that a person objects to may lie far behind
	headWords = 4   // of a command: its program and subcommands
	shortTurn = 200 // bytes
	maxHeads  = 20_000
)

// survey is what derivation needs to know of a project.
type survey struct {
	heads    map[string]int            // how often commands started with these words
	whole    map[string]int            // the same, for whole commands as commandOf spells them
	flags    map[string]map[string]int // for each long option, the commands that took it
	options  []string                  // the keys of flags, in order
	settings map[record.Ref]*setting   // for each turn that states a pattern
}

// setting is a turn with the calls around it.
type setting struct {
	text          string
	brief         string // the gloss of the text, if that is short
	before, after suspects
	rejected      suspects // those of before that the person refused to let run
}

// suspects are the calls that a turn may have been about.
type suspects struct {
	commands [][]string // each one's head, then its options
	edits    []check.Edit
	staged   []string
	calls    []check.Call
}

func takeSurvey(patterns []record.Pattern, history History) (*survey, error) {
	s := &survey{
		heads: map[string]int{}, whole: map[string]int{}, flags: map[string]map[string]int{},
		settings: map[record.Ref]*setting{},
	}
	needed := false
	for _, p := range patterns {
		if derivable(p) {
			needed = true
			refs := spoken(p)
			for _, ref := range refs[max(len(refs)-maxStatements, 0):] {
				s.settings[ref] = &setting{}
			}
		}
	}
	if !needed {
		return s, nil
	}
	err := history(func(t record.Transcript) error {
		s.add(t)
		return nil
	})
	s.options = slices.Sorted(maps.Keys(s.flags))
	return s, err
}

func (s *survey) add(t record.Transcript) {
	parsed := make([][]shell.Command, len(t.Events))
	for i, e := range t.Events {
		if e.Call != nil && e.Call.Action == record.ActionShell {
			parsed[i] = shell.Commands(e.Text)
		}
		for _, c := range parsed[i] {
			s.learn(c)
		}
	}
	for i, e := range t.Events {
		if found := s.settings[e.Ref]; found != nil {
			found.text = strings.Clone(plain.Head(e.Text, turnSize))
			if len(found.text) <= shortTurn {
				found.brief = gloss(found.text)
			}
			found.gather(t.Events, parsed, i)
		}
	}
}

func (s *survey) learn(c shell.Command) {
	head := headOf(c)
	command := commandOf(head)
	for n := range head {
		if key := strings.Join(head[:n+1], " "); s.heads[key] > 0 || len(s.heads) < maxHeads {
			s.heads[key]++
		}
	}
	if s.heads[command] > 0 {
		s.whole[command]++
	}
	for _, flag := range longOptions(optionsOf(c, command)) {
		if s.flags[flag] == nil {
			s.flags[flag] = map[string]int{}
		}
		s.flags[flag][command]++
	}
}

// gather takes the calls back to the person's last turn but one, and on to their next prompt.
func (s *setting) gather(events []record.Event, parsed [][]shell.Command, at int) {
	refused := map[string]bool{}
	for i, calls, turns := at-1, 0, 0; i >= 0 && turns < reactionTurns && calls < lookBack; i-- {
		switch e := events[i]; {
		case e.Kind.IsTurn():
			turns++
		case e.Result != nil:
			refused[e.Result.CallID] = e.Result.Outcome == record.OutcomeRejected && turns == 0
		case s.before.take(e, parsed[i]):
			if calls++; refused[e.Call.ID] {
				s.rejected.take(e, parsed[i])
			}
		}
	}
	for i, calls := at+1, 0; i < len(events) && events[i].Kind != record.KindPrompt && calls < 2*lookBack; i++ {
		if s.after.take(events[i], parsed[i]) {
			calls++
		}
	}
}

// take reports whether the event is a call that checks can see.
func (found *suspects) take(e record.Event, commands []shell.Command) bool {
	if e.Call == nil || e.Call.Action != record.ActionShell && e.Call.Action != record.ActionEdit {
		return false
	}
	call, _ := check.CallOf(record.Session{}, e)
	found.calls, found.edits = append(found.calls, call), append(found.edits, call.Edits...)
	for _, c := range commands {
		head := headOf(c)
		found.commands = append(found.commands, append(head, optionsOf(c, commandOf(head))...))
		for _, wrapper := range c.Wrappers {
			found.commands = append(found.commands, []string{wrapper})
		}
		if commandOf(head) == "git add" {
			found.staged = append(found.staged, c.Operands()[1:]...)
		}
	}
	return true
}

func (found *suspects) add(more suspects) {
	found.commands, found.edits = append(found.commands, more.commands...), append(found.edits, more.edits...)
	found.staged, found.calls = append(found.staged, more.staged...), append(found.calls, more.calls...)
}

// headOf returns the program and the operands that look like subcommands or task names.
func headOf(c shell.Command) []string {
	head := []string{c.Program()}
	for _, operand := range c.Operands() {
		if len(head) == headWords || operand == "" || operand[0] < 'a' ||
			strings.Trim(operand, "abcdefghijklmnopqrstuvwxyz0123456789:-_") != "" {
			break
		}
		head = append(head, operand)
	}
	return head
}

// commandOf keeps the words of a head that choose what runs, and drops those that are its arguments.
func commandOf(head []string) string {
	if at := slices.IndexFunc(head, isOption); at > 0 {
		head = head[:at]
	}
	depth := 1
	switch {
	case len(head) == 1:
	case len(head) > 3 && head[1] == "run" && head[2] == "ruff":
		depth = 4
	case words.Among(head[1], "run compose xtask") || head[0] == "gh" && head[1] != "api" ||
		head[1] == "exec" && words.Among(head[0], "npm pnpm yarn bundle"):
		depth = 3
	case words.Among(head[0], "git gh go cargo npm pnpm yarn bun npx uv pip poetry docker podman kubectl helm terraform "+
		"make mise just task dotnet swift glab ruff deno mix gradle gradlew mvn mvnw sbt flutter dart rake rails "+
		"composer zig bazel turbo nx"):
		depth = 2
	}
	return strings.Join(head[:min(depth, len(head))], " ")
}

// lastWord is the "lint" of "npm run lint".
func lastWord(command string) string { return command[strings.LastIndexByte(command, ' ')+1:] }

// startsWith compares whole words: "pip3 install" does not start with "pip".
func startsWith(command, head string) bool { return strings.HasPrefix(command+" ", head+" ") }

// spells reports whether the words hold those of a command, in a row.
func spells(said []string, command string) bool {
	return strings.Contains(" "+strings.Join(said, " ")+" ", " "+command+" ")
}

func optionsOf(c shell.Command, command string) (options []string) {
	for _, arg := range c.Args[1:] {
		name, _, _ := strings.Cut(arg, "=")
		if len(name) == len("-f") && name[0] == '-' && words.Among(c.Program(), "git gh npm") {
			name = check.LongOption(command, name)
		}
		if len(name) < 40 && isOption(name) && !strings.ContainsAny(name, " \n") {
			options = append(options, name)
		}
	}
	return options
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }

// longOptions keeps the options that a person may name by a plain word.
func longOptions(command []string) []string {
	return slices.DeleteFunc(slices.Clone(command), func(word string) bool { return len(word) < 4 || word[:2] != "--" })
}

// commonest lists the keys from the highest count down.
func commonest(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b))
	})
}
