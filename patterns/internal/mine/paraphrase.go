package mine

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/embed"
	"minectl/internal/text/words"
	"minectl/patterns/internal/model"
	"minectl/patterns/internal/recur"
	"minectl/patterns/internal/wording"
)

const (
	// sameMeaning is the cosine from which two sentences say one thing.
	sameMeaning = 0.8
	// fewWords is the similarity below which words alone cannot tell that two sentences are alike.
	fewWords = 0.4
	// leastLasting is the log odds of being a rule from which a sentence may start a pattern.
	leastLasting = -1
	// maxSeeds bounds the sentences that are compared with all others.
	maxSeeds = 300
)

// sentence is a saying that has a vector.
type sentence struct {
	*recur.Saying
	cited  record.Evidence
	vector []float32
}

// lasting is the log odds that the sentence is a rule. With no shared word to back it, saying "always" counts for more.
func (s sentence) lasting() float64 {
	if s.Rules {
		return s.Standing + 1
	}
	return s.Standing
}

// withParaphrases uses a sentence model, if there is one, for what words miss: it
// adds rewordings and translations to the patterns, and finds patterns whose
// sentences share no word. Turns that a language model has read are left alone.
func (m *Miner) withParaphrases(found []record.Pattern) []record.Pattern {
	if m.options.Embed == nil {
		return found
	}
	sentences := m.embedded()
	var kept []record.Pattern
	cited := map[record.Ref]bool{}
	for _, p := range found {
		if p.Form == "" {
			p.Evidence = citing(p.Evidence, m.restating(p, sentences), p.Reverses)
		}
		if p.Origin != record.OriginMiner ||
			!slices.ContainsFunc(kept, func(better record.Pattern) bool { return m.translates(p, better) }) {
			kept = append(kept, p)
		}
		for _, e := range p.Evidence {
			cited[e.Ref] = cited[e.Ref] || p.Score >= worthShowing
		}
	}
	return append(kept, m.unworded(slices.DeleteFunc(sentences, func(s sentence) bool {
		return cited[s.cited.Ref]
	}))...)
}

func (m *Miner) embedded() []sentence {
	var sentences []sentence
	for i := range m.history.Sayings {
		s := &m.history.Sayings[i]
		cited := m.history.Turns[s.Turn].Cited
		if vector := m.vectorOf(s.Text); vector != nil && strings.Contains(s.Text, " ") && !m.options.Read[cited.Ref] {
			cited.Quote = s.Text
			sentences = append(sentences, sentence{s, cited, vector})
		}
	}
	return sentences
}

// vectorOf passes over a sentence with a link, whose many tokens would outweigh its words.
func (m *Miner) vectorOf(text string) []float32 {
	if strings.Contains(text, "://") {
		return nil
	}
	return m.options.Embed(text)
}

// telling returns the quote that is most like the title. The mean of all quotes would be near any talk on their topic.
func telling(p record.Pattern) string {
	return slices.MaxFunc(p.Evidence, func(a, b record.Evidence) int {
		return cmp.Compare(words.Similarity(a.Quote, p.Title), words.Similarity(b.Quote, p.Title))
	}).Quote
}

func (m *Miner) restating(p record.Pattern, sentences []sentence) []sentence {
	if len(p.Evidence) == 0 {
		return nil
	}
	quote := telling(p)
	if vector := m.vectorOf(quote); vector != nil {
		return near(sentences, vector, quote)
	}
	return nil
}

// near finds the text's meaning in other words. Where the words are much the same, the one that
// differs decides ("tabs", "spaces", "not"), and a vector hardly shows it.
func near(sentences []sentence, vector []float32, text string) []sentence {
	var found []sentence
	for _, s := range sentences {
		if embed.Cosine(s.vector, vector) >= sameMeaning && rewords(s.Text, text) {
			found = append(found, s)
		}
	}
	return found
}

func rewords(a, b string) bool {
	return words.Similarity(a, b) < fewWords && words.Negated(a) == words.Negated(b) && !words.Opposed(a, b)
}

// citing adds the sentences' turns to the evidence, each once, and none that was overruled.
func citing(evidence []record.Evidence, sentences []sentence, overruled []record.Ref) []record.Evidence {
	evidence, cited := slices.Clone(evidence), refs(evidence)
	for _, s := range sentences {
		if !cited[s.cited.Ref] && !slices.Contains(overruled, s.cited.Ref) {
			evidence, cited[s.cited.Ref] = append(evidence, s.cited), true
		}
	}
	slices.SortStableFunc(evidence, func(a, b record.Evidence) int { return a.Time.Compare(b.Time) })
	return evidence
}

// translates reports whether a pattern is a better one in other words, which has by now taken in its turns.
func (m *Miner) translates(p, better record.Pattern) bool {
	if 2*overlap(p.Evidence, better.Evidence) <= len(p.Evidence) {
		return false
	}
	own, other := m.vectorOf(telling(p)), m.vectorOf(telling(better))
	return own != nil && other != nil && embed.Cosine(own, other) >= sameMeaning && rewords(telling(p), telling(better))
}

// unworded starts a pattern from each sentence that sounds lasting and was said again in other words.
func (m *Miner) unworded(sentences []sentence) []record.Pattern {
	seeds := slices.DeleteFunc(slices.Clone(sentences), func(s sentence) bool { return s.lasting() < leastLasting })
	slices.SortStableFunc(seeds, func(a, b sentence) int { return cmp.Compare(b.lasting(), a.lasting()) })
	var found []record.Pattern
	taken, taste := map[record.Ref]bool{}, newTaste(m.options.Verdicts)
	for _, seed := range seeds[:min(len(seeds), maxSeeds)] {
		group := slices.DeleteFunc(near(sentences, seed.vector, seed.Text), func(s sentence) bool {
			return taken[s.cited.Ref]
		})
		evidence := citing([]record.Evidence{seed.cited}, group, nil)
		occasions := record.Pattern{Evidence: evidence}.Occasions()
		if taken[seed.cited.Ref] || occasions < 2 {
			continue
		}
		p := wording.Describe(m.lexicon, []recur.Quote{{Text: seed.Text, Words: ^words.Span(0)}}, nil, 0).Pattern
		if p.NeedsWording || p.Kind == record.PatternWorkflow || words.GrantsPermission(p.Title) {
			continue
		}
		p.Origin, p.Evidence = record.OriginMiner, evidence
		p.Score = round(model.Probability(min(seed.lasting(),
			1)+math.Log(float64(occasions)/3)+taste.shift(p)) * m.freshness(p))
		for _, e := range evidence {
			taken[e.Ref] = true
		}
		found = append(found, p)
	}
	return found
}
