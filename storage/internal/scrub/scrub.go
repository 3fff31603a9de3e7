// Package scrub finds and replaces a text of which only hashes are kept.
package scrub

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Replacement stands where a forgotten text was.
const Replacement = "[forgotten]"

// Mark recognises one spelling of a text, whatever the case of its ASCII letters.
// The rolling hash finds candidates at any offset, and the strong one confirms them.
type Mark struct {
	Hash    []byte
	Length  int
	Rolling uint32
}

// Set is the marks of everything forgotten. An empty set changes nothing and costs nothing.
type Set []Mark

// Marks covers text as it stands in an event and in a raw transcript, where
// JSON escapes it once, or twice inside a tool call's arguments.
func Marks(text string) Set {
	once := escapes(text)
	spellings := append([]string{text}, once...)
	for _, escaped := range once {
		spellings = append(spellings, escapes(escaped)...)
	}
	slices.Sort(spellings)
	var set Set
	for _, spelling := range slices.Compact(spellings) {
		data := []byte(spelling)
		set = append(set, Mark{Hash: strong(data), Length: len(data), Rolling: rolling(data)})
	}
	return set
}

// escapes gives text as JSON writers spell it: plainly, with HTML escaped, and in ASCII only.
func escapes(text string) []string {
	quote := func(html bool) string {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(html)
		_ = encoder.Encode(text) // a string always encodes
		return out.String()[1 : out.Len()-2]
	}
	simple := quote(false)
	var ascii strings.Builder
	for _, r := range simple {
		if r < utf8.RuneSelf {
			ascii.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return []string{simple, quote(true), ascii.String()}
}

// String replaces every marked text.
func (s Set) String(text string) string {
	if len(s) == 0 {
		return text
	}
	return string(s.Bytes([]byte(text)))
}

// Bytes replaces every marked text. It never changes data itself.
func (s Set) Bytes(data []byte) []byte {
	for _, mark := range s {
		at := mark.index(data)
		if at < 0 {
			continue
		}
		var out []byte
		for ; at >= 0; at = mark.index(data) {
			out = append(append(out, data[:at]...), Replacement...)
			data = data[at+mark.Length:]
		}
		data = slices.Concat(out, data)
	}
	return data
}

// Finds reports whether data holds a marked text.
func (s Set) Finds(data []byte) bool {
	return slices.ContainsFunc(s, func(m Mark) bool { return m.index(data) >= 0 })
}

const base = 16777619

// index is Rabin-Karp search.
func (m Mark) index(data []byte) int {
	if m.Length == 0 || len(data) < m.Length {
		return -1
	}
	power := uint32(1)
	for range m.Length {
		power *= base
	}
	hash := rolling(data[:m.Length])
	for end := m.Length; ; end++ {
		start := end - m.Length
		if hash == m.Rolling && bytes.Equal(strong(data[start:end]), m.Hash) {
			return start
		}
		if end == len(data) {
			return -1
		}
		hash = hash*base + uint32(fold(data[end])) - power*uint32(fold(data[start]))
	}
}

func rolling(data []byte) uint32 {
	var hash uint32
	for _, b := range data {
		hash = hash*base + uint32(fold(b))
	}
	return hash
}

func strong(data []byte) []byte {
	folded := make([]byte, len(data))
	for i, b := range data {
		folded[i] = fold(b)
	}
	sum := sha256.Sum256(folded)
	return sum[:]
}

func fold(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}
