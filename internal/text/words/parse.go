package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxRemembered bounds a stemmer's memory on text whose words never repeat.
const maxRemembered = 50_000

// Parse splits a text into words.
func Parse(text string) []Word {
	p := parsers.Get().(*stemmer)
	defer parsers.Put(p)
	return p.Parse(text)
}

var parsers = sync.Pool{New: func() any { return &stemmer{} }}

// stemmer is [Parse] with a memory of the words that it has stemmed, for reading
// many texts. The zero value is ready. It is not safe for concurrent use.
type stemmer struct {
	known map[string]Word
}

// Parse splits a text into words. A link becomes "pr" or "issue" when it leads
// to one and nothing otherwise, and a long path becomes its last element.
func (p *stemmer) Parse(text string) []Word {
	s := scanner{parser: p, text: text, opens: true, words: make([]Word, 0, min(len(text)/5+1, 128))}
	for start := 0; start < len(text); {
		end := chunkEnd(text, start)
		s.chunk(start, end)
		start = end
	}
	markPortuguese(s.words)
	markAgainst(s.words)
	return s.words
}

func (p *stemmer) word(text string) Word {
	if w, ok := p.known[text]; ok {
		return w
	}
	if p.known == nil || len(p.known) >= maxRemembered {
		p.known = map[string]Word{}
	}
	text = strings.Clone(text)
	w := vocabulary().lookUp(normalise(text))
	p.known[text] = w
	return w
}

func normalise(word string) string {
	return strings.Map(func(r rune) rune {
		if isApostrophe(r) || r == ',' {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// chunkEnd finds the end of a run of CJK characters, of other characters up to
// a space, or of one space.
func chunkEnd(text string, start int) int {
	first, size := utf8.DecodeRuneInString(text[start:])
	if unicode.IsSpace(first) {
		return start + size
	}
	wide := IsCJK(first)
	for i, r := range text[start:] {
		if unicode.IsSpace(r) || IsCJK(r) != wide {
			return start + i
		}
	}
	return len(text)
}

type scanner struct {
	parser *stemmer
	text   string
	words  []Word
	opens  bool
}

func (s *scanner) chunk(start, end int) {
	chunk := s.text[start:end]
	first, _ := utf8.DecodeRuneInString(chunk)
	switch {
	case chunk == " ":
	case chunk == "\n", chunk == "-", chunk == "--", chunk == "->":
		s.opens = true
	case IsCJK(first):
		s.ideographs(start, end)
	case strings.Contains(chunk, "://"):
		s.link(start, end)
	case strings.Count(chunk, "/") >= 3:
		s.letters(start+strings.LastIndexByte(strings.TrimRight(chunk, "/.,"), '/')+1, end)
	default:
		s.letters(start, end)
	}
}

func (s *scanner) link(start, end int) {
	switch link := s.text[start:end]; {
	case strings.Contains(link, "/pull/"), strings.Contains(link, "/merge_requests/"):
		s.add("pr", start, end)
	case strings.Contains(link, "/issue"):
		s.add("issue", start, end)
	}
}

func (s *scanner) letters(start, end int) {
	begun := -1
	for i, r := range s.text[start:end] {
		at := start + i
		if isWordRune(r) || begun >= 0 && (isApostrophe(r) || r == '_' || isThousands(s.text[begun:end], at-begun)) &&
			s.wordRuneAfter(at, end) {
			if begun < 0 {
				begun = at
			}
			continue
		}
		if begun >= 0 {
			s.add(s.text[begun:at], begun, at)
			begun = -1
		}
		if strings.ContainsRune(",;()—–，。；：！？、", r) || strings.ContainsRune(".:!?", r) && !s.wordRuneAfter(at, end) {
			s.opens = true
		}
	}
	if begun >= 0 {
		s.add(s.text[begun:end], begun, end)
	}
}

// isThousands reports whether the comma of "1,000" stands at that offset.
func isThousands(word string, at int) bool {
	return strings.HasPrefix(word[at:], ",000") && unicode.IsDigit(rune(word[0]))
}

func (s *scanner) wordRuneAfter(at, end int) bool {
	_, size := utf8.DecodeRuneInString(s.text[at:end])
	r, _ := utf8.DecodeRuneInString(s.text[at+size : end])
	return isWordRune(r)
}

// ideographs takes the words that the vocabulary knows, longest first, and
// overlapping pairs of characters from what lies between them.
func (s *scanner) ideographs(start, end int) {
	previous := -1
	for at := start; at < end; {
		if size := vocabulary().knownPrefix(s.text[at:end]); size > 0 {
			s.add(s.text[at:at+size], at, at+size)
			at, previous = at+size, -1
			continue
		}
		r, size := utf8.DecodeRuneInString(s.text[at:end])
		switch {
		case unicode.Is(unicode.Hiragana, r): // mostly grammar
			previous = -1
		case previous >= 0:
			s.add(s.text[previous:at+size], previous, at+size)
			fallthrough
		default:
			previous = at
		}
		at += size
	}
}

func (s *scanner) add(text string, start, end int) {
	w := s.parser.word(text)
	w.Start, w.End, w.Opens = start, end, s.opens
	s.opens = false
	// The language and the "only" of "it.only" are names.
	if w.Stop && !w.Opens && !isNumber(w) && (text == "Go" || len(text) > 2 && strings.HasSuffix(s.text[:start], ".")) {
		w.Stop = false
	}
	if n := len(s.words); n > 0 && !w.Opens && s.words[n-1].joins {
		last := s.words[n-1]
		if joined, ok := vocabulary().compounds[[2]string{last.Text, w.Text}]; ok {
			w = s.parser.word(joined)
			w.Start, w.End, w.Opens = last.Start, end, last.Opens
			s.words = s.words[:n-1]
		}
	}
	s.words = append(s.words, w)
}

// IsCJK reports whether the character belongs to Chinese, Japanese or Korean.
func IsCJK(r rune) bool {
	return r >= 0x3040 && (r <= 0x30ff || r >= 0x3400 && r <= 0x9fff || r >= 0xac00 && r <= 0xd7af)
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxASCII && unicode.IsMark(r) && r < 0xfe00
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }
