// Package shell finds the commands that a command line really runs.
package shell

import (
	"path"
	"slices"
	"strings"
)

// MaxLine is the size of the longest command line that is parsed.
const MaxLine = 256 << 10

// Command is one program with its arguments.
type Command struct {
	// Args starts with the program, and is never empty. Quotes are removed;
	// variables, globs and substitutions stand as they were written.
	Args []string
	// Env holds the NAME=value words set for this command alone.
	Env []string
	// Wrappers names what it was started through, such as sudo, env or bash, outermost first.
	Wrappers []string
	// Dir is where earlier cd commands on the line led; empty when there were none.
	Dir string
	// Writes lists the files that its output is redirected to.
	Writes []string
	// Input is the here-document or here-string that it reads.
	Input string
	// Piped is true when it reads the output of another command.
	Piped bool
}

// Commands returns the commands in the order they would run. It sees through
// lists, pipelines, substitutions, wrappers and "bash -c". Of a line with a
// syntax error it returns the statements before the error; of one past
// [MaxLine], or nested absurdly deep, nothing.
func Commands(line string) []Command {
	var w walker
	w.script(line, Command{})
	return w.found
}

// Program is the name of the program, without its folder.
func (c Command) Program() string { return path.Base(c.Args[0]) }

// String spells the program and its arguments so that they can be run again.
// Variables and globs are left for the shell to expand, so it is for showing, not for running untrusted text.
func (c Command) String() string {
	words := make([]string, len(c.Args))
	for i, arg := range c.Args {
		words[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\n'\"\\;&|<>()#?`") {
			words[i] = Quote(arg)
		}
	}
	return strings.Join(words, " ")
}

// Quote makes one literal word of any text.
func Quote(word string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+@"
	if word != "" && strings.Trim(word, safe) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// leadingOptions are the options with a value that a program takes before its subcommand.
func leadingOptions(program string) []string {
	switch program {
	case "git":
		return []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace"}
	case "gh":
		return []string{"-R", "--repo"}
	case "npm", "yarn", "bun":
		return []string{"--prefix", "--cwd", "-w", "--workspace", "--filter"}
	case "pnpm":
		return []string{"-C", "--dir", "-F", "--filter"}
	case "go", "make", "mise", "cargo":
		return []string{"-C", "--cd", "-f", "--file", "--config"}
	case "uv", "poetry":
		return []string{"--directory", "--project", "-C"}
	case "docker", "podman":
		return []string{"-H", "--host", "--context", "-f", "--file", "-p", "--project-name", "--env-file", "--profile"}
	case "kubectl", "helm":
		return []string{"-n", "--namespace", "--context", "--kubeconfig"}
	default:
		return nil
	}
}

// Operands returns the arguments that are not options, subcommands first:
// "commit" for "git -C dir commit -a". The value of an option that the program is not known to take is among them.
func (c Command) Operands() []string {
	valued := leadingOptions(c.Program())
	var operands []string
	for i := 1; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case arg == "--":
			return append(operands, c.Args[i+1:]...)
		case slices.Contains(valued, arg) && (len(operands) == 0 || operands[0] == "compose"):
			i++
		case len(arg) > 1 && arg[0] == '-':
		case len(operands) == 0 && c.Program() == "cargo" && strings.HasPrefix(arg, "+"): // a toolchain
		default:
			operands = append(operands, arg)
		}
	}
	return operands
}
