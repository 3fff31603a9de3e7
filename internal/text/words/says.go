package words

import (
	"strings"
	"sync"
)

// spell joins the words with spaces, and a comma for any punctuation.
// Function words of other languages stand in English.
func spell(list []Word) string {
	var b strings.Builder
	b.Grow(8 * (len(list) + 1))
	for _, w := range list {
		if w.Opens {
			b.WriteString(" ,")
		}
		b.WriteByte(' ')
		b.WriteString(w.English())
	}
	b.WriteString(" , ")
	return b.String()
}

// English returns the word's spelling, or for a function word of another language the English one.
func (w Word) English() string {
	if w.translated {
		return w.Stem
	}
	return w.Text
}

// Says reports whether the sentence holds one of the phrases, which have "|" between them. A phrase is spelled
// as [Word.Text] is ("dont" for "do not"), and a comma in it stands for any punctuation or either end.
func (s *Sentence) Says(phrases string) bool {
	const few = 32 // bytes
	if len(phrases) < few {
		for phrase := range strings.SplitSeq(phrases, "|") {
			if strings.Contains(s.spelled, " "+phrase+" ") {
				return true
			}
		}
		return false
	}
	byFirst := indexed(phrases)
	for i := 1; i < len(s.spelled); i++ {
		if s.spelled[i-1] != ' ' {
			continue
		}
		for _, phrase := range byFirst[s.spelled[i]] {
			if strings.HasPrefix(s.spelled[i:], phrase) {
				return true
			}
		}
	}
	return false
}

// indexes holds each longer list of phrases by their first bytes. The lists are the program's constants.
var indexes sync.Map

func indexed(phrases string) *[256][]string {
	known, _ := indexes.Load(phrases)
	byFirst, ok := known.(*[256][]string)
	if !ok {
		byFirst = new([256][]string)
		for phrase := range strings.SplitSeq(phrases, "|") {
			byFirst[phrase[0]] = append(byFirst[phrase[0]], phrase+" ")
		}
		indexes.Store(phrases, byFirst)
	}
	return byFirst
}
