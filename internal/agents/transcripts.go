package agents

import (
	"cmp"
	"os"
	"path/filepath"

	"minectl/internal/record"
)

// Root is a folder or a file in which an agent keeps its history.
type Root struct {
	Agent record.Agent
	Path  string
}

// TranscriptRoots lists every agent's own folders and files, whether they exist or not.
func TranscriptRoots(home string) []Root {
	var roots []Root
	add := func(agent record.Agent, path ...string) {
		roots = append(roots, Root{agent, filepath.Join(path...)})
	}
	inConfig := func(agent record.Agent, names ...string) {
		for _, name := range names {
			add(agent, ConfigDir(agent, home), name)
		}
	}

	inConfig(record.ClaudeCode, "projects", "history.jsonl")
	if os.Getenv("CLAUDE_CONFIG_DIR") == "" {
		add(record.ClaudeCode, cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "claude", "projects")
	}
	inConfig(record.Codex, "sessions", "archived_sessions")
	inConfig(record.Gemini, "tmp")
	add(record.Gemini, home, ".cache", ".gemini", "tmp") // under the macOS sandbox
	inConfig(record.Copilot, "session-state")
	inConfig(record.Cursor, "projects")

	openCode := filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "opencode")
	add(record.OpenCode, openCode)
	// A relative OPENCODE_DB names a file in that folder.
	if database := os.Getenv("OPENCODE_DB"); filepath.IsAbs(database) {
		add(record.OpenCode, database)
	}

	inConfig(record.Pi, "sessions")
	if sessions := os.Getenv("PI_CODING_AGENT_SESSION_DIR"); sessions != "" {
		add(record.Pi, sessions)
	}
	return roots
}
