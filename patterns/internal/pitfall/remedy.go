package pitfall

import (
	"path"
	"slices"
	"strings"

	"minectl/internal/shell"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// remedy is how a command that worked differs from the one that failed.
type remedy struct {
	drop string // words that went
	add  string // words that came
	swap bool   // add is another program, not an option
}

// attempt is a command that worked, soon after a failure.
type attempt struct {
	shell.Command
	line     string // as it was written, quotes included
	standsIn bool   // it is a new filter, fed by the same command as the one that failed
	edited   bool   // files changed since the failure, which may be why it works now
}

// remedyIn reports how the attempt cures the fault of the failed command, if it does.
func remedyIn(next attempt, f fault, failed shell.Command) (remedy, bool) {
	if f.repeatedBy(next.Command) || bypasses(failed, next.Command) {
		return remedy{}, false
	}
	r, ok := difference(next, f, failed)
	return r, ok && allPlain(r.drop+" "+r.add)
}

func difference(next attempt, f fault, failed shell.Command) (remedy, bool) {
	switch f.class {
	case noProgram, noModule, noSubcommand:
		return otherLauncher(strings.Fields(f.head), failed, next.Command)
	case noFlag:
		if next.standsIn && len(next.Operands()) == 0 {
			return remedy{drop: f.word, add: strings.Join(next.Args, " "), swap: true}, true
		}
		return remedy{drop: f.word, add: newFlag(failed, next.Command)}, f.sameJob(next.Command)
	case noField:
		return remedy{drop: f.word}, f.sameJob(next.Command)
	case extraOperand:
		return remedy{}, f.sameJob(next.Command) && len(next.Operands()) == len(strings.Fields(f.head))
	case bareGlob:
		return remedy{}, f.sameJob(next.Command) && quotesGlob(next)
	case noRepository:
		return remedy{}, next.Job() == "gh repo view" || strings.HasPrefix(next.Job(), "git remote")
	case refused:
		dropped, added := without(flags(failed), flags(next.Command)), without(flags(next.Command), flags(failed))
		r := remedy{drop: strings.Join(dropped, " "), add: strings.Join(added, " ")}
		return r, f.sameJob(next.Command) && !next.edited && len(dropped)+len(added) == 1
	}
	return remedy{}, false
}

// newFlag returns the first option that only the later command has: -E, when -oP became -oE.
func newFlag(failed, next shell.Command) string {
	for _, flag := range without(flags(next), flags(failed)) {
		if flag[1] == '-' || len(flag) > len("-abc") {
			return flag
		}
		for _, letter := range flag[1:] {
			if flagNamed(string(letter), failed) == "" {
				return "-" + string(letter)
			}
		}
	}
	return ""
}

// maxLauncher is the most words that start a program, as in "mise exec tool -- tool".
const maxLauncher = 5

// otherLauncher finds the same work started another way: "uv run python" or
// "python3" for "python", "pnpm" for "npm", or a command without the wrapper that broke it.
func otherLauncher(head []string, failed, next shell.Command) (remedy, bool) {
	if next.Looks() && !failed.Looks() {
		return remedy{}, false // "which python" names the program too
	}
	drop, name := strings.Join(head, " "), head[len(head)-1]
	// Backwards, since a launcher may name the package before the program.
	for i, arg := range slices.Backward(next.Args[:min(len(next.Args), maxLauncher)]) {
		if strings.TrimRight(path.Base(arg), "0123456789.") == strings.TrimRight(name, "0123456789.") {
			installs := trace.AnyAmong(next.Args[:i], "install add i use get")
			return remedy{drop: drop, add: strings.Join(next.Args[:i+1], " ")}, !installs
		}
	}
	// Otherwise the arguments must show that it is the same work.
	for from := len(head); from <= len(head)+1 && from < len(failed.Args); from++ {
		for to := 0; to <= min(maxLauncher, len(next.Args)-1); to++ {
			if sameStart(failed.Args[from:], next.Args[to:]) {
				return remedy{drop: strings.Join(failed.Args[:from], " "), add: strings.Join(next.Args[:to], " ")}, true
			}
		}
	}
	renamed := len(head) > 1 && len(head) == len(failed.Args) && len(next.Args) == len(head) && next.Args[0] == head[0]
	if last := next.Args[len(next.Args)-1]; renamed && (strings.Contains(last, name) || strings.Contains(name, last)) {
		return remedy{drop: drop, add: strings.Join(next.Args, " ")}, true
	}
	return remedy{}, false
}

// sameStart reports whether two lists of arguments open with the same two words, or are the same one word.
func sameStart(a, b []string) bool {
	if len(a) == 1 {
		return slices.Equal(a, b) && !trace.IsFlag(a[0])
	}
	return len(b) > 1 && slices.Equal(a[:2], b[:2])
}

func quotesGlob(next attempt) bool {
	return slices.ContainsFunc(next.Args[1:], func(arg string) bool {
		value := arg
		if trace.IsFlag(arg) {
			_, value, _ = strings.Cut(arg, "=")
		}
		return strings.ContainsAny(value, "?*") && !strings.Contains(value, " ") &&
			(strings.Contains(next.line, "'"+value+"'") || strings.Contains(next.line, `"`+value+`"`))
	})
}

// bypasses reports whether the second command got through by switching off what stopped the first.
func bypasses(failed, next shell.Command) bool {
	added := without(next.Args, failed.Args)
	return slices.ContainsFunc(added, trace.SkipsGuard) ||
		trace.Forces(next) && !trace.Forces(failed) ||
		slices.Contains(next.Wrappers, "sudo") && !slices.Contains(failed.Wrappers, "sudo") ||
		slices.ContainsFunc(without(next.Env, failed.Env), switchesOff) ||
		// The one-letter spellings mean something else to other programs.
		next.Program() == "git" && slices.Contains(added, "-n") ||
		next.Program() == "curl" && slices.Contains(added, "-k")
}

func switchesOff(assignment string) bool {
	name, _, _ := strings.Cut(assignment, "=")
	return words.Among(name, "HUSKY LEFTHOOK HK NODE_TLS_REJECT_UNAUTHORIZED") ||
		strings.Contains(name, "SKIP") || strings.Contains(name, "NO_VERIFY")
}

func without(words, others []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
}
