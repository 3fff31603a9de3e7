package shell

import (
	"slices"
	"strings"

	"minectl/internal/text/words"
)

// Head returns the words that say which job a command does: the program and its
// subcommands, such as "gh pr view" or "uv run pytest". They are a subsequence of its arguments.
func (c Command) Head() []string {
	head := []string{c.Args[0]}
	if strings.HasPrefix(c.Program(), "python") && len(c.Args) > 2 && c.Args[1] == "-m" {
		return append(head, "-m", c.Args[2])
	}
	operands := c.Operands()
	if len(operands) == 0 {
		return head
	}
	for _, word := range operands[:min(subcommandDepth(c.Program(), operands[0]), len(operands))] {
		if !isSubcommand(word) {
			break
		}
		head = append(head, word)
	}
	return head
}

// Job is the [Command.Head] in one string.
func (c Command) Job() string { return strings.Join(c.Head(), " ") }

// subcommandDepth is how many operands of a program are subcommands.
func subcommandDepth(program, first string) int {
	switch {
	case words.Among(program, viewers), words.Among(program, fileTools),
		words.Among(program, "pytest curl node bash sh zsh gofmt eslint prettier tsc"), strings.HasPrefix(program, "python"):
		return 0
	case program == "git" && words.Among(first, "worktree stash remote submodule"):
		return 2
	case program == "git", first == "api":
		return 1
	case words.Among(program, "gh glab aws gcloud az"), words.Among(first, "run exec x dlx compose mod pip tool rollout db"):
		return 2
	default:
		return 1
	}
}

func isSubcommand(word string) bool {
	const maxLength = 30
	if word == "" || len(word) > maxLength || word[0] < 'a' || word[0] > 'z' || words.Among(word, "patch minor major") {
		return false
	}
	return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789:_-") == ""
}

const (
	viewers = "cat head tail less more ls tree find fd grep egrep rg ag ugrep sed awk cut tr sort uniq wc nl jq yq " +
		"diff cmp comm stat file du df od xxd hexdump strings column basename dirname realpath readlink which type command " +
		"whoami date pwd printenv env ps pgrep lsof uname echo printf test [ [[ true false : sleep read seq tee base64 " +
		"cd pushd popd export set unset source . exit return wait break continue local trap mktemp xargs"
	fileTools = "rm mv cp mkdir rmdir touch chmod ln kill pkill open tar unzip"
)

// Looks reports whether a command only looks at the machine, or is glue between other commands.
func (c Command) Looks() bool {
	if words.Among(c.Program(), viewers) || slices.Contains(c.Args, "--help") || slices.Contains(c.Args, "--version") {
		return true
	}
	head := c.Head()
	if len(head) < 2 {
		return false
	}
	switch c.Program() {
	case "git":
		return words.Among(head[1], "status diff log show blame grep rev-parse rev-list ls-files ls-tree ls-remote cat-file "+
			"merge-base describe reflog remote config check-ignore symbolic-ref shortlog show-ref") ||
			slices.Contains(c.Args, "--show-current")
	case "gh":
		return head[1] == "auth" || head[len(head)-1] == "view" && head[1] == "repo"
	default:
		return false
	}
}
