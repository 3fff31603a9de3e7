package refine

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"minectl/internal/shell"
	"minectl/internal/text/words"
)

// habits counts what the agents run and edit, so that a check names what really happens.
type habits struct {
	commands map[string]int
	options  map[string]map[string]int // by command
	files    map[string]int
}

func newHabits() habits {
	return habits{commands: map[string]int{}, options: map[string]map[string]int{}, files: map[string]int{}}
}

func (h habits) add(e entry) {
	for _, command := range e.ran {
		head := jobOf(command)
		if h.commands[head]++; h.options[head] == nil {
			h.options[head] = map[string]int{}
		}
		for _, option := range optionsOf(command) {
			h.options[head][option]++
		}
	}
	for _, file := range e.edited {
		if filepath.IsLocal(file) {
			h.files[file]++
		}
	}
}

// lines lists the commonest commands, each with its commonest options, and the files.
func (h habits) lines(most int) (commands, files []string) {
	for _, head := range commonest(h.commands, most) {
		line := append([]string{head}, commonest(h.options[head], 4)...)
		commands = append(commands, fmt.Sprintf("%d× %s", h.commands[head], strings.Join(line, " ")))
	}
	for _, file := range commonest(h.files, most/2) {
		files = append(files, fmt.Sprintf("%d× %s", h.files[file], file))
	}
	return commands, files
}

func commonest(counts map[string]int, most int) []string {
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	return keys[:min(len(keys), most)]
}

var script = pattern(`^[\w./-]+\.(?:py|sh|[cm]?[jt]s|rb|php|pl|R)$`)

// jobOf names a command's job, and the project's own script if it runs one, since that is then what it does.
func jobOf(command shell.Command) string {
	head, operands := command.Head(), command.Operands()
	runner := strings.TrimRight(filepath.Base(head[len(head)-1]), "0123456789.")
	if at := len(head) - 1; at < len(operands) && script().MatchString(operands[at]) && filepath.IsLocal(operands[at]) &&
		words.Among(runner, "python node bash sh zsh ruby php perl Rscript tsx bun run") {
		head = append(head, operands[at])
	}
	return strings.Join(head, " ")
}

var option = pattern(`^(?:--[a-z][a-z-]*|-[A-Za-z][A-Za-z-]{0,15})(?:=|$)`)

// optionsOf lists the options' names. Their values stay out of a request.
func optionsOf(command shell.Command) []string {
	var names []string
	for _, arg := range command.Args {
		name := strings.TrimSuffix(option().FindString(arg), "=")
		if name != "" && !slices.Contains(names, name) && !slices.Contains(command.Head(), name) {
			names = append(names, name)
		}
	}
	return names
}

// outline names each different command once, with the options that it first had.
func outline(commands []shell.Command) []string {
	var heads, lines []string
	for _, command := range commands {
		if head := jobOf(command); !slices.Contains(heads, head) {
			options := optionsOf(command)
			heads = append(heads, head)
			lines = append(lines, strings.Join(append([]string{head}, options[:min(len(options), 3)]...), " "))
		}
	}
	return lines
}
