package model

import (
	"math"
	"slices"
	"strings"

	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/speech"
)

// WordPrefix starts the name of a feature that stands for one word.
const WordPrefix = "word "

// CorrectionFeatures describes a turn and its setting.
func CorrectionFeatures(t *speech.Turn) Features {
	f := Features{{"bias", 1}}
	f.Flag("opens", t.Opens)
	f.Flag("stopped", t.Stopped)
	f.Flag("asked", t.Asked)
	f.Flag("edited", t.Edited)
	f.Flag("objects", t.Objects)
	f.Flag("kind "+string(t.Event.Kind), true)
	var cues, reply lexicon.Cues
	var stems []string
	asks, orders, against := false, false, false
	for _, s := range t.Sentences {
		cues |= s.Cues
		asks, orders, against = asks || s.Question, orders || s.Orders(), against || s.Unwanted != 0
		for _, w := range s.Words {
			stems = append(stems, w.Stem)
		}
	}
	for _, s := range t.Reply {
		reply |= s.Cues
	}
	f.Flag("bans a means", slices.ContainsFunc(t.Sentences, bansMeans))
	f.Flag("question", asks)
	f.Flag("order", orders)
	f.Flag("against", against)
	f.Flag("mild", !against && !asks && !cues.Has("dissent", "ban", "contrast", "denial", "blame", "challenge", "restating",
		"undoing", "excess", "anger", "hesitation", "repeated", "relapse", "should", "custom", "means"))
	f.Flag("tiny", len(stems) <= 2)
	f.Flag("long", len(stems) > 60)
	f.Flag("pasted", len(t.Event.Text) > 200 && len(t.Event.Text) > 12*len(stems))
	f.Flag("shouts", strings.Contains(t.Event.Text, "!!") || strings.Contains(t.Event.Text, "??"))
	f.cues("cue ", cues)
	for _, name := range []string{"concession", "apology", "noted", "undoing", "contrast"} {
		f.Flag("reply "+name, reply.Has(name))
	}
	if len(t.Sentences) > 0 {
		f.cues("first ", t.Sentences[0].Cues)
		f.Flag("unasked no", t.Sentences[0].Cues.Has("dissent") && !t.Asked && !t.Opens)
		f.Flag("no and order", t.Sentences[0].Cues.Has("dissent") && orders && !t.Asked)
	}
	f.words(stems)
	if len(t.Reply) > 0 {
		const opening = 4 // words, in which the agent gives way or does not
		for _, w := range t.Reply[0].Words[:min(len(t.Reply[0].Words), opening)] {
			f.Add(WordPrefix+"reply "+w.Stem, 0.7)
		}
	}
	return f
}

// bansMeans recognises "we don't use X".
func bansMeans(s lexicon.Sentence) bool {
	for i, w := range s.Words {
		if w.Against && !s.Question && s.IsMeans(i) {
			return true
		}
	}
	return false
}

// StandingFeatures describes one sentence by its words and its shape.
func StandingFeatures(s *lexicon.Sentence) Features {
	f := append(make(Features, 0, len(s.Words)+6), Feature{"bias", 1})
	stems, content := make([]string, len(s.Words)), 0
	for i, w := range s.Words {
		if stems[i] = w.Stem; !w.Stop {
			content++
		}
	}
	f.Flag("order", s.Orders())
	f.Flag("question", s.Question)
	f.Flag("against", s.Unwanted != 0)
	f.Flag("empty", content == 0)
	f.cues("cue ", s.Cues)
	f.Add("length", math.Log(float64(content+1)/6))
	f.words(stems)
	return f
}

func (f *Features) cues(prefix string, cues lexicon.Cues) {
	for _, name := range cues.Names() {
		f.Add(prefix+name, 1)
	}
}

// words adds each stem once, weighing less in a longer text.
func (f *Features) words(stems []string) {
	slices.Sort(stems)
	stems = slices.Compact(stems)
	weight := 1 / math.Sqrt(1+float64(len(stems))/8)
	for _, stem := range stems {
		f.Add(WordPrefix+stem, weight)
	}
}
