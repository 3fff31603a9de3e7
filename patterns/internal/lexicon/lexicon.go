// Package lexicon holds what the miner knows before it reads anything: the things that developers
// commonly tell agents (themes.txt), and the cues that its models weigh (cues.txt). Start with [Reader].
package lexicon

import (
	_ "embed" // for the catalogues
	"slices"
	"sync"

	"minectl/internal/text/words"
)

var (
	//go:embed cues.txt
	cuesSource string
	//go:embed themes.txt
	themesSource string

	cues   = sync.OnceValue(func() *catalogue { return mustCompile(cuesSource) })
	themes = sync.OnceValue(func() *catalogue { return mustCompile(themesSource) })
)

func mustCompile(source string) *catalogue {
	c, err := compile(source)
	if err != nil {
		panic(err) // the source is embedded, and every test compiles it
	}
	return c
}

// Cues is a set of the entries of cues.txt.
type Cues uint64

// CuesNamed returns the set of the named cues.
func CuesNamed(names ...string) (set Cues) {
	for _, name := range names {
		i := slices.IndexFunc(cues().Entries, func(e entry) bool { return e.Name == name })
		if i < 0 {
			panic("no cue is named " + name)
		}
		set |= 1 << i
	}
	return set
}

// Has reports whether the set has any of the named cues.
func (c Cues) Has(names ...string) bool { return c&CuesNamed(names...) != 0 }

// Names lists the set's cues.
func (c Cues) Names() []string {
	var names []string
	for i, e := range cues().Entries {
		if c>>i&1 == 1 {
			names = append(names, e.Name)
		}
	}
	return names
}

// IsChore reports whether the stem is one of those that everyone's "commit and push" is made of.
func IsChore(stem string) bool {
	return words.Among(stem, "commit push pr merg branch main git plan ship diff")
}

// Sentence is a sentence with what the lexicon recognises in it.
type Sentence struct {
	words.Sentence
	Cues   Cues
	Themes []Hit
}

// Rules reports whether the sentence lays down a rule, or reminds the agent of one.
func (s *Sentence) Rules() bool {
	return s.Lasting() || !s.Question && s.Cues.Has("reminder", "repeated", "custom")
}

// Reader reads sentences. It is not safe for concurrent use.
type Reader struct{ cues, themes *matcher }

// NewReader returns a reader.
func NewReader() *Reader { return &Reader{cues: newMatcher(cues()), themes: newMatcher(themes())} }

// Read analyses one sentence.
func (r *Reader) Read(text string) Sentence {
	s := r.ReadCues(text)
	s.Themes = r.themes.Match(&s.Sentence)
	return s
}

// ReadCues is Read without the themes.
func (r *Reader) ReadCues(text string) Sentence {
	s := Sentence{Sentence: words.Read(text)}
	for _, hit := range r.cues.Match(&s.Sentence) {
		s.Cues |= 1 << hit.Entry
	}
	return s
}
