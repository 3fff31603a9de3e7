package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"minectl/ingest/internal/emit"
	"minectl/internal/record"
)

// History reads history.jsonl, which keeps typed prompts after their transcripts are deleted.
type History struct{}

// Agent implements [emit.Decoder].
func (*History) Agent() record.Agent { return record.ClaudeCode }

// Claims implements [emit.Decoder].
func (*History) Claims(rec gjson.Result) bool {
	return rec.Get("display").Type == gjson.String && rec.Get("project").Str != "" && rec.Get("timestamp").Exists()
}

// Decode implements [emit.Decoder].
func (h *History) Decode(out *emit.Sink, rec gjson.Result) {
	out.Batch.Recovered = true
	if !h.Claims(rec) {
		out.Unknown(rec.Get("type").Str)
		return
	}
	out.At(rec.Get("timestamp"))
	dir, text := rec.Get("project").Str, rec.Get("display").Str
	// Early versions name no session. One day in one folder stands in for it.
	day := "history-" + strings.TrimPrefix(string(record.NewRef(h.Agent(), dir+out.Time.Format("2006-01-02"), 0)), "mine:")
	out.Enter(record.Session{ID: cmp.Or(rec.Get("sessionId").Str, day), Dir: dir})
	key := emit.Key{ID: "history\x00" + out.Time.String() + text}
	if command, ok := strings.CutPrefix(text, "!"); ok {
		out.Say(key, record.KindUserShell, command)
		return
	}
	out.Typed(key, record.KindPrompt, withPastes(text, rec.Get("pastedContents")))
}

// withPastes puts pasted text back where the history shows "[Pasted text #1 +9 lines]", as the transcript has it.
func withPastes(text string, pastes gjson.Result) string {
	pastes.ForEach(func(id, paste gjson.Result) bool {
		before, rest, found := strings.Cut(text, "[Pasted text #"+id.String())
		_, after, closed := strings.Cut(rest, "]")
		if content := paste.Get("content").Str; found && closed && content != "" {
			text = before + content + after
		}
		return true
	})
	return text
}
