// Package explanation finds the places in the code that had to be explained in more than one session.
package explanation

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// The turns of phrase, for [words.Sentence.Says].
const (
	asking = "why is|why does|why do we need|why do we have|what does|what is|whats|how does|explain"
	// faulting tells of how things are wrong, not of why they are so.
	faulting = "still|too|broken|broke|fails|failed|failing|error|errors|wrong|doesnt work|isnt working|" +
		"not working|should|shouldnt|looks|seems|now|maybe|think"
	reasoning = "because|since|so that|otherwise|on purpose|intentional|intentionally|deliberate|deliberately|" +
		"by design|thats why|the reason|due to|a bug|off by one|a mistake|for a reason|has to|have to|must|" +
		"needs to|is needed|, no ,|, again ,|why did you"
	protecting = "put it back|put that back|put back|change it back|restore|revert|undo|leave it|leave that|" +
		"leave the|keep it|keep that|dont remove|dont change|dont touch|dont simplify|dont delete|dont fix|" +
		"careful"
)

// Finder collects what was said about places in the code. The zero value is ready.
type Finder struct {
	byFile map[string][]*subject
	files  map[string]string // where each symbol was last seen
}

// subject is one thing about one place.
type subject struct {
	place    record.Place
	topic    []string // of the first explanation
	tellings []telling
}

// telling is one turn's explanation: the person's own, or the agent's answer to their question.
type telling struct {
	evidence []record.Evidence
	text     string
	byPerson bool
	reasoned bool // it says why, defends the code or names it
}

// Add reads one session. Sessions come oldest first.
func (f *Finder) Add(t trace.Trace) {
	if f.byFile == nil {
		f.byFile, f.files = map[string][]*subject{}, map[string]string{}
	}
	var turns []int
	for i, move := range t.Moves {
		if move.Kind.IsTurn() {
			turns = append(turns, i)
		}
	}
	turns = append(turns, len(t.Moves))
	for n, at := range turns[:len(turns)-1] {
		before, after := t.Moves[turns[max(n-1, 0)]:at], t.Moves[at:turns[n+1]]
		if told, ok := tellingIn(after); ok {
			f.note(told, placeOf(symbolIn(after[0].Text), before, after))
		}
	}
}

// tellingIn reads a short turn, the first of the moves, for its statements or for a question that the agent answers.
func tellingIn(moves []trace.Move) (t telling, ok bool) {
	const maxSentences, maxTurn = 3, 400
	turn := moves[0]
	if len(turn.Said) > maxSentences || len(turn.Text) > maxTurn {
		return t, false
	}
	var statements []string
	for i := range turn.Said {
		s := &turn.Said[i]
		symbol := symbolIn(s.Text)
		if symbol != "" && s.Says(asking) && len(turn.Said) == 1 {
			answer, ok := answerIn(symbol, moves)
			return telling{[]record.Evidence{trace.Cite(turn.Event, s.Text), answer}, answer.Quote, false, true}, ok
		}
		if s.Orders() && !s.Says(protecting) && (s.Lasting() || s.Says("use")) {
			return t, false // a rule, with its reason
		}
		t.reasoned = t.reasoned || s.Says(reasoning) || s.Says(protecting) || symbol != ""
		if text := statement(s, symbol); text != "" {
			statements = append(statements, plain.Capital(text)+".")
			t.evidence = append(t.evidence, trace.Cite(turn.Event, s.Text))
		}
	}
	t.text, t.byPerson = strings.Join(statements, " "), true
	return t, len(statements) > 0
}

// statement returns the part of a sentence that says how things are, or what the code must do and why.
// A question, a complaint and a bare order give none.
func statement(s *words.Sentence, symbol string) string {
	const shortest = 5 // words
	if s.Question || len(s.Words) < shortest {
		return ""
	}
	from := len(s.Words) // the start of the first clause that is about the code
	describes := s.Says("because|since")
	for _, c := range s.Clauses {
		if c.Head == c.To {
			continue
		}
		clause := words.Read(s.Text[s.Words[c.From].Start:s.Words[c.To-1].End])
		if clause.Says(protecting+"|i|again ,|not a bug|off by one") || clause.Pleasantry() ||
			clause.Says("you") && !clause.Says("have to|need to|must") {
			continue
		}
		at := trace.Skip(s.Words[:c.To-1], c.From, "because since and but so no")
		about := strings.EqualFold(symbol, s.Words[c.Head].Text) || clause.Says(", we")
		from, describes = min(from, at), describes || (!c.Order || about) && c.To-c.From > 2
		if describes {
			break
		}
	}
	if !describes || len(s.Words)-from < shortest {
		return ""
	}
	text := trace.From(s, from)
	if rest := words.Read(text); rest.Says(faulting) && !rest.Says("because|since|otherwise") {
		return ""
	}
	return text
}

// note joins a telling to the subject that says much the same of the same file, among the latest few.
func (f *Finder) note(t telling, place record.Place) {
	const latest, enough = 20, 2
	if place.Path = cmp.Or(place.Path, f.files[place.Symbol]); place.Path == "" {
		return
	} else if place.Symbol != "" {
		f.files[place.Symbol] = place.Path
	}
	topic, subjects := trace.Topic(t.text), f.byFile[place.Path]
	for _, s := range slices.Backward(trace.Latest(subjects, latest)) {
		named := place.Symbol != "" && place.Symbol == s.place.Symbol
		shared := len(trace.Shared(topic, s.topic))
		alike := shared >= enough && 5*shared >= 2*min(len(topic), len(s.topic))
		if alike || named && (!t.byPerson || !s.tellings[0].byPerson) {
			s.place.Symbol, s.place.Code = cmp.Or(s.place.Symbol, place.Symbol), cmp.Or(place.Code, s.place.Code)
			s.tellings = append(s.tellings, t)
			return
		}
	}
	f.byFile[place.Path] = append(subjects, &subject{place, topic, []telling{t}})
}

// answerIn returns the sentence of the agent's last reply that opens with the symbol, and so says what it is.
func answerIn(symbol string, moves []trace.Move) (record.Evidence, bool) {
	const minLength, maxLength, maxLead = 40, 240, 8
	for _, move := range slices.Backward(moves) {
		if move.Kind != record.KindReply {
			continue
		}
		for _, sentence := range words.Own(move.Text) {
			at := strings.Index(sentence, symbol)
			if at >= 0 && at <= maxLead && len(sentence) >= minLength && len(sentence) <= maxLength &&
				strings.HasSuffix(sentence, ".") {
				return trace.Cite(move.Event, sentence), true
			}
		}
		break
	}
	return record.Evidence{}, false
}

// Patterns returns the places that were asked about or explained in at least that many sessions.
func (f *Finder) Patterns(minSessions int) []record.Pattern {
	var found []record.Pattern
	for _, file := range slices.Sorted(maps.Keys(f.byFile)) {
		for _, s := range f.byFile[file] {
			if !slices.ContainsFunc(s.tellings, func(t telling) bool { return t.reasoned }) {
				continue
			}
			if p := s.pattern(); p.Occasions() >= max(minSessions, 2) {
				found = append(found, p)
			}
		}
	}
	return found
}

// pattern takes the fullest explanation. The person's own outranks the agent's.
func (s *subject) pattern() record.Pattern {
	scale := trace.Scale{Base: 0.35, PerOccasion: 0.06, Ceiling: 0.65}
	best := s.tellings[0]
	var evidence []record.Evidence
	for _, t := range s.tellings {
		evidence = append(evidence, t.evidence...)
		if t.byPerson && !best.byPerson || t.byPerson == best.byPerson && len(t.text) > len(best.text) {
			best = t
		}
	}
	place, evidence := s.place, trace.InOrder(evidence)
	if place.Symbol != "" {
		place.Code = ""
	}
	body := strings.NewReplacer("**", "", "`", "").Replace(strings.TrimLeft(best.text, "-* "))
	return record.Pattern{
		Key:  "explanation:" + cmp.Or(place.Symbol, path.Base(place.Path)) + ":" + string(evidence[0].Ref),
		Kind: record.PatternFact, Form: record.FormExplanation, Title: body, Body: body, Place: &place,
		Evidence: evidence, Score: scale.Score(evidence),
	}
}
