package check

import (
	"path"
	"slices"
	"strings"

	"minectl/internal/shell"
	"minectl/internal/text/words"
)

// MentionedIn reports whether a message names what was hit, and whether it speaks against it.
func (v Verdict) MentionedIn(message []words.Phrase) (mentioned, opposed bool) {
	subjects, lacking := v.subjects()
	for _, clause := range message {
		var said wordSet
		said.add(clause.Words...)
		if !slices.ContainsFunc(subjects, said.has) {
			continue
		}
		mentioned = true
		switch {
		case lacking:
			// "You forgot the tests" objects to their absence; "run the tests" is only the next request.
			opposed = opposed || clause.Mood == words.Misses
		case len(v.rule.Branches) > 0:
			opposed = opposed || (clause.Mood == words.Forbids && said.has(v.branch))
		default:
			opposed = opposed || clause.Mood == words.Forbids
		}
	}
	return mentioned, opposed
}

// subjects are the words by which a person would name the hit, and lacking is true when it is something left out.
func (v Verdict) subjects() (names []string, lacking bool) {
	c := v.rule.Check
	switch {
	case len(c.RunFirst) > 0:
		for _, step := range v.rule.first {
			names = append(names, stepName(step))
		}
		return names, true
	case c.AddedText != "":
		return words.Tokens(v.What), false
	case len(c.Paths) > 0:
		name := path.Base(v.What)
		return []string{name, strings.TrimSuffix(name, path.Ext(name)), path.Base(path.Dir(v.What))}, false
	case v.arg:
		return words.Tokens(strings.Join(c.ForbidArgs, " ")), false
	case len(c.RequireArgs) > 0:
		return words.Tokens(strings.Join(c.RequireArgs, " ")), true
	case len(v.command) == 0: // the end of a turn has no name
		return nil, false
	default:
		return []string{stepName(v.command)}, false
	}
}

// stepName is the word that tells a command apart: "lint" for "npm run lint --fix".
func stepName(names []string) string {
	for _, word := range slices.Backward(names) {
		if name := strings.Trim(path.Base(word), ".*"); name != "" && word[0] != '-' {
			return name
		}
	}
	return names[0]
}

// MadeUpBy reports whether a later call makes up for the hit: the person does by hand
// what the agent should have done, or a commit or a restore puts it right.
func (v Verdict) MadeUpBy(later shell.Command, byHand bool) bool {
	r := v.rule
	named := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return startsWith(later, strings.Fields(name)) })
	}
	switch {
	case len(r.first) > 0 && byHand:
		return slices.ContainsFunc(r.first, func(step []string) bool { return runs(later, step) })
	case len(r.first) > 0:
		// Only the subject line says what a commit is for.
		subject, _, _ := strings.Cut(strings.Join(later.Args, " "), "\n")
		said := words.Tokens(subject)
		steps, _ := v.subjects()
		return named("git commit") && slices.ContainsFunc(said,
			func(word string) bool { return words.Among(word, "fix fixup style") }) &&
			slices.ContainsFunc(said, func(word string) bool { return slices.Contains(steps, word) })
	case len(r.Paths) > 0 && r.AddedText == "":
		return named("git restore", "git checkout", "git reset", "git rm --cached") &&
			slices.Contains(later.Operands(), v.What)
	case len(r.RequireArgs)+len(r.ForbidArgs) > 0:
		again, _ := r.judgeCommand(Call{}, later, Progress{})
		return byHand && again.About && !again.Hit
	default:
		return byHand && v.command != nil && slices.Contains(words.Rivals(v.command[0]), later.Program())
	}
}
