// Package loading is the one model of which instruction files an agent loads when it starts in a folder. It applies
// the agent's [agents.Loading] to the disk, as it is or as it would be after some changes. Start at [Disk.Loads].
package loading

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"minectl/internal/agents"
	"minectl/internal/record"
	"minectl/internal/repo"
	"minectl/internal/text/markdown"
)

const importDepth = 4

// File is one that an agent loads without being asked.
type File struct {
	Path  string // absolute, with links as the person made them
	Real  string // without links
	Scope record.Scope
	Text  string // decoded, with LF line ends
	// Cut is how many bytes at the end of Text are over the client's limit, and never reach the model.
	Cut int
	// OnDemand marks a rule file that is not in every session. Globs are the paths that load it, if any do.
	OnDemand bool
	Globs    []string
	Importer string // the file whose @path brought it in
	// NeedsApproval marks an import that loads only once the person has agreed to it in the client.
	NeedsApproval bool
}

// Instructions lists what the agent loads in a session started in dir, in its order.
// An empty dir leaves out the project, and an empty home all that lies outside it.
func Instructions(agent record.Agent, dir, home string) []File {
	return NewDisk(home).Loads(agent, dir)
}

// IsFolderFile reports whether a file, named from the top of its checkout, instructs those who work in its folder.
func IsFolderFile(name string) bool {
	// These hold other projects' files, or files for a product to hand out.
	const foreign = "{node_modules,vendor,third_party,testdata,fixtures,__fixtures__,templates,template,examples," +
		"example,assets,archive,*skills}"
	return slices.Contains([]string{agents.ClaudeFile, agents.AgentsFile, agents.GeminiFile}, filepath.Base(name)) &&
		!strings.HasPrefix(name, ".") && !doublestar.MatchUnvalidated("**/"+foreign+"/**", name)
}

// Visible is the part of an instruction file that reaches the agent's model.
func Visible(agent record.Agent, text string) string {
	if agents.LoadingOf(agent).StripsComments && strings.Contains(text, "<!--") {
		_, text = markdown.Parse(text).Comments()
	}
	return text
}

// Loads is [Instructions] on this disk.
func (d *Disk) Loads(agent record.Agent, dir string) []File {
	start := d.start(agent, dir)
	s := session{disk: d, start: start, dir: dir, seen: map[string]bool{}}
	if d.home != "" {
		s.loadUser(agents.Of(agent))
	}
	user := len(s.files)
	if dir != "" {
		s.loadProject()
	}
	room := s.ByteLimit
	for i := user; i < len(s.files) && s.ByteLimit > 0; i++ {
		s.files[i].Cut = max(len(s.files[i].Text)-room, 0)
		room = max(room-len(s.files[i].Text), 0)
	}
	if s.MemoryFile != "" && s.add(File{Path: s.MemoryFile, Scope: record.ScopePersonal}, importDepth) {
		index := &s.files[len(s.files)-1]
		lines := strings.SplitAfterN(index.Text, "\n", agents.MemoryIndexLines+1)
		index.Cut = max(len(index.Text)-agents.MemoryIndexBytes,
			len(strings.Join(lines[min(len(lines), agents.MemoryIndexLines):], "")))
	}
	return s.files
}

// session gathers what one start of an agent loads.
type session struct {
	start
	disk  *Disk
	dir   string
	seen  map[string]bool
	files []File
}

func (s *session) loadUser(agent agents.Profile) {
	for _, name := range s.UserFiles {
		if s.add(File{Path: agent.Path(s.disk.home, name), Scope: record.ScopeGlobal}, 0) {
			break
		}
	}
	for _, rules := range s.UserRules {
		s.loadRules(agent.Path(s.disk.home, rules.Dir), rules, record.ScopeGlobal)
	}
}

func (s *session) loadProject() {
	folders := []string{s.dir}
	for dir := s.dir; dir != filepath.Dir(dir) && (dir != s.checkout.Root || s.AboveRepo && s.disk.home != ""); {
		dir = filepath.Dir(dir)
		folders = slices.Insert(folders, 0, dir)
	}
	// The user's own file is one of a folder above, when the project lies in the home folder. It does not count.
	names := s.Fallback
	for _, dir := range folders {
		if slices.ContainsFunc(s.Files, func(name string) bool { return s.offers(dir, name) }) {
			names = s.Files
		}
	}
	for _, dir := range folders {
		scope := record.ScopeProject
		if _, inside := repo.Within(s.checkout.Root, dir); !inside {
			scope = record.ScopePersonal
		}
		s.loadFolder(dir, names, scope)
	}
}

func (s *session) loadFolder(dir string, names []string, scope record.Scope) {
	for _, name := range names {
		if s.offers(dir, name) && s.add(File{Path: filepath.Join(dir, name), Scope: scope}, 0) && s.FirstOnly {
			break
		}
	}
	for _, rules := range s.Rules {
		if !s.isOtherCheckout(dir) {
			s.loadRules(filepath.Join(dir, rules.Dir), rules, scope)
		}
	}
}

// offers reports whether a folder has a file of that name for this session.
func (s *session) offers(dir, name string) bool {
	path := filepath.Join(dir, name)
	file := s.disk.read(path)
	return file != nil && !s.seen[file.real] && !s.excludes(path) && (!s.isOtherCheckout(dir) || isPersonal(path))
}

// isOtherCheckout is true for the folders of the main checkout above a worktree that lies in it.
// Only their personal file is loaded, since the worktree has its own copy of the rest.
func (s *session) isOtherCheckout(dir string) bool {
	_, inMain := repo.Within(s.checkout.Project, dir)
	_, inOwn := repo.Within(s.checkout.Root, dir)
	return inMain && !inOwn
}

func isPersonal(path string) bool { return strings.Contains(filepath.Base(path), ".local.") }

func (s *session) excludes(path string) bool {
	return slices.ContainsFunc(s.Excluded, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
}

func (s *session) loadRules(dir string, rules agents.Rules, scope record.Scope) {
	for _, path := range s.disk.below(dir) {
		if !strings.HasSuffix(path, rules.Suffix) {
			continue
		}
		if read := s.disk.read(path); read != nil {
			file := File{Path: path, Scope: scope}
			file.Globs, file.OnDemand = trigger(rules, read.text)
			s.add(file, 0)
		}
	}
}

// add loads a file with its imports, and is false when there is none or it is loaded already.
func (s *session) add(file File, depth int) bool {
	read := s.disk.read(file.Path)
	if read == nil || s.seen[read.real] || s.excludes(file.Path) {
		return false
	}
	s.seen[read.real], file.Real, file.Text = true, read.real, read.text
	if file.Scope == record.ScopeProject && isPersonal(file.Path) {
		file.Scope = record.ScopePersonal
	}
	s.files = append(s.files, file)
	if s.ImportPrefix == "" || depth == importDepth || filepath.Base(file.Path) == s.NoImportsIn {
		return true
	}
	for _, target := range read.imports() {
		imported := file
		imported.Importer, imported.Path = file.Path, target
		if rest, inHome := strings.CutPrefix(target, "~/"); inHome && s.disk.home != "" {
			imported.Path = filepath.Join(s.disk.home, rest)
		} else if !filepath.IsAbs(target) {
			imported.Path = filepath.Join(filepath.Dir(file.Path), target)
		}
		if _, below := repo.Within(s.dir, imported.Path); s.ImportsStayBelow && !below &&
			file.Scope != record.ScopeGlobal {
			imported.NeedsApproval = true
		}
		s.add(imported, depth+1)
	}
	return true
}
