package source

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// ChunkSize is the length past which a chunk ends, at the next line end.
const ChunkSize = 1 << 20

// Chunk is a run of whole lines. The last chunk may end in an unfinished one.
type Chunk struct {
	Data []byte // the receiver's to keep
	Last bool
	// TooLong says that the line where the chunk starts is over the limit. It is
	// dropped up to its line end, which this or a later chunk starts with.
	TooLong bool
}

// Next returns the next chunk. Consume it before asking for another.
func (s *Stream) Next() (Chunk, error) {
	var chunk Chunk
	for searched := ChunkSize; ; {
		if err := s.skipLine(); err != nil {
			return chunk, err
		}
		end, lineStart := len(s.pending), 0
		found := false
		if end > searched {
			if n := bytes.IndexByte(s.pending[searched:], '\n'); n >= 0 {
				end, found = searched+n, true
			}
			searched = end
			lineStart = bytes.LastIndexByte(s.pending[:ChunkSize], '\n') + 1
		}
		switch tooLong := end-lineStart > MaxLine; {
		case tooLong && lineStart > 0:
			chunk.Data = slices.Clone(s.pending[:lineStart])
			s.pending = s.pending[lineStart:]
			return chunk, nil
		case tooLong:
			chunk.TooLong, s.seen.skipping, searched = true, true, ChunkSize
			continue
		case found:
			chunk.Data, s.pending = s.pending[:end+1:end+1], s.pending[end+1:]
			return chunk, nil
		case s.ended:
			chunk.Data, chunk.Last, s.pending = s.pending, true, nil
			return chunk, nil
		}
		if err := s.fill(); err != nil {
			return chunk, err
		}
	}
}

// All returns the rest of the text as one document, or false if it is over the limit.
func (s *Stream) All() ([]byte, bool, error) {
	if s.plain && s.size > MaxLine {
		return nil, false, nil
	}
	for !s.ended && len(s.pending) <= MaxLine {
		if err := s.fill(); err != nil {
			return nil, false, err
		}
	}
	return s.pending, len(s.pending) <= MaxLine, nil
}

func (s *Stream) skipLine() error {
	for s.seen.skipping {
		if n := bytes.IndexByte(s.pending, '\n'); n >= 0 {
			s.Consume(s.pending[:n])
			s.pending, s.seen.skipping = slices.Clone(s.pending[n:]), false
			return nil
		}
		s.Consume(s.pending)
		if s.pending = s.pending[:0]; s.ended {
			return nil
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
	return nil
}

// fill reads about one more chunk. It never writes to memory that an earlier chunk holds.
func (s *Stream) fill() error {
	const slack = 64 << 10 // most chunks end within this much past ChunkSize
	held := len(s.pending)
	if held == cap(s.pending) {
		room := ChunkSize + slack
		switch {
		case held > 4*ChunkSize: // go straight to the limit, since doubling would hold it twice
			room = MaxLine + ChunkSize + slack
		case held >= ChunkSize:
			room = 2 * held
		}
		if s.plain {
			room = int(min(int64(room), max(s.size-s.seen.offset, int64(held))+1))
		}
		s.pending = append(make([]byte, 0, room), s.pending...)
	}
	n, err := io.ReadFull(s.text, s.pending[held:min(cap(s.pending), held+ChunkSize+slack)])
	s.pending = s.pending[:held+n]
	if s.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); s.ended {
		return nil
	}
	return err
}
