package cursor

import (
	"os"
	"path/filepath"
	"strings"

	"minectl/ingest/internal/emit"
)

// workspace recovers the working directory from its only record, the dashed name of the transcripts' folder.
func workspace(out *emit.Sink) string {
	project, _, found := strings.Cut(out.Path(), "/agent-transcripts/")
	if !found {
		return ""
	}
	name := slug(filepath.Base(project))
	if dir, ok := descend("/", name); ok {
		return dir
	}
	for _, known := range out.Places.Known() {
		if slug(known) == name {
			return known
		}
	}
	return "/" + strings.ReplaceAll(name, "-", "/")
}

// descend finds the folder below dir whose path from there has this slug.
func descend(dir, name string) (string, bool) {
	entries, _ := os.ReadDir(dir) // a file, or a closed folder, has nothing below it
	for _, entry := range entries {
		step, path := slug(entry.Name()), filepath.Join(dir, entry.Name())
		if step == name && !entry.Type().IsRegular() {
			return path, true
		}
		if rest, ok := strings.CutPrefix(name, step+"-"); ok {
			if found, ok := descend(path, rest); ok {
				return found, true
			}
		}
	}
	return "", false
}

func slug(path string) string {
	return strings.Join(strings.FieldsFunc(path, func(r rune) bool {
		return (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}), "-")
}
