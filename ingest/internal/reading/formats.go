package reading

import (
	"github.com/tidwall/gjson"

	"minectl/ingest/internal/claude"
	"minectl/ingest/internal/codex"
	"minectl/ingest/internal/emit"
)

// format is one kind of transcript. Its name is saved with each file's position.
type format struct {
	name    string
	decoder emit.Decoder
}

// formats returns a fresh decoder for each format, in the order that they are offered a record.
func formats() []format {
	return []format{
		{"claude", &claude.Decoder{}},
		{"claude-history", &claude.History{}},
		{"codex", &codex.Decoder{}},
	}
}

func sniff(rec gjson.Result) format {
	for _, candidate := range formats() {
		if candidate.decoder.Claims(rec) {
			return candidate
		}
	}
	return format{}
}

func formatNamed(name string) format {
	for _, candidate := range formats() {
		if candidate.name == name {
			return candidate
		}
	}
	return format{}
}
