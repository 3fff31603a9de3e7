// Package recur finds what a person keeps saying. It gathers many overlapping groups
// of sentences, ranks them, and keeps the best that differ. Start with [History.Choose].
package recur

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/model"
	"minectl/patterns/internal/speech"
)

const day = 24 * time.Hour

// Turn is what is kept of a person's turn.
type Turn struct {
	Cited    record.Evidence // without a quote
	occasion int32           // its session, or one day of a long session
	response []term          // what the agent said and did next, by id
	pieces   []string        // see piecesOf
}

// term is a content word of a saying.
type term struct {
	id                int32
	at                uint8 // its position among all the words
	against, unwanted bool
	continues         bool    // it is of one piece with the word before: part of a path, or an overlapping pair of characters
	weight            float32 // in the saying's unit vector; 0 for a repeat
}

// Saying is one sentence that the person wrote.
type Saying struct {
	Turn     int32
	Text     string
	Standing float64 // the log odds that it is meant to last
	Rules    bool    // see lexicon.Sentence.Rules

	terms    []term
	clauses  []words.Span
	orders   words.Span // the words of the clauses that are orders
	themes   []lexicon.Hit
	cues     lexicon.Cues
	numbered bool
	follows  bool // another sentence of the turn came first
	insists  bool // it pushes back or lays down a rule, in a turn short enough to be about that
}

type stem struct {
	text    string
	light   bool
	chore   bool     // see lexicon.IsChore; a number says as little
	rivals  []string // their stems
	sayings []int32
	// Sums over those sayings: a word of long turns, or of failures and screens, is the day's work.
	turnLengths, troubles float64
}

// History is the digest of everything that a person typed in one project.
type History struct {
	Turns   []Turn
	Sayings []Saying

	weights     *model.Weights
	stems       []stem
	stemIDs     map[string]int32
	occasions   int32
	responseIDs map[string]int32
	scratch     accumulator
	described   model.Features // scratch too
}

// NewHistory returns an empty history, which the weights will judge.
func NewHistory(weights *model.Weights) *History {
	return &History{weights: weights, stemIDs: map[string]int32{}, responseIDs: map[string]int32{}}
}

// Add digests one session's turns, and returns those that are corrections.
func (h *History) Add(turns []speech.Turn) (corrections []record.Ref) {
	var began time.Time
	for i := range turns {
		t := &turns[i]
		pleased := len(t.Sentences) == 1 && t.Sentences[0].Pleasantry() && t.Sentences[0].Words[0].Text == "no" &&
			len(t.Sentences[0].Clauses) > 1 && t.Sentences[0].Clauses[0].To > 1
		corrects := !pleased && h.weights.Correction.Logit(model.CorrectionFeatures(t)) > 0
		if corrects {
			corrections = append(corrections, t.Event.Ref)
		}
		if t.Resend {
			continue
		}
		if began.IsZero() || t.Event.Time.Sub(began) >= day {
			began = t.Event.Time.Add(time.Nanosecond) // never zero, so that undated turns share an occasion
			h.occasions++
		}
		h.Turns = append(h.Turns, Turn{t.Event.Cite(""), h.occasions, h.responseTerms(t.Response), piecesOf(t)})
		for j, s := range t.Meant() {
			if isInvocation(s.Text) {
				continue
			}
			h.addSaying(&s, len(t.Event.Text), j > 0, insists(t, &s, corrects))
		}
	}
	return corrections
}

// Short reports whether the history is far shorter than those that the models learnt from. They trust any repeat in it.
func (h *History) Short() bool { return len(h.Turns) < 80 }

// isInvocation recognises a slash command with hardly an argument, for which there is an artifact already.
func isInvocation(text string) bool {
	return strings.HasPrefix(text, "/") && strings.Count(text, " ") < 3
}

func (h *History) addSaying(s *lexicon.Sentence, turnLength int, follows, insists bool) {
	id := int32(len(h.Sayings))
	saying := Saying{
		Turn: int32(len(h.Turns) - 1), Text: strings.Clone(s.Text), // the rest of the turn may be a huge paste
		Standing: h.weights.Standing.Logit(model.StandingFeatures(s)), Rules: s.Rules(),
		themes: s.Themes, cues: s.Cues, follows: follows, insists: insists,
		numbered: strings.ContainsAny(s.Text, "0123456789"),
	}
	for i, w := range s.Words {
		if w.Stop && (!isNumber(w.Text) || s.Names(i)) {
			continue
		}
		if s.Text[0] == '/' && !strings.Contains(s.Text[:w.Start], " ") {
			continue // a slash command's name
		}
		t := term{id: h.stemID(w.Stem), at: uint8(i), against: w.Against, unwanted: s.Unwanted.Has(i)}
		t.continues = i > 0 && (s.Words[i-1].End > w.Start ||
			w.Text[0] < utf8.RuneSelf && !strings.ContainsAny(s.Text[s.Words[i-1].End:w.Start], " \n,，"))
		st := &h.stems[t.id]
		st.light = w.Light
		if rivals := words.Rivals(w.Text); st.rivals == nil && rivals != nil {
			st.rivals = words.Stems(strings.Join(rivals, " "))
		}
		if n := len(st.sayings); n == 0 || st.sayings[n-1] != id {
			st.sayings, t.weight = append(st.sayings, id), 1
			st.turnLengths += math.Log(float64(turnLength) / 100)
			st.troubles += one(s.Cues.Has("failure", "product"))
		}
		saying.terms = append(saying.terms, t)
	}
	for _, c := range s.Clauses {
		saying.clauses = append(saying.clauses, words.Range(c.From, c.To))
		if c.Order {
			saying.orders |= words.Range(c.From, c.To)
		}
	}
	if len(saying.terms) > 0 {
		h.Sayings = append(h.Sayings, saying)
	}
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

func (h *History) stemID(text string) int32 {
	id, ok := h.stemIDs[text]
	if !ok {
		id = int32(len(h.stems))
		h.stemIDs[text] = id
		h.stems = append(h.stems, stem{text: text, chore: lexicon.IsChore(text) || isNumber(text)})
	}
	return id
}

func (h *History) responseTerms(response []string) []term {
	terms := make([]term, len(response))
	for i, text := range response {
		if _, ok := h.responseIDs[text]; !ok {
			h.responseIDs[text] = int32(len(h.responseIDs))
		}
		terms[i] = term{id: h.responseIDs[text], weight: 1}
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.id, b.id) })
	return terms
}

// rivals returns those of a stem's rivals that the person has named.
func (h *History) rivals(id int32) (ids []int32) {
	for _, text := range h.stems[id].rivals {
		if rival, ok := h.stemIDs[text]; ok {
			ids = append(ids, rival)
		}
	}
	return ids
}

// around widens a span to the whole clauses that it touches.
func (s *Saying) around(span words.Span) (whole words.Span) {
	for _, c := range s.clauses {
		if c&span != 0 {
			whole |= c
		}
	}
	return whole
}

// find returns the saying's first use of a stem.
func (s *Saying) find(id int32) (term, bool) {
	if i := slices.IndexFunc(s.terms, func(t term) bool { return t.id == id }); i >= 0 {
		return s.terms[i], true
	}
	return term{}, false
}

// any reports whether one of the saying's terms within the span passes.
func (s *Saying) any(span words.Span, pass func(term) bool) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return span.Has(int(t.at)) && pass(t) })
}
