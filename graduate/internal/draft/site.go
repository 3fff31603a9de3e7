// Package draft decides what a proposal becomes, and works out the changes to files that accepting it makes.
package draft

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"minectl/graduate/internal/edit"
	"minectl/graduate/internal/written"
	"minectl/internal/agents"
	"minectl/internal/check"
	"minectl/internal/config"
	"minectl/internal/git"
	"minectl/internal/loading"
	"minectl/internal/record"
	"minectl/internal/repo"
)

// Options describe where artifacts go.
type Options struct {
	Paths  config.Paths
	Mining config.Mining
	// Checkout has no links in its paths, and need not exist.
	Checkout repo.Checkout
	// Agents are those used in the project, and Everywhere those used in any.
	Agents, Everywhere []record.Agent
	Now                time.Time
}

// Site is one checkout at one moment. It reads each thing once, so make a new one after a write.
type Site struct {
	Options
	Git     *git.Repo
	Written func() *written.Index

	mainGit *git.Repo
	bounds  func() edit.Bounds
	disk    *loading.Disk
	// starts lists the folders in which an agent may load other files than at the top of the checkout.
	starts func() []string
	loaded map[record.Agent][]loading.File
}

// NewSite looks at a checkout, until ctx ends.
func NewSite(ctx context.Context, o Options) *Site {
	s := &Site{Options: o, Git: git.At(ctx, o.Checkout.Root), loaded: map[record.Agent][]loading.File{}}
	s.mainGit = s.Git
	if o.Checkout.Project != o.Checkout.Root {
		s.mainGit = git.At(ctx, o.Checkout.Project)
	}
	if len(s.Agents) == 0 {
		s.Agents = guessAgents(o.Checkout.Root)
	}
	s.Everywhere = slices.DeleteFunc(agents.All(), func(a record.Agent) bool {
		return !slices.Contains(o.Everywhere, a) && !slices.Contains(s.Agents, a)
	})
	s.disk, s.bounds, s.starts = loading.NewDisk(o.Paths.Home), sync.OnceValue(s.findBounds),
		sync.OnceValue(s.findStarts)
	s.Written = sync.OnceValue(func() *written.Index {
		var files []loading.File
		for _, agent := range s.Agents {
			files = append(files, s.loads(agent)...)
		}
		return written.Survey(o.Paths, o.Checkout, files, Folders(o.Checkout, o.Paths.Home), s.nested()...)
	})
	return s
}

// nested lists the instruction files of the checkout's folders, but none that is a link to somewhere outside it.
func (s *Site) nested() (paths []string) {
	if !exists(s.inRoot(".git")) {
		return nil // any folder can be a project, and one such as the home folder is too large to walk
	}
	names, _ := s.Git.Files()
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !loading.IsFolderFile(name) }) {
		if rest, inside := repo.Within(s.Checkout.Root, resolved(s.inRoot(name))); inside {
			paths = append(paths, s.inRoot(rest))
		}
	}
	return paths
}

// guessAgents goes by a checkout's files, for a project without history: each stands for the first agent that owns it.
func guessAgents(root string) []record.Agent {
	var found []record.Agent
	seen := map[string]bool{}
	for _, agent := range agents.All() {
		if name := agents.ProjectFile(agent); !seen[name] && exists(filepath.Join(root, name)) {
			found, seen[name] = append(found, agent), true
		}
	}
	if len(found) == 0 {
		return agents.All()[:1]
	}
	return found
}

// settings returns what the agent is set to load here.
func (s *Site) settings(agent record.Agent) agents.Loading {
	return s.disk.Settings(agent, s.Checkout.Root)
}

// Exists reports whether the checkout is on this machine.
func (s *Site) Exists() bool { return filepath.IsAbs(s.Checkout.Root) && exists(s.Checkout.Root) }

// Tree starts a set of changes that stays within the repository and the agents' folders.
func (s *Site) Tree() *edit.Tree { return edit.NewTree(s.bounds()) }

func (s *Site) findBounds() edit.Bounds {
	home := s.Paths.Home
	bounds := edit.Bounds{
		Checkouts:  append([]string{s.Checkout.Root, s.Checkout.Project}, s.Git.Worktrees()...),
		ConfigDirs: []string{filepath.Join(home, ".agents"), filepath.Join(home, ".claude"), check.GlobalDir(s.Paths)},
		Files:      []string{resolved(s.Git.ExcludeFile())},
	}
	for _, agent := range agents.All() {
		bounds.ConfigDirs = append(bounds.ConfigDirs, agents.ConfigDir(agent, home))
	}
	// Only the person's own settings can move the memory out of the agents'
	// folders: a repository's could name any place.
	if moved := agents.MemoryDir(home, home); moved != "" && moved == agents.MemoryDir(s.Checkout.Project, home) {
		bounds.ConfigDirs = append(bounds.ConfigDirs, moved)
	}
	// User-level files are known by where their links lead.
	for _, agent := range s.Everywhere {
		for _, file := range s.loads(agent) {
			if file.Scope == record.ScopeGlobal && file.Importer == "" {
				bounds.Files = append(bounds.Files, file.Path)
			}
		}
	}
	return bounds
}

// loads lists what the agent loads here, by paths without links.
func (s *Site) loads(agent record.Agent) []loading.File {
	if _, ok := s.loaded[agent]; !ok {
		s.loaded[agent] = s.disk.Loads(agent, s.Checkout.Root)
		for i, file := range s.loaded[agent] {
			s.loaded[agent][i].Path = file.Real
		}
	}
	return s.loaded[agent]
}

// alwaysLoads returns how the file comes to be in every session of the agent.
func (s *Site) alwaysLoads(agent record.Agent, path string) (loading.File, bool) {
	path = resolved(path)
	for _, file := range s.loads(agent) {
		if file.Path == path && !file.OnDemand {
			return file, true
		}
	}
	return loading.File{}, false
}

// outlying lists the worktrees that do not lie inside the main checkout, and so do not see its untracked files.
func (s *Site) outlying() []string {
	return slices.DeleteFunc(s.Git.Worktrees(), func(dir string) bool {
		_, inside := repo.Within(s.Checkout.Project, dir)
		return inside
	})
}

func (s *Site) inRoot(name string) string { return filepath.Join(s.Checkout.Root, name) }

func (s *Site) inMain(name string) string { return filepath.Join(s.Checkout.Project, name) }

// Short spells a path as the person would: relative to the checkout, or from ~.
func (s *Site) Short(path string) string {
	if rest, ok := repo.Within(s.Checkout.Root, path); ok {
		return rest
	}
	return s.Paths.Abbreviate(path)
}

func resolved(path string) string { return repo.WithoutLinks(path) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
