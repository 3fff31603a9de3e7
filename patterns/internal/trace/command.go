package trace

import (
	"slices"
	"strings"

	"minectl/internal/shell"
	"minectl/internal/text/words"
)

// IsFlag reports whether an argument is an option.
func IsFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && arg != "--"
}

// AnyAmong reports whether one of the arguments is in a list separated by spaces.
func AnyAmong(args []string, list string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return words.Among(arg, list) })
}

// SkipsGuard reports whether an argument switches a safeguard off.
func SkipsGuard(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return words.Among(name, "--no-verify --no-gpg-sign --insecure --no-check-certificate --break-system-packages --admin "+
		"--ignore-scripts --ignore-engines --legacy-peer-deps --no-sandbox --no-hooks --yolo --trusted-host "+
		"--passWithNoTests --allow-dirty --allow-unrelated-histories --exit-zero core.hooksPath commit.gpgsign") ||
		strings.HasPrefix(name, "--skip") || strings.HasPrefix(name, "--dangerously")
}

// Forces reports whether a command overrides the refusal of the program that it runs.
func Forces(c shell.Command) bool {
	short := words.Among(c.Program(), "git rm mv cp ln npm docker")
	return slices.ContainsFunc(c.Args[1:], func(arg string) bool {
		return strings.HasPrefix(arg, "--force") || arg == "--hard" || short && words.Among(arg, "-f -D -rf -fr -fd -fdx -Af")
	})
}

// Plain reports whether a word of a command can stand in an instruction: it is short, means
// nothing to a shell or to Markdown, and names no place on one machine.
func Plain(word string) bool {
	const (
		maxLength = 48
		allowed   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+=@"
	)
	return word != "" && len(word) <= maxLength && strings.Trim(word, allowed) == "" &&
		word[0] != '/' && !strings.Contains(word, "=/") && !strings.Contains(word, "://") &&
		!strings.Contains(word, "REDACTED")
}
