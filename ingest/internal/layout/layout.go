// Package layout knows which of the files in agents' folders are worth opening.
package layout

import (
	"os"
	"path/filepath"
	"strings"
)

// MayHoldTranscript rules out, by name, the files that are known to be something else.
func MayHoldTranscript(path string) bool {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".zst")
	if strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".meta.json") || strings.HasSuffix(name, "auth.json") ||
		strings.Contains(name, ".tmp-") || strings.Contains(name, ".unreadable-") {
		return false
	}
	switch filepath.Ext(name) {
	case ".jsonl", ".ndjson", ".json", ".txt", "":
		return true
	case ".db":
		return strings.HasPrefix(name, "opencode")
	default:
		return false
	}
}

// SkipsDir reports whether a folder is known to hold many files and no transcript.
func SkipsDir(path string) bool {
	name, parent := filepath.Base(path), filepath.Dir(path)
	switch name {
	case ".git", "node_modules", "tool-results", "tool-outputs":
		return true
	case "mcps", "terminals", "agent-tools":
		return filepath.Base(filepath.Dir(parent)) == "projects" // Cursor's
	case "bin", "log", "snapshot", "worktree", "repos", "tool-output":
		return filepath.Base(parent) == "opencode"
	case "message", "part", "session_diff", "todo", "project":
		// OpenCode's early messages are read through their session's file.
		_, err := os.Stat(filepath.Join(parent, "session"))
		return filepath.Base(parent) == "storage" && err == nil
	default:
		return filepath.Base(filepath.Dir(parent)) == "session-state" // Copilot's copies of the person's files
	}
}

// Companion is the file or folder that changes in a transcript's stead, if there is one.
func Companion(path string) string {
	if ext := filepath.Ext(path); ext == ".db" || ext == ".sqlite" {
		return path + "-wal"
	}
	if storage, ok := OpenCodeStorage(path); ok {
		return filepath.Join(storage, "message", strings.TrimSuffix(filepath.Base(path), ".json"))
	}
	return ""
}

// Owner is the database that a write-ahead log belongs to, or else path itself.
func Owner(path string) string { return strings.TrimSuffix(path, "-wal") }

// OpenCodeStorage returns STORAGE for a path of the form STORAGE/session/PROJECT/ses_ID.json.
func OpenCodeStorage(path string) (string, bool) {
	if !strings.HasPrefix(filepath.Base(path), "ses_") {
		return "", false
	}
	sessions := filepath.Dir(filepath.Dir(path))
	return filepath.Dir(sessions), filepath.Base(sessions) == "session"
}
