package claude

import (
	"hash/crc32"
	"slices"
	"time"

	"minectl/ingest/internal/emit"
	"minectl/internal/record"
)

// queued is a message typed while the agent worked. The client later dequeues
// it into a user record, pops it back into the editor, or removes it to hand it
// over mid-turn. Newer versions then write an attachment; in older ones the
// queue's own record is the only copy.
type queued struct {
	At      emit.Location `json:"at"`
	Sum     uint32        `json:"sum"`
	Removed time.Time     `json:"removed,omitzero"`
}

func (q queued) waiting() bool { return q.Removed.IsZero() }

func sum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

func (d *Decoder) track(out *emit.Sink, l *line) {
	const longest = 32
	text := unwrap(emit.Text(l.content))
	// Older versions do not say which message an operation took. They take all that wait.
	meant := func(q queued) bool { return q.waiting() && (text == "" || q.Sum == sum(text)) }
	switch l.operation.Str {
	case "enqueue":
		// Commands always get a record of their own.
		if text != "" && !isMachineText(text) && !emit.HasPrefix(text, "/", "!") {
			d.Queue = append(d.Queue[max(0, len(d.Queue)-longest):], queued{At: out.Record, Sum: sum(text)})
		}
	case "remove":
		out.At(l.time)
		for i := range d.Queue {
			if meant(d.Queue[i]) {
				d.Queue[i].Removed = out.Time
			}
		}
	case "popAll":
		d.Queue = slices.DeleteFunc(d.Queue, meant)
	}
}

// delivered reads the attachment that carries a queued message.
func (d *Decoder) delivered(out *emit.Sink, l *line) {
	text := unwrap(emit.Text(l.attachment.Get("prompt")))
	d.forget(text)
	if mode := l.attachment.Get("commandMode").Str; mode != "" && mode != "prompt" || l.attachment.Get("isMeta").Bool() {
		out.Say(l.key(-1), record.KindInjected, text)
		return
	}
	l.prompt(out, l.key(-1), record.KindQueued, text)
}

// forget drops a message that has reached the transcript by another record.
func (d *Decoder) forget(text string) {
	want := sum(text)
	if i := slices.IndexFunc(d.Queue, func(q queued) bool { return q.Sum == want }); i >= 0 {
		d.Queue = slices.Delete(d.Queue, i, i+1)
	}
}

// release adds the removed messages that no record has carried by the time the
// agent replies to them. A reply that was under way may be written after the removal.
func (d *Decoder) release(out *emit.Sink, reply *line) {
	at, now := out.Record, out.Time
	d.Queue = slices.DeleteFunc(d.Queue, func(q queued) bool {
		if q.waiting() || reply.sidechain || !now.After(q.Removed) {
			return false
		}
		var l line
		l.parse(out.Reread(q.At))
		if text := unwrap(emit.Text(l.content)); sum(text) == q.Sum {
			l.entrypoint, l.dir, out.Record = reply.entrypoint, reply.dir, q.At
			out.At(l.time)
			l.prompt(out, l.key(-1), record.KindQueued, text)
		}
		return true
	})
	out.Record, out.Time = at, now
}
