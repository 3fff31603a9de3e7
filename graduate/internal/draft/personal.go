package draft

import (
	"path/filepath"
	"slices"
	"strings"

	"minectl/internal/agents"
	"minectl/internal/record"
)

// cursorPersonalFile is untracked like the others, though Cursor itself makes no such distinction.
const cursorPersonalFile = ".cursor/rules/personal.local.mdc"

// takesPersonal reports whether there is any way to tell the agent something without tracking it.
func takesPersonal(agent record.Agent) bool { return agent == record.Cursor || hasHooks(agent) }

func hasHooks(agent record.Agent) bool { return slices.Contains(agents.HookAgents(), agent) }

func (j *job) personalTargets(readers []record.Agent) []string {
	var paths []string
	delivered := agents.PersonalFile
	if slices.Contains(readers, record.ClaudeCode) {
		paths = append(paths, j.claudePersonalTarget())
		if paths[0] == j.inMain(agents.ClaudeLocalFile) {
			delivered = agents.ClaudeLocalFile
		}
	}
	for _, agent := range readers {
		name, seed := delivered, ""
		switch {
		case agent == record.ClaudeCode:
			continue
		case agent == record.Cursor:
			name, seed = cursorPersonalFile, "---\nalwaysApply: true\n---\n\n"
		case hasHooks(agent):
			j.say("%s has no personal file, so minehook tells it at the start of each session.", agents.Name(agent))
		default:
			j.say("%s has no personal file and no hook, so it gets this only with --scope project or global.", agents.Name(agent))
			continue
		}
		j.tree.Ensure(j.inMain(name), seed)
		j.exclude(name)
		j.register(agent)
		j.reach(agent, j.inMain(name))
		paths = append(paths, j.inMain(name))
	}
	return paths
}

func (j *job) claudePersonalTarget() string {
	path := j.inMain(agents.ClaudeLocalFile)
	// Claude Code's memory is the one file that it loads in every worktree.
	if len(j.outlying()) > 0 || exists(path) && j.mainGit.Tracks(path) {
		path = filepath.Join(agents.MemoryDir(j.Checkout.Project, j.Paths.Home), agents.MemoryIndexFile)
		j.needRoomInMemory(path)
		j.tree.Ensure(path, "")
	} else {
		j.tree.Ensure(path, j.keepAgentsFile())
		j.exclude(agents.ClaudeLocalFile)
	}
	j.reach(record.ClaudeCode, path)
	return path
}

// keepAgentsFile is what a new file of Claude Code's starts with, so that it does not switch AGENTS.md off.
func (j *job) keepAgentsFile() string {
	if file, ok := j.alwaysLoads(record.ClaudeCode, j.inRoot(agents.AgentsFile)); ok && file.Importer == "" &&
		!exists(j.inRoot(agents.ClaudeFile)) {
		return "@" + agents.AgentsFile + "\n"
	}
	return ""
}

func (j *job) needRoomInMemory(index string) {
	const room = 6 // a heading and an entry
	if text := j.tree.Read(index); strings.Count(text, "\n")+room > agents.MemoryIndexLines || len(text)+oneLine > agents.MemoryIndexBytes {
		j.fail("%s is full: Claude Code loads only its first %d lines or %d bytes; trim it with `minectl audit --global`",
			j.Short(index), agents.MemoryIndexLines, agents.MemoryIndexBytes)
	}
}
