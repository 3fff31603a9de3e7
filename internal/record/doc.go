// Package record is the vocabulary that every other package speaks. Follow the
// flow by reading it in order: a [Batch] of [Event] values leaves ingest, a
// [Pattern] leaves the miner, and a [Proposal] waits for the person's verdict.
//
// It does no I/O and imports nothing of ours. JSON tags are the stored format.
package record
