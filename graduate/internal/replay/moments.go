package replay

import (
	"path"
	"slices"
	"strings"

	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/text/words"
)

// occasion is a command at which work leaves the agent's hands, or a new piece begins, with the words that name it.
type occasion struct {
	command, names string
	// with holds words of which one must come too, where the name alone also stands for a thing to work on.
	with string
	// repair is the command, and perhaps its option, with which the agent mends what it did there.
	repair string
}

func (o occasion) isNamedIn(text string) bool {
	said := occasionWords(text)
	return says(said, o.names) && (o.with == "" || says(said, o.with))
}

var abbreviations = strings.NewReplacer("pull request", "pr", "merge request", "mr", "type check", "typecheck")

func occasionWords(text string) []string {
	return latinWords(abbreviations.Replace(strings.ToLower(text)))
}

// occasions lists the rarer first, since "commit and open a PR" is about the last.
func occasions() []occasion {
	return []occasion{
		{"gh release create", "release", "", "gh release edit"},
		{"gh issue create", "issue ticket", "file filing filed create creating open new raise log", "gh issue edit"},
		{"glab mr create", "mr", "", ""},
		{"gh pr merge", "merge merging merged", "", ""},
		{"gh pr comment", "comment reply replies", "post leave reply replies", ""},
		{"gh pr create", "pr", "", "gh pr edit"},
		{"git checkout -b", "branch", "new fresh create creating separate own off name naming", ""},
		{"git push", "push", "", ""},
		{"git commit", "commit", "", "git commit --amend"},
		{"git commit", "git gitignore", "out", "git rm --cached"},
	}
}

// chores are words that ask for the occasion itself, and so leave nothing to remind the agent of.
const chores = "release issue ticket mr merge pr pull request branch push commit create open file make new " +
	"change work submit raise go ahead let lets please just now all everything ok yes add main master directly " +
	"git github gitlab remote origin upstream code latest abre abra abrir sube subir suba pode puedes manda öffne 帮我"

// moments finds the calls at which the person keeps having to say something that is not simply to make them.
// Those that the rule itself names are stated.
func (r repeated) moments() (stated, found []record.Check) {
	unsaid := words.Stems(chores)
	point := func(text string) []string {
		return slices.DeleteFunc(words.Stems(text), func(stem string) bool {
			return len(stem) == 1 || slices.Contains(unsaid, stem)
		})
	}
	lasting := r.worded && !r.foreign && !words.IsErrand(r.title)
	repeatedPoint := r.shared(func(s statement) []string { return point(s.quote) })
	if len(repeatedPoint) == 0 && (!lasting || len(point(r.title)) == 0) || words.GrantsPermission(r.title) {
		return nil, nil
	}
	named := slices.DeleteFunc(occasions(), func(o occasion) bool { return !o.isNamedIn(r.title) })
	// "Commit the tests" only says what to hand on this time.
	if !r.worded && len(named) > 0 && startsWith(strings.ToLower(r.title), named[0].names+" the") &&
		words.IsErrand(r.title) && !containsAny(r.title, ",", " and ", " also", " too", " as well") {
		return nil, nil
	}
	// A pull request is commented on, or brought up to date, long after it is opened.
	later := says(latinWords(r.title), "update refresh") && says(latinWords(r.title), "description title body") ||
		slices.ContainsFunc(named, func(o occasion) bool { return o.command == "gh pr comment" })
	for _, o := range occasions() {
		// A rider such as "and update the changelog" may owe its moment to the rest of the turn.
		inTurns := r.mostly(func(s statement) bool {
			return o.isNamedIn(s.quote) || o.isNamedIn(s.brief) || o.wasMended(s)
		})
		c := record.Check{Action: record.CheckRemind, Commands: []string{o.command}, After: o.precedes(r.title)}
		switch {
		case later && o.command == "gh pr create":
		case o.isNamedIn(r.title) && r.worded, len(named) == 0 && r.mostly(o.wasMended):
			stated = append(stated, c)
		case inTurns && (o.isNamedIn(r.title) || len(named) == 0):
			found = append(found, c)
		}
	}
	if len(named) == 0 {
		sent, edited := r.fileMoments(lasting)
		stated, found = append(stated, sent...), append(found, edited...)
	}
	return stated, found
}

// wasMended needs no words: the agent answered the turn by mending what it had just done at the occasion.
func (o occasion) wasMended(s statement) bool {
	repair, option, _ := strings.Cut(o.repair, " --")
	if option != "" {
		option = "--" + option
	}
	return repair != "" && s.after.has(repair, option) && len(s.after.edits) == 0 &&
		(s.before.has(o.command, "") || says(occasionWords(s.quote), o.names))
}

// fileMoments finds the moment of a rule that names a file. If the agent had been editing the file, it is
// those edits. If the agent had to be sent to it, as to a changelog, it is when the work is handed on.
func (r repeated) fileMoments(lasting bool) (stated, found []record.Check) {
	named := func(text string, edits []check.Edit) (files []string) {
		said := latinWords(text)
		for _, edit := range edits {
			base := strings.ToLower(path.Base(edit.Path))
			const telling = 6 // letters
			stem := strings.TrimSuffix(base, path.Ext(base))
			if !path.IsAbs(edit.Path) && (strings.Contains(strings.ToLower(text), base) ||
				len(stem) >= telling && path.Ext(base) == ".md" && slices.Contains(said, stem)) {
				files = append(files, edit.Path)
			}
		}
		return files
	}
	if files := r.shared(func(s statement) []string { return named(s.text, s.before.edits) }); len(files) > 0 {
		found = append(found, record.Check{Action: record.CheckRemind, Paths: files[:1], After: true})
	}
	sent := r.shared(func(s statement) []string {
		files := named(s.quote, s.after.edits)
		if lasting { // such a rule may call the file by what it holds
			for _, edit := range s.after.edits {
				files = append(files, edit.Path)
			}
		}
		return slices.DeleteFunc(files, func(file string) bool {
			return path.IsAbs(file) || slices.ContainsFunc(s.before.edits, func(e check.Edit) bool { return e.Path == file })
		})
	})
	if len(sent) > 0 && says(latinWords(r.title), "update updat updating sync keep bump add") &&
		(!lasting || says(latinWords(r.title), "update sync") || len(named(r.title, []check.Edit{{Path: sent[0]}})) > 0) {
		stated = append(stated, record.Check{Action: record.CheckRemind, Commands: []string{"git commit"}})
		if edited := r.shared(func(s statement) []string { return kinds(s.before.edits) }); len(edited) > 0 {
			found = append(found, record.Check{Action: record.CheckRemind, EndOfTurn: true, Paths: edited})
		}
	}
	return stated, found
}

// precedes reports whether what a rule asks for comes after the occasion. What
// goes with a commit belongs in it, in whichever order people say the two.
func (o occasion) precedes(rule string) bool {
	said := occasionWords(rule)
	at := slices.IndexFunc(said, func(word string) bool { return says([]string{word}, o.names) })
	const reach = 4
	return says(said, "watch monitor") || at >= 0 && (says(said[max(at-reach, 0):at], "after once") ||
		o.command != "git commit" && at+2 < len(said) && words.Among(said[at+1], "and then") &&
			words.Among(said[at+2], "then run check wait"))
}
