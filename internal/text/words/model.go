package words

import (
	"embed"
	"math"
	"strconv"
	"strings"
	"sync"
)

// tones holds a logistic model for each thing that is said in too many ways to list. A line is a weight and a
// feature. The miner's refit command writes them, from invented sentences.
//
//go:embed tones
var tones embed.FS

// The stems that may name a merge, a deployment or a publication, and a deletion.
const (
	shippingStems = "merg automerg land deploy publish republish releas ship promot upload forc appli"
	deletingStems = "delet drop wipe purg prune destroy cleanup nuke eras truncat tear reset"
)

// Feature is something that a model weighs: a stem, two words in a row, or a mark in angle brackets.
type Feature [2]string

// Features yields what the models are told about the sentence. Punctuation and either end stand as words.
func (s *Sentence) Features(yield func(Feature, float64)) {
	content, last := 0, "^"
	each := 2 / math.Sqrt(float64(len(s.Words)+2)) // or a long sentence would add up to some tone by chance
	for i, w := range s.Words {
		// Of the commas only the first and the last count, or a list would say one thing many times.
		if w.Opens && i > 0 && (i == s.Clauses[min(1, len(s.Clauses)-1)].From || i == s.Clauses[len(s.Clauses)-1].From) {
			yield(Feature{last, ","}, each)
			last = ","
		}
		if w.Against {
			yield(Feature{"<against>", w.Stem}, each)
		} else {
			yield(Feature{w.Stem}, each)
		}
		yield(Feature{last, w.Stem}, each)
		if shape := shapeOf(w); shape != "" {
			yield(Feature{last, shape}, each)
		}
		s.aroundDeed(i, func(f Feature) { yield(f, each) })
		if last = w.Stem; !w.Stop {
			content++
		}
	}
	yield(Feature{last, "$"}, each)
	yield(Feature{"<bias>"}, 1)
	yield(Feature{"<length>"}, math.Log(float64(1+content)))
	if s.Orders() {
		yield(Feature{"<order>"}, 1)
	}
	if strings.ContainsAny(s.Text, "?？") {
		yield(Feature{"<question>"}, 1)
	}
}

// aroundDeed yields the words near a merge, a deletion or the like. They say whether it is ordered, and of what.
func (s *Sentence) aroundDeed(i int, yield func(Feature)) {
	const reach = 4
	var deed string
	switch w := s.Words[i]; {
	case Among(w.Stem, shippingStems):
		deed = "ship"
	case Among(w.Stem, deletingStems):
		deed = "delete"
	default:
		return
	}
	if s.Words[i].Against {
		deed = "never-" + deed
	}
	for _, w := range s.Words[max(0, i-reach):i] {
		yield(Feature{w.Stem, "…" + deed})
	}
	for _, w := range s.Words[i+1 : min(len(s.Words), i+1+reach)] {
		yield(Feature{deed + "…", w.Stem})
	}
}

// shapeOf lets "always fails" and "you broke" stand for verbs that no invented sentence has.
func shapeOf(w Word) string {
	switch {
	case w.Stop:
		return ""
	case IsVerb(w):
		return "-verb"
	case strings.HasSuffix(w.Text, "ed"):
		return "-ed"
	case strings.HasSuffix(w.Text, "s"):
		return "-s"
	default:
		return "-word"
	}
}

// tone returns a test by the named model.
func tone(name string) func(*Sentence) bool {
	odds := logOdds(name)
	return func(s *Sentence) bool { return odds(s) > 0 }
}

// logOdds returns the named model, which is read on first use so that the hook program starts quickly.
func logOdds(name string) func(*Sentence) float64 {
	model := sync.OnceValue(func() map[Feature]float64 {
		text, _ := tones.ReadFile("tones/" + name + ".txt") // it is embedded
		weights := make(map[Feature]float64, len(text)/16)
		for line := range strings.Lines(string(text)) {
			weight, feature, _ := strings.Cut(strings.TrimSpace(line), " ")
			first, second, _ := strings.Cut(feature, " ")
			weights[Feature{first, second}], _ = strconv.ParseFloat(weight, 64) // the refit command wrote it
		}
		return weights
	})
	return func(s *Sentence) float64 {
		weights, logit := model(), 0.0
		// The conversion stops the compiler fusing the operations, which it does on some processors only.
		s.Features(func(f Feature, value float64) { logit += float64(weights[f] * value) })
		return logit
	}
}
