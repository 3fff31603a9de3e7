package emit

import (
	"maps"

	"minectl/internal/record"
)

// Archive keeps source bytes for the current session. Runs that adjoin in memory become one frame.
func (s *Sink) Archive(offset int64, data []byte) {
	if len(data) == 0 || !s.admit() {
		return
	}
	id := s.Current().ID
	if n := len(s.Batch.Frames); n > 0 {
		last := &s.Batch.Frames[n-1]
		if held := len(last.Data); last.Session == id && held < cap(last.Data) && &last.Data[:held+1][held] == &data[0] {
			last.Data = last.Data[:held+len(data)]
			return
		}
	}
	s.Batch.Frames = append(s.Batch.Frames, record.Frame{Session: id, Offset: offset, Data: data})
}

// Unknown counts a record type that the decoder does not know.
func (s *Sink) Unknown(recordType string) {
	const mostTypes, longestName = 32, 64
	counts := &s.Batch.Position.Unknown
	if *counts == nil {
		*counts = map[string]int{}
	}
	if recordType == "" {
		recordType = "(no type)"
	}
	recordType = clean(recordType, limit{head: longestName})
	if _, seen := (*counts)[recordType]; !seen && len(*counts) >= mostTypes {
		recordType = "(other)"
	}
	(*counts)[recordType]++
}

// Damage counts something unreadable in the current record. A batch lists only its first hundred.
func (s *Sink) Damage(reason string) {
	const mostListed = 100
	s.Batch.Position.Damaged++
	if len(s.Batch.Damage) < mostListed {
		s.Batch.Damage = append(s.Batch.Damage, record.Damage{File: s.Path(), Line: s.Record.Line, Reason: reason})
	}
}

// Flush returns the batch so far, and starts the next.
func (s *Sink) Flush() record.Batch {
	batch := s.Batch
	s.Batch = record.Batch{Position: batch.Position}
	s.Batch.Position.Unknown = maps.Clone(batch.Position.Unknown)
	return batch
}
