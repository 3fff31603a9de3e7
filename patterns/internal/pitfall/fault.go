package pitfall

import (
	"path"
	"slices"
	"strings"

	"minectl/internal/shell"
	"minectl/patterns/internal/trace"
)

// fault is what was wrong with a command. Equal faults are one pitfall.
type fault struct {
	class class
	head  string // the command, such as "gh pr diff"
	word  string // the offending flag or field, where there is one
}

// blame finds the command that a symptom is about. An error that names nothing
// on the command line was printed by something else, such as a log being read.
func blame(s symptom, commands []shell.Command) (fault, shell.Command, bool) {
	// An error that opens with a program's name is that program's.
	speaker, _, _ := strings.Cut(s.line, ":")
	spoke := slices.DeleteFunc(slices.Clone(commands), func(c shell.Command) bool { return c.Program() != speaker })
	if len(spoke) > 0 && s.class == noFlag {
		commands = spoke
	}
	for _, c := range commands {
		if f, ok := faultOf(s, c); ok && allPlain(f.head) {
			return f, c, true
		}
	}
	return fault{}, shell.Command{}, false
}

func faultOf(s symptom, c shell.Command) (fault, bool) {
	head := c.Head()
	f := fault{class: s.class, head: strings.Join(head, " ")}
	switch s.class {
	case noProgram:
		f.head = c.Args[0]
		return f, c.Args[0] == path.Base(s.word)
	case noModule:
		f.head = c.Args[0]
		return f, strings.HasPrefix(c.Args[0], "python") || c.Args[0] == "pytest"
	case noSubcommand:
		at := slices.Index(head, s.word)
		f.head = strings.Join(head[:at+1], " ")
		return f, at > 0
	case noFlag:
		f.word = flagNamed(s.word, c)
		return f, trace.Plain(f.word)
	case noField:
		f.word = s.word
		return f, hasField(c, s.word) && trace.Plain(s.word)
	case extraOperand:
		return f, slices.Index(c.Operands(), s.word) >= len(head)
	case bareGlob:
		return f, slices.Contains(c.Args[1:], s.word)
	case noRepository:
		f.head = c.Args[0]
		return f, c.Args[0] == "gh"
	case refused:
		f.word = s.word
		return f, !c.Looks()
	}
	return f, false
}

// flagNamed returns the command's flag that an error names, with or without its dashes.
func flagNamed(name string, c shell.Command) string {
	name = strings.TrimLeft(name, "-")
	for _, flag := range flags(c) {
		if strings.TrimLeft(flag, "-") == name {
			return flag
		}
		if len(name) == 1 && flag[1] != '-' && strings.Contains(flag, name) { // one of several, as in -nP
			return "-" + name
		}
	}
	return ""
}

// flags returns a command's options without their values.
func flags(c shell.Command) []string {
	var names []string
	for _, arg := range c.Args[1:] {
		if name, _, _ := strings.Cut(arg, "="); trace.IsFlag(name) {
			names = append(names, name)
		}
	}
	return names
}

func hasField(c shell.Command, field string) bool {
	return slices.ContainsFunc(c.Args[1:], func(arg string) bool {
		return slices.Contains(strings.Split(arg, ","), field)
	})
}

func allPlain(text string) bool {
	return !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !trace.Plain(word) })
}

func (f fault) program() string {
	program, _, _ := strings.Cut(f.head, " ")
	return program
}

// sameJob reports whether a command does the job that the faulty one tried.
func (f fault) sameJob(c shell.Command) bool {
	return c.Args[0] == f.program() && c.Job() == f.head
}

// repeatedBy reports whether a command has this very fault, as far as its words can tell.
func (f fault) repeatedBy(c shell.Command) bool {
	switch f.class {
	case noProgram, noModule:
		return c.Args[0] == f.head
	case noSubcommand:
		return strings.HasPrefix(c.Job()+" ", f.head+" ")
	case noFlag:
		return f.sameJob(c) && flagNamed(f.word, c) != ""
	case noField:
		return f.sameJob(c) && hasField(c, f.word)
	default:
		return false
	}
}
