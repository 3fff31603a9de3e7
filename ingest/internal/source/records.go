package source

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const byteOrderMark = "\xef\xbb\xbf"

// The ways in which a line is damaged.
var (
	errCutOff    = errors.New("the record is cut off")
	errNotJSON   = errors.New("not valid JSON")
	errNotObject = errors.New("not a JSON object")
	errNUL       = errors.New("holds NUL bytes, as a crash leaves them")
	errTooDeep   = errors.New("nested deeper than the limit of 10,000 levels")
	errTooWide   = errors.New("holds a list longer than the limit of 100,000 entries")
)

// Span is where a record lies in a line.
type Span struct{ Start, End int }

// Splitter finds the JSON objects in a line. The zero value is ready to use.
type Splitter struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
	spans   []Span
}

// Split returns the whole records at the start of line, and why the rest is not
// one. The result is valid until the next call.
func (s *Splitter) Split(line []byte) ([]Span, error) {
	s.spans = s.spans[:0]
	for at := 0; ; {
		rest := TrimStart(line[at:])
		if len(rest) == 0 {
			return s.spans, nil
		}
		n, err := s.object(rest)
		if err != nil {
			return s.spans, err
		}
		at = len(line) - len(rest) + n
		s.spans = append(s.spans, Span{at - n, at})
	}
}

// Recover returns the whole objects that end a damaged line, from offset from on.
func (s *Splitter) Recover(line []byte, from int) []Span {
	var spans []Span
	for end := len(line); ; {
		end = from + len(bytes.TrimRight(line[from:end], " \t\r\n\x00,]"))
		start := openingBrace(line[from:end])
		if start < 0 || !s.Valid(line[from+start:end]) {
			slices.Reverse(spans)
			return spans
		}
		spans = append(spans, Span{from + start, end})
		end = from + start
	}
}

// Valid reports whether data is exactly one JSON object.
func (s *Splitter) Valid(data []byte) bool {
	n, err := s.object(data)
	return err == nil && n == len(data)
}

// TrimStart drops white space and byte order marks, which joining files leaves in the middle too.
func TrimStart(data []byte) []byte {
	for {
		rest, marked := bytes.CutPrefix(bytes.TrimLeft(data, " \t\r\n"), []byte(byteOrderMark))
		if data = rest; !marked {
			return data
		}
	}
}

// object returns the length of the object that data starts with.
func (s *Splitter) object(data []byte) (int, error) {
	err := errNotObject
	if bytes.HasPrefix(data, []byte("{")) {
		s.start(data)
		var value jsontext.Value
		if value, err = s.decoder.ReadValue(); err == nil {
			return len(value), s.checkWidth(data[:len(value)])
		}
	}
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return 0, errNUL
	case errors.Is(err, errNotObject):
		return 0, errNotObject
	case errors.Is(err, io.ErrUnexpectedEOF):
		return 0, errCutOff
	case strings.Contains(err.Error(), "max depth"):
		return 0, errTooDeep
	default:
		return 0, errNotJSON // the decoder's own words would quote the transcript
	}
}

func (s *Splitter) start(data []byte) {
	s.input = *bytes.NewBuffer(data) // the decoder reads a bytes.Buffer in place
	s.decoder.Reset(&s.input, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// checkWidth refuses a valid record with a list that would take gigabytes to unpack.
func (s *Splitter) checkWidth(valid []byte) error {
	const mostEntries = 100_000
	if len(valid) < mostEntries || bytes.Count(valid, []byte(",")) < mostEntries {
		return nil
	}
	for s.start(valid); ; {
		if _, err := s.decoder.ReadToken(); err != nil || s.decoder.StackDepth() == 0 {
			return err
		}
		kind, length := s.decoder.StackIndex(s.decoder.StackDepth())
		if kind == '{' {
			length /= 2 // names and values
		}
		if length > mostEntries {
			return errTooWide
		}
	}
}

// openingBrace finds the start of the object that data ends with, or -1. It
// reads backwards, since what stands before may stop in the middle of a string.
func openingBrace(data []byte) int {
	if !bytes.HasSuffix(data, []byte("}")) {
		return -1
	}
	depth, inString := 0, false
	for i := len(data) - 1; i >= 0; i-- {
		switch c := data[i]; {
		case c == '"':
			if backslashes := i - len(bytes.TrimRight(data[:i], `\`)); backslashes%2 == 0 {
				inString = !inString
			}
		case inString:
		case c == '}':
			depth++
		case c == '{':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
