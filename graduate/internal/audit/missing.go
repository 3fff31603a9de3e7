package audit

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"minectl/internal/record"
)

const (
	// absenceWords mark a sentence that knows its path is not there.
	absenceWords = "removed|deleted|no longer|legacy|deprecated|formerly|previously|renamed|replaced|replaces|moved|old|was|were|" +
		"retired|obsolete|gone|dropped|superseded|used to|there is no|no separate|not exist|doesnt exist|not yet|planned|future|todo|" +
		"if present|if it exists|if exists|when present|if missing|optional*|gitignore*|git ignore*|untracked|not committed|not tracked|" +
		"instead of|rather than|avoid|bad|wrong|changelog|recent changes|histor*|still contains|" +
		"not create|dont create|never create|not add|dont add|never add|not use|dont use|never use|reintroduc*|recreat*|resurrect*"
	// exampleWords mark one whose path stands for any, or is still to be made.
	exampleWords = "e g|eg|example*|such as|like|for instance|say|sample|pattern*|convention*|naming|template*|placeholder|" +
		"never|dont|not|no|will|creat*|new|add|adding|generat*|writ*|save*|output*|produc*|emit*|copy|place|put|go in|goes in|default*|if|your|user|users|runtime|cache*"
	placeholders  = "foo|bar|baz|my|your|example|sample|xxx|xx|x|yyyy|nnn|nnnn|name|path|some|something|filename|new|feature|module"
	builtFolders  = "node_modules|dist|build|out|target|bin|obj|coverage|tmp|temp|logs|vendor|generated|gen|.venv|venv|.git|.next"
	sourceFolders = "src|docs|doc|scripts|script|lib|cmd|internal|pkg|app|test|tests|tools"
)

func (a *auditor) checkReferences(ctx context.Context) {
	scripts := a.readScripts()
	for _, doc := range a.docs {
		for _, b := range doc.blocks {
			if b.isDated() {
				continue
			}
			references := doc.references(b)
			for _, ref := range references {
				a.checkPath(ctx, doc, b, ref, len(references) == 1)
			}
			a.checkScripts(doc, b, scripts)
		}
	}
}

// meanings lists the paths that a name in the document may stand for.
func (a *auditor) meanings(doc *document, name string) []string {
	switch {
	case strings.HasPrefix(name, "~/"):
		return []string{filepath.Join(a.Home, name[2:])}
	case a.Root == "" && path.IsAbs(name):
		return []string{name}
	case a.Root == "":
		return []string{path.Join(doc.dir(), name), path.Join(path.Dir(doc.path), name)}
	}
	name = strings.TrimLeft(name, "/")
	return slices.DeleteFunc([]string{path.Join(doc.dir(), name), path.Clean(name)}, func(n string) bool { return !filepath.IsLocal(n) })
}

func (a *auditor) exists(name string) bool {
	_, err := os.Stat(a.abs(name))
	return !os.IsNotExist(err)
}

func (a *auditor) checkPath(ctx context.Context, doc *document, b *block, ref reference, alone bool) {
	meanings := a.meanings(doc, ref.text)
	inHome := strings.HasPrefix(ref.text, "~")
	// A repo cannot answer for a home folder, nor a home folder for the repo that its instructions are used in.
	if len(meanings) == 0 || a.Root != "" && inHome || a.Root == "" && !inHome && ref.form != linked {
		return
	}
	if a.checkIgnored(ctx, doc, b, ref, meanings) || slices.ContainsFunc(meanings, a.exists) {
		return
	}
	if ref.form != linked && (a.foundElsewhere(ref.text) || ref.isDenied() || mentions(ref.sentence+" "+b.lead(), absenceWords)) {
		return
	}
	was, commit := a.formerly(ctx, doc, ref, meanings)
	if commit == "" && !a.surelyMeant(doc, b, ref) || slices.ContainsFunc(meanings, func(name string) bool { return a.madeLater(ctx, name) }) {
		return
	}
	found := issue{kind: Missing, doc: doc, line: ref.line, subject: meanings[len(meanings)-1], message: ref.text + " does not exist"}
	now := ""
	if commit != "" {
		found.message = fmt.Sprintf("%s no longer exists (gone since %s)", ref.text, commit)
		now = a.tree.successor(ctx, was, commit)
	}
	// Two source files of one name are often unrelated; two documents or scripts rarely are.
	movable := isOneOf(path.Ext(ref.text), ".md|.mdc|.txt|.sh") || commit == "" && isSource(ref.text)
	if same := a.tree.byName[path.Base(ref.text)]; now == "" && len(same) == 1 && movable && !isCommonName(ref.text) {
		now = same[0]
	}
	found.fix, found.edits = a.mend(doc, b, ref, now, alone)
	a.report(found)
}

// foundElsewhere allows for a name that is relative to some other folder, or written as an import is.
func (a *auditor) foundElsewhere(name string) bool {
	tail := strings.Trim(path.Clean("/"+strings.TrimPrefix(name, "@")), "/")
	stem := strings.TrimSuffix(tail, ".js")
	return slices.ContainsFunc([]string{tail, stem + ".ts", stem + ".tsx", stem + ".js", stem + ".py", stem + ".go", stem + ".rs", stem + ".md",
		tail + ".example", tail + ".template", tail + ".sample"}, func(spelling string) bool { return len(a.tree.ending(spelling)) > 0 })
}

// formerly finds the path in git's history.
func (a *auditor) formerly(ctx context.Context, doc *document, ref reference, meanings []string) (was, commit string) {
	// One word may be a route, a command, or a file that the program makes somewhere else.
	if !strings.Contains(strings.Trim(ref.text, "/"), "/") && ref.form > executed && (!isSource(ref.text) || isCommonName(ref.text) || doc.role == skill) {
		return "", ""
	}
	for _, name := range meanings {
		if commit := a.tree.deletion(ctx, name); commit != "" {
			return name, commit
		}
	}
	return "", ""
}

func isCommonName(name string) bool {
	base := strings.ToLower(path.Base(name))
	return isOneOf(strings.TrimSuffix(base, path.Ext(base)), "index|main|mod|lib|__init__|readme|agents|claude|gemini|memory|skill|page|route|layout|types|utils|config")
}

// surelyMeant decides for a path that git never knew.
func (a *auditor) surelyMeant(doc *document, b *block, ref reference) bool {
	parts := lettersOf(strings.ToLower(ref.text))
	if slices.ContainsFunc(parts, func(part string) bool { return isOneOf(part, placeholders) }) || strings.Contains(ref.text, "My") {
		return false
	}
	if ref.form == linked {
		return !mentions(ref.sentence, "e g|example*|such as|if present|if it exists|optional*")
	}
	if ref.form == listed || !isSource(ref.text) || mentions(ref.sentence+" "+b.lead(), exampleWords) {
		return false
	}
	top, _, nested := strings.Cut(path.Clean(ref.text), "/")
	switch {
	case top == "~":
		return true
	case doc.role == skill:
		// A skill is often written for any repo, so only its own folders count.
		return nested && a.exists(path.Join(doc.dir(), top))
	case doc.role == memory:
		return false
	case !nested:
		return ref.form == executed && strings.HasPrefix(ref.text, "./")
	default:
		return isOneOf(top, sourceFolders) || top != "" && a.tree.has(top)
	}
}

// madeLater reports whether a build, an install or a submodule brings the path.
func (a *auditor) madeLater(ctx context.Context, name string) bool {
	if a.Root == "" {
		return false
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, isEntry := slices.BinarySearch(a.tree.files, dir); isEntry || isOneOf(path.Base(dir), builtFolders) && !a.tree.has(dir) {
			return true
		}
	}
	return a.tree.ignores(ctx, name, false)
}

// mend corrects the path when its new place is known, and otherwise drops what speaks of nothing else.
func (a *auditor) mend(doc *document, b *block, ref reference, now string, alone bool) (string, []record.Edit) {
	line := doc.lines[ref.line]
	if now != "" && strings.Contains(line, ref.text) {
		switch {
		case ref.form == linked && !strings.Contains(line, "mdc:"+ref.text):
			now = relative(doc.name, now)
		case strings.HasPrefix(ref.text, "./"):
			now = "./" + now
		}
		if strings.HasSuffix(ref.text, "/") {
			now += "/"
		}
		return fmt.Sprintf("Correct %s to %s in %s", ref.text, now, doc.name),
			[]record.Edit{doc.replace(ref.line, ref.line+1, strings.ReplaceAll(line, ref.text, now))}
	}
	if now != "" {
		return fmt.Sprintf("Correct %s to %s in %s", ref.text, now, doc.name), nil
	}
	edits := doc.dropMention(b, ref.line, ref.sentence, alone)
	if edits == nil {
		return fmt.Sprintf("Correct or drop %s in %s", ref.text, doc.name), nil
	}
	return fmt.Sprintf("Drop the mention of %s from %s", ref.text, doc.name), edits
}

// dropMention removes the line of code, or the sentence if the dead name is all that it points to.
func (d *document) dropMention(b *block, line int, sentence string, alone bool) []record.Edit {
	switch {
	case b.kind == code:
		if b.last-b.first == 1 || strings.ContainsAny(d.lines[line], `\&|`) || strings.HasSuffix(strings.Fields(sentence)[0], "/") {
			return nil
		}
		return []record.Edit{d.replace(line, line+1, "")}
	case !alone || b.kind == heading:
		return nil
	case b.kind == row || b.kind == item && strings.HasPrefix(b.text, sentence) && strings.IndexAny(b.text, "`[") == 0:
		return d.drop(b)
	case len(spans(sentence)) > 1:
		return nil
	default:
		return d.dropSentence(b, sentence)
	}
}

// checkIgnored reports a shared file that sends the agent to a document which teammates do not get.
func (a *auditor) checkIgnored(ctx context.Context, doc *document, b *block, ref reference, meanings []string) bool {
	pointer := ref.form == linked || ref.form == named && mentions(ref.sentence, "see|read|refer to|follow|consult|documented in")
	if !pointer || path.Ext(ref.text) != ".md" || !a.tree.has(doc.name) || a.foundElsewhere(ref.text) || doc.role == skill {
		return false
	}
	if mentions(ref.sentence, "local*|personal|private|gitignore*|ignored|untracked|if|optional*|generat*|not committed|not tracked") || strings.Contains(ref.text, ".local") {
		return false
	}
	name := meanings[len(meanings)-1]
	if ref.form == linked {
		name = meanings[0]
	}
	built := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return isOneOf(part, builtFolders) })
	if built || !a.tree.ignores(ctx, name, true) {
		return false
	}
	a.report(issue{
		kind: Ignored, doc: doc, line: ref.line, subject: name,
		message: ref.text + " is git-ignored, so a teammate's agent does not find it",
		fix:     fmt.Sprintf("Say in %s that %s is local, or commit it", doc.name, ref.text),
		edits:   doc.rewrite(b, ref.sentence, strings.TrimSuffix(ref.sentence, ".")+" (git-ignored: skip it if it is not there)."),
	})
	return true
}
