package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"

	"minectl/ingest/internal/emit"
	"minectl/internal/textfile"
)

// projectDir finds the working directory, which a chat records only as a hash. It is empty when unknown.
func projectDir(out *emit.Sink, hash string) string {
	const longestPath = 4096
	chats := filepath.Dir(out.Path())
	if filepath.Base(chats) != "chats" {
		chats = filepath.Dir(chats) // a subagent's
	}
	if root, _, err := textfile.Read(filepath.Join(filepath.Dir(chats), ".project_root"), longestPath); err == nil {
		return strings.TrimSpace(root)
	}
	// Older versions leave no such note. Try the known repositories, and the folders beside them.
	tried := map[string]bool{}
	for _, known := range out.Places.Known() {
		if hashOf(known) == hash {
			return known
		}
		parent := filepath.Dir(known)
		if tried[parent] {
			continue
		}
		tried[parent] = true
		siblings, _ := os.ReadDir(parent) // it may be on another machine
		for _, sibling := range siblings {
			if dir := filepath.Join(parent, sibling.Name()); hashOf(dir) == hash {
				return dir
			}
		}
	}
	return ""
}

func hashOf(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return hex.EncodeToString(sum[:])
}
