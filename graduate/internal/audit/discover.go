package audit

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"minectl/internal/agents"
	"minectl/internal/loading"
	"minectl/internal/record"
	"minectl/internal/repo"
	"minectl/internal/text/plain"
	"minectl/internal/text/textfile"
)

const (
	memoryIndex = agents.MemoryIndexFile
	skillFile   = "SKILL.md"
)

func (a *auditor) discover() {
	for _, agent := range agents.All() {
		for _, file := range a.disk.Loads(agent, a.Root) {
			role := always
			if file.OnDemand {
				role = scoped
			}
			if doc := a.add(file.Path, role, file.Scope); doc != nil {
				doc.loaders = append(doc.loaders, agent)
				doc.imported = doc.imported || file.Importer != ""
			}
		}
	}
	if a.Root == "" {
		a.discoverUser()
	} else {
		a.discoverProject()
	}
}

func (a *auditor) discoverProject() {
	for _, name := range a.tree.files {
		if loading.IsFolderFile(name) {
			a.add(filepath.Join(a.Root, name), scoped, record.ScopeProject)
		}
	}
	for _, agent := range agents.All() {
		for _, dir := range agents.SkillDirs(agent) {
			a.addAll(filepath.Join(a.Root, dir), "*/"+skillFile, skill, record.ScopeProject)
		}
	}
	a.addAll(a.Root, ".claude/{memories,memory,agent-memory/*}/*.md", memory, record.ScopeProject)
	if a.tree.has("memory/" + memoryIndex) {
		a.addAll(a.Root, "memory/*.md", memory, record.ScopeProject)
	}
}

func (a *auditor) discoverUser() {
	for _, agent := range agents.All() {
		for _, dir := range agents.UserSkillDirs(agent, a.Home) {
			a.addAll(dir, "*/"+skillFile, skill, record.ScopeGlobal)
		}
		if notes := agents.LoadingOf(agent).UserNotes; notes != "" {
			a.addAll(agents.ConfigDir(agent, a.Home), notes, memory, record.ScopeGlobal)
		}
	}
	if moved := agents.MemoryDir(a.Home, a.Home); moved != "" {
		a.addAll(moved, "*.md", memory, record.ScopeGlobal)
	}
}

func (a *auditor) addAll(dir, glob string, role role, scope record.Scope) {
	// A folder that is missing or unreadable holds nothing that an agent loads.
	names, _ := doublestar.Glob(os.DirFS(dir), glob)
	slices.Sort(names)
	for _, name := range names {
		a.add(filepath.Join(dir, name), role, scope)
	}
}

// add reads a file once, however many names it has. What leads out of the checkout is not the repo's to answer for.
func (a *auditor) add(file string, role role, scope record.Scope) *document {
	target := repo.WithoutLinks(file)
	if i := slices.IndexFunc(a.docs, func(d *document) bool { return d.path == target }); i >= 0 {
		return a.docs[i]
	}
	name := file
	if a.Root != "" {
		var err error
		if name, err = filepath.Rel(repo.WithoutLinks(a.Root), target); err != nil || !filepath.IsLocal(name) {
			return nil
		}
	}
	text, _, err := textfile.Read(file, agents.MaxInstructionBytes)
	if !isOneOf(path.Ext(name), ".md|.mdc|.markdown|.txt|.cursorrules|") {
		return nil // an imported package.json is data, not instructions
	}
	doc := parse(name, text)
	doc.path, doc.role, doc.scope = target, role, scope
	a.docs = append(a.docs, doc)
	if err != nil {
		a.report(issue{
			kind: Unreadable, doc: doc, message: strings.TrimPrefix(err.Error(), file+": "),
			fix: "Save " + name + " as readable UTF-8 text",
		})
	} else if doc.unchecked > 0 {
		a.report(issue{
			kind: Unreadable, doc: doc, line: len(doc.lines) - doc.unchecked,
			fix: "Split " + name + " into smaller files",
			message: fmt.Sprintf("only the first %d KiB are checked, which leaves out %s from here on", maxParsed>>10,
				plain.Count(doc.unchecked, "line")),
		})
	}
	return doc
}

// named finds a document by any of its names, relative to the checkout.
func (a *auditor) named(name string) *document {
	target := repo.WithoutLinks(a.abs(name))
	if i := slices.IndexFunc(a.docs, func(d *document) bool { return d.path == target }); i >= 0 {
		return a.docs[i]
	}
	return nil
}

// contextFile is the always-loaded file that reaches the most agents, or nil.
func (a *auditor) contextFile() *document {
	var best *document
	for _, doc := range a.docs {
		main := isOneOf(path.Base(doc.name), "AGENTS.md|CLAUDE.md|GEMINI.md|copilot-instructions.md")
		if main && doc.role == always && (best == nil || len(doc.loaders) > len(best.loaders)) {
			best = doc
		}
	}
	return best
}

func (a *auditor) abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.Root, name)
}
