package workflow

import (
	"path"
	"slices"
	"strings"
	"unique"

	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// act is one thing that the agent did. Both strings repeat endlessly in a history, so they are interned.
type act struct {
	name unique.Handle[string] // what kind of step it is, such as "git push"
	args unique.Handle[string] // the command's words, joined by separator
}

const (
	separator = "\x00"
	maxArgs   = 16

	editName    = "edit"
	editPrefix  = "edit "
	skillPrefix = "skill "
	graphQL     = " graphql "
	newSuffix   = " (new)"
	listSuffix  = " (list)"
)

func newAct(name string, args []string) act {
	return act{unique.Make(name), unique.Make(strings.Join(args, separator))}
}

func (a act) words() []string { return strings.Split(a.args.Value(), separator) }

// kindsOf returns the names of the acts.
func kindsOf(acts []act) map[string]bool {
	kinds := map[string]bool{}
	for _, a := range acts {
		kinds[a.name.Value()] = true
	}
	return kinds
}

// actsOf returns what a move contributes to a procedure: neither the looking around nor what went wrong.
func actsOf(move trace.Move) []act {
	switch {
	case move.Stopped():
		return nil
	case move.Does(record.ActionEdit):
		acts := []act{newAct(editName, nil)}
		for _, file := range move.Call.Paths {
			if trace.Plain(file) {
				acts = append(acts, newAct(editPrefix+file, nil))
			}
		}
		return acts
	case move.Does(record.ActionSkill) && trace.Plain(move.Text):
		return []act{newAct(skillPrefix+move.Text, nil)}
	}
	var acts []act
	for _, c := range move.Commands {
		if len(c.Args) > 2 && words.Among(c.Args[1], "git gh") { // behind a filter of their output
			c.Args = c.Args[1:]
		}
		if trace.AnyAmong(c.Args, "--continue --abort") || c.Looks() || browses(c) || improvised(c) ||
			!trace.Plain(c.Args[0]) {
			continue
		}
		// A check that fails has done its job.
		if a := commandAct(c); move.Outcome() != record.OutcomeFailed || verifies(a.name.Value()) {
			acts = append(acts, a)
		}
	}
	return acts
}

// browses reports whether a command looks around on the forge. Reading a failure's log or a review is work.
func browses(c shell.Command) bool {
	head := c.Head()
	return words.Among(c.Program(), "gh glab") && words.Among(head[len(head)-1], "view list diff status") &&
		!trace.AnyAmong(c.Args, "--log --log-failed --comments")
}

// verifies reports whether a step only finds out whether something works.
func verifies(name string) bool {
	return nameHolds(name, "test tests pytest vitest jest check checks watch verify smoke health curl status lint")
}

// nameHolds reports whether a part of a step's name, such as "deploy" in "npm run deploy:web", is in the list.
func nameHolds(name, list string) bool {
	return trace.AnyAmong(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" :/_-.", r) }), list)
}

// improvised reports whether the command runs a script that was written on the spot, or filters another's output.
func improvised(c shell.Command) bool {
	interpreter := strings.Contains(c.Job(), "python") || trace.AnyAmong(c.Head(), "node bun ruby perl")
	return interpreter && (c.Piped || c.Input != "" || trace.AnyAmong(c.Args, "-c -e"))
}

func commandAct(c shell.Command) act {
	if len(c.Args) > 2 && c.Program() == "git" && c.Args[1] == "-C" {
		c.Args = slices.Concat(c.Args[:1], c.Args[3:])
	}
	head, args := c.Head(), slices.Clone(c.Args[:min(len(c.Args), maxArgs)])
	args = append(args[:1], slices.DeleteFunc(args[1:], trace.SkipsGuard)...)
	args = withoutDisplay(args)
	for i := len(args) - 1; i > 0; i-- {
		args[i] = generalise(args[i], args[i-1], head)
	}
	name := strings.Join(head, " ")
	return newAct(name+variant(name, c), args)
}

// withoutDisplay drops the options that only shape what git and gh print, differently each time.
func withoutDisplay(args []string) []string {
	if args[0] == "git" {
		return slices.DeleteFunc(args, func(arg string) bool { return arg == "-q" || arg == "--quiet" })
	}
	for i := len(args) - 2; i > 0 && args[0] == "gh"; i-- {
		if words.Among(args[i], "--json --jq -q --limit --interval --repo -R") {
			args = slices.Delete(args, i, min(i+2, len(args)))
		}
	}
	return args
}

// variant tells apart the uses of one command that are different steps.
func variant(name string, c shell.Command) string {
	has := func(flags string) bool { return trace.AnyAmong(c.Args, flags) }
	switch {
	case name == "git branch" && has("-d -D --delete"), name == "git push" && has("-d --delete"):
		return " (delete)"
	case name == "git push" && has("--tags"):
		return " (tags)"
	case (name == "git checkout" || name == "git switch") && has("-b -B -c -C"):
		return newSuffix
	case name == "git checkout" && has("-- --ours --theirs"):
		return " (restore)"
	case name == "git branch" && !has("-m -M -f -u"), name == "git for-each-ref", name == "git worktree list",
		name == "git stash list":
		return listSuffix
	case strings.HasSuffix(name, " api") && len(c.Operands()) > 1:
		return apiSubject(c, has("-X --method -f -F --field --raw-field"))
	case !strings.Contains(name, " ") && len(c.Operands()) > 0 && isScript(path.Base(c.Operands()[0])):
		// "manage.py migrate" and "manage.py check" are two steps.
		script := shell.Command{Args: slices.Concat([]string{path.Base(c.Operands()[0])}, c.Operands()[1:])}
		return " " + script.Job()
	default:
		return ""
	}
}

// apiSubject names what a call to a web API is about: the end of its path, or the field of its GraphQL query.
func apiSubject(c shell.Command, sends bool) string {
	if !slices.Contains(c.Args, "graphql") {
		at := slices.IndexFunc(c.Args[1:], func(arg string) bool { return strings.Contains(arg, "/") })
		endpoint, _, _ := strings.Cut(c.Args[at+1], "?")
		if sends {
			return " " + numbered(path.Base(endpoint)) + " (send)"
		}
		return " " + numbered(path.Base(endpoint))
	}
	for before := range strings.SplitSeq(strings.Join(c.Args, " "), "(") {
		field := before[strings.LastIndexAny(before, "{ \n\t=")+1:]
		if strings.Contains(before, "{") && isName(field) && !words.Among(field, "repository pullRequest node") {
			return graphQL + field
		}
	}
	return ""
}

func isScript(word string) bool {
	return trace.Plain(word) && words.Among(word[strings.LastIndexByte(word, '.')+1:], "sh py js mjs ts rb") &&
		!strings.Contains(word, "test")
}

// caution says why a step needs care, if it does.
func caution(c shell.Command) string {
	name, forced := c.Job(), trace.Forces(c)
	switch {
	case name == "git branch" && forced:
		return "It deletes unmerged work too, so first check that the branch was merged; " +
			"a squash merge shows only in its pull request."
	case name == "git push" && forced:
		return "It rewrites the remote branch, so first check that nobody else has pushed to it."
	case name == "git push" && slices.Contains(c.Args, "--delete"):
		return "It deletes the branch for everyone."
	case name == "git clean", name == "git restore", name == "git stash drop", c.Program() == "git" && forced:
		return "It can discard work that is not committed, so look at `git status` first."
	case c.Program() == "rm":
		return "It deletes files for good, so check the path first."
	case ships(name):
		return "It is hard to take back, so go ahead only when it was asked for."
	case forced:
		return "It overrides a safety check, so make sure that it is needed."
	default:
		return ""
	}
}

// ships reports whether a step merges, deploys or publishes.
func ships(name string) bool {
	return name == "gh pr merge" || name == "terraform apply" ||
		!verifies(name) && nameHolds(strings.ToLower(name), "publish deploy destroy release upload rollout")
}
