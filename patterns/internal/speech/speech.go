// Package speech finds a person's own words in a transcript, and what was
// going on as they said them. Start with [Reader].
package speech

import (
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
)

const (
	// maxSentences is how many sentences of a turn are kept, half from each end.
	maxSentences = 16
	// minEcho is the length, in bytes, from which a sentence found in earlier output counts as copied from it.
	minEcho = 40
	// echoEvents is how many events back that output is looked for.
	echoEvents = 40
	// retryWindow is how soon the same opening prompt in another session is a second try, not a second need.
	retryWindow = 10 * time.Minute
	// replyHead is how many bytes of the agent's answer are read.
	replyHead = 240
)

// Turn is something that the person typed.
type Turn struct {
	Event     record.Event
	Sentences []lexicon.Sentence // their own
	Resend    bool               // sent before: a retry, or a fork's copy

	Opens   bool // the session's first
	Stopped bool // they interrupted the agent, or refused a call
	Asked   bool // the agent had just asked them something
	Edited  bool // the agent had changed files since their last turn
	Objects bool // they speak against a command that it had just run
	// Response is the stems of the reply, and the first things that the agent did.
	Response []string
	// Reply is how the agent began its answer.
	Reply []lexicon.Sentence
}

// Reader reads the transcripts of one project, oldest first.
type Reader struct {
	lexicon  *lexicon.Reader
	sent     map[stamp]bool
	openings map[uint64]time.Time
}

type stamp struct {
	text uint64
	time int64
}

// NewReader returns a reader that has seen nothing.
func NewReader() *Reader {
	return &Reader{lexicon: lexicon.NewReader(), sent: map[stamp]bool{}, openings: map[uint64]time.Time{}}
}

// Read reads a transcript. A subagent's or a script's session has no turns.
func (r *Reader) Read(t record.Transcript) []Turn {
	if t.Session.Scripted || t.Session.Parent != "" {
		return nil
	}
	var turns []Turn
	next, worked := Turn{Opens: true}, false
	for i, e := range t.Events {
		if !e.Kind.IsTurn() {
			next.notice(e)
			worked = worked || e.Kind == record.KindReply || e.Kind == record.KindCall
			continue
		}
		next.Event = e
		next.Stopped = next.Stopped || e.Kind == record.KindFeedback
		earlier := t.Events[max(0, i-echoEvents):i]
		if e.Kind == record.KindAnswer || e.Kind == record.KindFeedback {
			earlier = nil // the call's result carries these very words
		}
		next.Sentences = r.own(e.Text, earlier)
		next.Objects = next.objects(t.Events[:i])
		next.Reply = r.reply(t.Events[i+1:])
		next.Response = response(next.Reply, t.Events[i+1:])
		next.Resend = r.sentElsewhere(next)
		if n := len(turns); n > 0 {
			markRetry(&turns[n-1], &next, worked && !next.Stopped)
		}
		turns = append(turns, next)
		next, worked = Turn{}, false
	}
	return turns
}

func (t *Turn) notice(e record.Event) {
	switch {
	case e.Kind == record.KindInterrupt:
		t.Stopped = true
	case e.Kind == record.KindReply:
		t.Asked = strings.ContainsAny(e.Text[max(0, len(e.Text)-replyHead):], "?？")
	case e.Call != nil:
		t.Asked = e.Call.Action == record.ActionAsk
		t.Edited = t.Edited || e.Call.Action == record.ActionEdit
	case e.Result != nil:
		t.Stopped = e.Result.Outcome == record.OutcomeRejected || e.Result.Outcome == record.OutcomeInterrupted
	}
}

func (r *Reader) own(text string, earlier []record.Event) []lexicon.Sentence {
	list := words.Own(text)
	if len(list) > maxSentences {
		list = slices.Delete(list, maxSentences/2, len(list)-maxSentences/2)
	}
	var sentences []lexicon.Sentence
	for _, s := range list {
		if len(s) >= minEcho && echoes(s, earlier) {
			continue
		}
		if read := r.lexicon.Read(s); len(read.Words) > 0 {
			sentences = append(sentences, read)
		}
	}
	return sentences
}

// Meant returns the sentences that may say something: no pleasantry, and nothing from a short turn with sarcasm in it.
func (t *Turn) Meant() []lexicon.Sentence {
	const short = 3 // sentences
	var meant []lexicon.Sentence
	for _, s := range t.Sentences {
		switch sarcastic := s.Sarcastic(); {
		case sarcastic && len(t.Sentences) <= short:
			return nil
		case !sarcastic && !s.Pleasantry():
			meant = append(meant, s)
		}
	}
	return meant
}

func echoes(sentence string, earlier []record.Event) bool {
	for _, e := range slices.Backward(earlier) {
		if e.Kind.IsTurn() && strings.Contains(e.Text, sentence) {
			return false
		}
	}
	return slices.ContainsFunc(earlier, func(e record.Event) bool {
		return (e.Kind == record.KindReply || e.Kind == record.KindResult) && strings.Contains(e.Text, sentence)
	})
}

func (r *Reader) reply(later []record.Event) []lexicon.Sentence {
	for _, e := range later {
		if e.Kind.IsTurn() {
			break
		}
		if e.Kind != record.KindReply {
			continue
		}
		var reply []lexicon.Sentence
		list := words.Sentences(e.Text[:min(len(e.Text), replyHead)])
		for _, s := range list[:min(len(list), 2)] {
			reply = append(reply, r.lexicon.ReadCues(s))
		}
		return reply
	}
	return nil
}

// sentElsewhere recognises a fork's copy of a turn, and a session that was started again.
func (r *Reader) sentElsewhere(t Turn) bool {
	hash := fnv.New64a()
	hash.Write([]byte(strings.TrimSpace(t.Event.Text)))
	text, when := hash.Sum64(), t.Event.Time
	if when.IsZero() {
		return false
	}
	copied := r.sent[stamp{text, when.UnixNano()}]
	r.sent[stamp{text, when.UnixNano()}] = true
	if !t.Opens {
		return copied
	}
	last, seen := r.openings[text]
	r.openings[text] = when
	return copied || seen && when.Sub(last).Abs() < retryWindow
}

// markRetry marks one of two turns in a row when they are the same message: the
// second if nothing changed, else the first. A short turn that the agent has
// acted on may be meant again.
func markRetry(first, second *Turn, answered bool) {
	a, b := strings.TrimSpace(first.Event.Text), strings.TrimSpace(second.Event.Text)
	soon := second.Event.Time.Sub(first.Event.Time) < retryWindow
	switch {
	case answered && (!soon || len(a) < minEcho):
	case a == b:
		second.Resend = true
	case strings.HasPrefix(b, a[:min(len(a), 2*minEcho)]):
		first.Resend = true
	}
}
