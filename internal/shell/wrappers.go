package shell

import (
	"slices"
	"strings"

	"minectl/internal/text/words"
)

// wrapper describes a program whose job is to start another.
type wrapper struct {
	valued   string // its options that take a value
	asks     string // options with which it only reports, and starts nothing
	operands int    // its own operands, before the command
}

func wrapperNamed(program string) (wrapper, bool) {
	switch program {
	case "sudo", "doas":
		return wrapper{valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir", asks: "-l --list"}, true
	case "env":
		return wrapper{valued: "-u -C -P --unset --chdir"}, true
	case "command":
		return wrapper{asks: "-v -V"}, true
	case "exec":
		return wrapper{valued: "-a"}, true
	case "nice", "ionice":
		return wrapper{valued: "-n -c --adjustment"}, true
	case "time":
		return wrapper{valued: "-f -o --format --output"}, true
	case "timeout", "gtimeout":
		return wrapper{valued: "-s -k --signal --kill-after", operands: 1}, true
	case "stdbuf":
		return wrapper{valued: "-i -o -e"}, true
	case "xargs":
		return wrapper{valued: "-I -n -P -L -d -E -s -a -J --max-args --max-procs"}, true
	case "watch":
		return wrapper{valued: "-n --interval"}, true
	case "builtin", "nohup", "setsid", "noglob", "caffeinate":
		return wrapper{}, true
	default:
		return wrapper{}, false
	}
}

func unwrap(c Command) Command {
	c.Env, c.Wrappers = slices.Clip(c.Env), slices.Clip(c.Wrappers)
	for {
		outer, ok := wrapperNamed(c.Program())
		if !ok {
			return c
		}
		env, inner := outer.split(c.Args[1:])
		if len(inner) == 0 {
			return c
		}
		c.Wrappers = append(c.Wrappers, c.Program())
		c.Env = append(c.Env, env...)
		c.Args = inner
	}
}

// split separates the wrapper's own arguments from the command that it starts.
func (w wrapper) split(args []string) (env, inner []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case words.Among(arg, w.asks):
			return nil, nil
		case words.Among(arg, w.valued):
			i++
		case strings.HasPrefix(arg, "-"):
		case strings.IndexByte(arg, '=') > 0:
			env = append(env, arg)
		case w.operands > 0:
			w.operands--
		default:
			return env, args[i:]
		}
	}
	return nil, nil
}

// inlineScript returns the text that a shell, or eval, is given to run.
func inlineScript(c Command) (string, bool) {
	switch c.Program() {
	case "eval":
		return strings.Join(c.Args[1:], " "), len(c.Args) > 1
	case "sh", "bash", "zsh", "dash", "ksh":
	default:
		return "", false
	}
	inline := false
	for i := 1; i < len(c.Args); i++ {
		arg := c.Args[i]
		switch {
		case strings.HasPrefix(arg, "--"):
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
			if strings.Contains(arg, "n") { // only checks the syntax
				return "", false
			}
			inline = inline || strings.Contains(arg, "c")
			if strings.HasSuffix(arg, "o") {
				i++
			}
		default:
			return arg, inline
		}
	}
	return c.Input, c.Input != ""
}

// findActions returns the commands after find's -exec options.
func findActions(args []string) (actions [][]string) {
	for i := 0; i < len(args); i++ {
		if args[i] != "-exec" && args[i] != "-execdir" {
			continue
		}
		start := i + 1
		for i < len(args) && args[i] != ";" && args[i] != "+" {
			i++
		}
		if i > start {
			actions = append(actions, args[start:i])
		}
	}
	return actions
}
