package source

import (
	"errors"
	"hash/crc32"
	"io"
	"slices"
)

// Mark is a fingerprint of the text up to some offset.
type Mark struct {
	All   uint32 `json:"all"`
	Edges uint32 `json:"edges"` // of the first and the last kilobyte
	// Skipping is set inside a line that is over the limit.
	Skipping bool `json:"skipping,omitempty"`
}

// fingerprint follows the text that has been consumed.
type fingerprint struct {
	offset   int64
	all      uint32
	tail     []byte
	skipping bool
}

func (f *fingerprint) Write(data []byte) (int, error) {
	f.offset += int64(len(data))
	f.all = crc32.Update(f.all, crc32.IEEETable, data)
	tail := slices.Concat(f.tail, data[max(0, len(data)-headSize):])
	f.tail = tail[max(0, len(tail)-headSize):]
	return len(data), nil
}

// Consume records that data, the next bytes of the text, are dealt with.
func (s *Stream) Consume(data []byte) {
	_, _ = s.seen.Write(data) // cannot fail
}

// Offset is the length of the consumed text.
func (s *Stream) Offset() int64 { return s.seen.offset }

// Mark fingerprints the consumed text.
func (s *Stream) Mark() Mark {
	head := crc32.ChecksumIEEE(s.head[:min(int64(len(s.head)), s.seen.offset)])
	return Mark{All: s.seen.all, Edges: crc32.Update(head, crc32.IEEETable, s.seen.tail), Skipping: s.seen.skipping}
}

// Resume moves to offset if the text before it still fits the mark, and otherwise
// stays at the start. A plain file that grew is checked at its edges only, so
// that an append costs the appended bytes. Any other is checked throughout.
func (s *Stream) Resume(offset int64, mark Mark, grew bool) (bool, error) {
	var err error
	if s.plain && grew {
		s.seen = fingerprint{offset: offset, all: mark.All, tail: make([]byte, min(offset, headSize))}
		_, err = s.file.ReadAt(s.seen.tail, offset-int64(len(s.seen.tail)))
		s.text = io.NewSectionReader(s.file, offset, max(0, s.size-offset))
	} else {
		_, err = io.CopyN(&s.seen, s.text, offset)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	if s.seen.skipping = mark.Skipping; err == nil && s.Mark() == mark {
		return true, nil
	}
	return false, s.Rewind()
}
