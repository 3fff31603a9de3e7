package claude

import (
	"hash/crc32"
	"slices"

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
	Removed bool          `json:"removed,omitempty"`
}

func sum(text string) uint32 { return crc32.ChecksumIEEE([]byte(unwrap(text))) }

func (d *Decoder) track(out *emit.Sink, l *line) {
	const longest = 32
	text := emit.Text(l.content)
	waiting := func(q queued) bool { return !q.Removed }
	next := slices.IndexFunc(d.Queue, func(q queued) bool { return waiting(q) && (text == "" || q.Sum == sum(text)) })
	switch operation := l.operation.Str; {
	case operation == "enqueue":
		d.Queue = append(d.Queue[max(0, len(d.Queue)-longest):], queued{At: out.Record, Sum: sum(text)})
	case next < 0:
	case operation == "remove":
		d.Queue[next].Removed = true
	case operation == "popAll" && text == "":
		d.Queue = slices.DeleteFunc(d.Queue, waiting)
	case operation == "popAll", operation == "dequeue":
		d.Queue = slices.Delete(d.Queue, next, next+1)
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

func (d *Decoder) forget(text string) {
	want := sum(text)
	if i := slices.IndexFunc(d.Queue, func(q queued) bool { return q.Sum == want }); i >= 0 {
		d.Queue = slices.Delete(d.Queue, i, i+1)
	}
}

// release adds the removed messages that no other record has carried by the time the agent speaks again.
func (d *Decoder) release(out *emit.Sink, next *line) {
	if len(d.Queue) == 0 || next.sidechain {
		return
	}
	if next.kind == "user" {
		if text := emit.Text(next.message.Get("content")); text != "" {
			d.forget(text)
		}
		return
	}
	next.enter(out)
	at := out.Record
	d.Queue = slices.DeleteFunc(d.Queue, func(q queued) bool {
		if !q.Removed {
			return false
		}
		l := parse(out.Reread(q.At))
		if text := unwrap(emit.Text(l.content)); text != "" && sum(text) == q.Sum {
			l.entrypoint, l.dir, out.Record = next.entrypoint, next.dir, q.At
			out.At(l.time)
			l.prompt(out, l.key(-1), record.KindQueued, text)
		}
		return true
	})
	out.Record = at
}
