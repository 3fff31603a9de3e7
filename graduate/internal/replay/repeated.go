package replay

import (
	"slices"
	"strings"
)

// repeated is all the times that a person stated one rule. Where no one wording
// gives a check, what the wordings and the calls around them share may.
type repeated struct {
	*survey
	title      string
	worded     bool // the title is a rule, not just the best quote
	foreign    bool // the title and the quotes are glosses
	statements []statement
}

type statement struct {
	quote string
	*setting
}

// mostly reports whether something holds for half of the statements, and for more than one.
func (r repeated) mostly(holds func(statement) bool) bool {
	count := 0
	for _, s := range r.statements {
		if holds(s) {
			count++
		}
	}
	return r.isMost(count)
}

func (r repeated) isMost(count int) bool {
	return count >= enoughSessions && 2*count >= len(r.statements)
}

// shared returns the keys that mostly come up, the commonest first.
func (r repeated) shared(keys func(statement) []string) []string {
	counts := map[string]int{}
	for _, s := range r.statements {
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys(s)))) {
			counts[key]++
		}
	}
	return slices.DeleteFunc(commonest(counts), func(key string) bool { return !r.isMost(counts[key]) })
}

// names returns the commands as commandOf spells them.
func (found suspects) names() []string {
	names := make([]string, len(found.commands))
	for i, c := range found.commands {
		names[i] = commandOf(c)
	}
	return names
}

// has reports whether a command ran, with the option if one is given.
func (found suspects) has(command, option string) bool {
	return slices.ContainsFunc(found.commands, func(c []string) bool {
		return (option == "" || slices.Contains(c, option)) && startsWith(commandOf(c), command)
	})
}

// latinWords finds the names of programs and options, also in a script that puts no space around them.
func latinWords(text string) []string {
	found := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
	})
	for i := range found {
		found[i] = strings.Trim(found[i], "-")
	}
	return found
}
