package check

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

// sameCommands holds, a line each, the ways to write one command. The first is the usual one.
const sameCommands = `pip, pip3, pip3.*, python* -m pip
npm install, npm i, npm add
npm uninstall, npm remove, npm rm, npm un
npm test, npm t, npm run test
pnpm install, pnpm i
bun install, bun i
docker compose, docker-compose
pytest, python* -m pytest
git checkout -b, git switch -c, git checkout -B, git switch -C
gh pr create, gh pr new
gh issue create, gh issue new`

// sameOptions holds, for a command, an option and its other spellings. They differ
// by command: "git push -n" is a dry run.
const sameOptions = `git commit: --no-verify -n
git commit: --signoff -s
git commit: --all -a
git push: --force -f +*
git push: --set-upstream -u
git add: --all -A
git add: --force -f
git branch: --delete -d
git clean: --force -f
gh pr create: --draft -d
gh pr create: --base -B
gh pr merge: --squash -s
gh pr merge: --delete-branch -d
npm install: --global -g
npm install: --save-dev -D
npm install: --save-exact -E`

// WithSpellings adds the other ways to write what a check names. They are listed in the
// check, not known to the matcher, so that a file means the same to every version of minehook.
func WithSpellings(c record.Check) record.Check {
	plain := len(c.RequireArgs)+len(c.RunFirst)+len(c.Paths) == 0
	forbidden, shared := optionSpellings(c.Commands, c.ForbidArgs)
	c.RequireArgs, _ = optionSpellings(c.Commands, c.RequireArgs)
	if len(c.RequireArgs) > 0 && (slices.Contains(c.Commands, "git merge") || slices.Contains(c.Commands, "git rebase")) {
		c.RequireArgs = appendNew(c.RequireArgs, "--continue", "--abort") // these take no other option
	}
	if !shared && plain && !slices.ContainsFunc(c.ForbidArgs,
		func(arg string) bool { return !strings.HasPrefix(arg, "-") }) {
		// The commands spell an option differently, so each is listed with its own.
		var each []string
		for _, command := range c.Commands {
			for _, option := range c.ForbidArgs {
				each = append(each, command+" "+option)
			}
		}
		c.Commands, forbidden = each, nil
	}
	c.ForbidArgs = forbidden
	var all []string
	for _, command := range c.Commands {
		for _, spelled := range optionsRespelled(command) {
			all = appendNew(all, commandSpellings(spelled)...)
		}
	}
	c.Commands = all
	return c
}

func commandSpellings(command string) []string {
	found := []string{command}
	for line := range strings.SplitSeq(sameCommands, "\n") {
		group := strings.Split(line, ", ")
		for _, start := range group {
			if rest, ok := strings.CutPrefix(command+" ", start+" "); ok {
				for _, other := range group {
					found = appendNew(found, strings.TrimSpace(other+" "+rest))
				}
			}
		}
	}
	return found
}

// optionsRespelled respells the option at the end of a command such as "git add -A".
func optionsRespelled(command string) []string {
	found := []string{command}
	if at := strings.LastIndex(command, " -"); at > 0 {
		for _, option := range spellingsOf(command[:at], command[at+1:]) {
			if option[0] == '-' {
				found = appendNew(found, command[:at]+" "+option)
			} else {
				// An operand has no fixed place: a refspec follows the remote.
				found = appendNew(found, command[:at]+" * "+option)
			}
		}
	}
	return found
}

// optionSpellings adds the spellings that hold for all the commands, and reports whether there are no others.
func optionSpellings(commands, options []string) (all []string, shared bool) {
	all, shared = slices.Clone(options), true
	for _, option := range options {
		for _, command := range commands {
			for _, other := range spellingsOf(command, option) {
				if slices.ContainsFunc(commands, func(c string) bool { return !slices.Contains(spellingsOf(c, option), other) }) {
					shared = shared && slices.Contains(options, other)
				} else {
					all = appendNew(all, other)
				}
			}
		}
	}
	return all, shared
}

func spellingsOf(command, option string) []string {
	for line := range strings.SplitSeq(sameOptions, "\n") {
		usual, group, _ := strings.Cut(line, ": ")
		if words.Among(option, group) && slices.Contains(commandSpellings(usual), command) {
			return strings.Fields(group)
		}
	}
	return []string{option}
}

// LongOption returns the usual spelling of a command's option, such as "--force" for the "-f" of "git push".
func LongOption(command, option string) string { return spellingsOf(command, option)[0] }

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
