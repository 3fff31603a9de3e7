// Package patterns finds what recurs in a project's transcripts: events in,
// ranked patterns with their evidence out. It does no I/O and reads no clock,
// so the same transcripts always give the same patterns.
//
// Start with [NewMiner].
package patterns

import (
	"minectl/internal/config"
	"minectl/internal/record"
	"minectl/patterns/internal/mine"
	"minectl/patterns/internal/model"
)

// Options says what a [Miner] mines, and what is known already. Every field is optional.
type Options struct {
	Project    string
	Thresholds config.Mining
	// Known is the model pass's patterns. They keep their key, wording and
	// score, and gain evidence from the turns that are not in Read.
	Known []record.Pattern
	// Read is the turns that a model has read. What it saw there and passed over is not proposed.
	Read map[record.Ref]bool
	// Verdicts is past proposals. Patterns like the accepted ones rise, and those like the rejected ones sink.
	Verdicts []record.Proposal
	// Embed returns a sentence's vector, of length 1, or nil when it has none. It joins paraphrases and translations.
	Embed func(sentence string) []float32
}

// Result is what a [Miner] found.
type Result struct {
	// Patterns is what is worth proposing, best first.
	Patterns []record.Pattern
	// Near is what would be, if it were said again; best first.
	Near []record.Pattern
	// Corrections is the turns in which the person pushed back.
	Corrections []record.Ref
}

// Miner mines one project. It is not safe for concurrent use.
type Miner struct {
	miner *mine.Miner
}

// NewMiner returns a miner that has read nothing.
func NewMiner(options Options) *Miner {
	return &Miner{mine.New(mine.Options(options), model.Shipped())}
}

// Add reads a transcript, and keeps only a compact digest of it. Add them oldest first.
func (m *Miner) Add(t record.Transcript) { m.miner.Add(t) }

// Mine returns what recurs in the transcripts added so far.
func (m *Miner) Mine() Result { return Result(m.miner.Mine()) }
