package wording

import (
	"slices"
	"strings"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/recur"
)

// form is how near a piece of a sentence comes to being an instruction.
type form int

const (
	remark    form = iota // a symptom, a complaint or a question
	statement             // "the API lives in services/api"
	unknown               // none of these, such as "diagrams in Mermaid"
	norm                  // "timestamps must be UTC", "no default exports"
	order                 // "store timestamps in UTC"
)

// quote is a sentence of a group, and the title that it would make.
type quote struct {
	lexicon.Sentence
	core   words.Span     // the words that put it in the group
	piece  words.Sentence // the clauses around them, which can stand alone
	reason string
	idle   float64 // the log odds that it is no instruction that lasts

	title  string
	form   form
	steps  int     // orders in the piece
	bans   bool    // it speaks against something
	firm   bool    // it bans something, or says when it applies
	errand bool    // it says neither that nor how a thing is done
	valued bool    // it sets a number or another value
	urges  bool    // it is added to another request, or said as a reminder
	recurs float64 // the share of the title's content that other quotes have too
	gain   float64 // how much of what recurs the title has
	sound  bool    // the title says what was meant, and points at nothing outside itself
	ease   float64 // from 0, the title can be an entry as it stands
}

func readQuotes(reader *lexicon.Reader, said []recur.Quote, caution float64) []*quote {
	quotes, shared := make([]*quote, len(said)), map[string]float64{}
	uses := false
	for i, s := range said {
		q := &quote{Sentence: reader.ReadCues(s.Text), core: s.Words}
		q.urges = s.Rides || q.Rules() || q.Complains() || q.Says("also|too|as well|, and|ensure")
		stems := map[string]bool{}
		for _, w := range q.Words {
			stems[w.Stem] = true
		}
		for stem := range stems {
			shared[stem]++
		}
		quotes[i], uses = q, uses || q.Says("use")
	}
	for stem, n := range shared {
		if len(said) > 1 {
			shared[stem] = (n - 1) / float64(len(said)-1)
		}
	}
	insisting, misses := share(quotes, (*quote).insists), slices.ContainsFunc(quotes, (*quote).misses)
	for _, q := range quotes {
		q.cut(shared)
		q.word(uses)
		title, claim := words.Read(q.title), words.ClaimOf(q.title)
		q.errand = !q.firm && q.form == order && title.ErrandOdds() > -1 // a useless entry costs more than a doubt
		q.valued = len(claim.Values()) > 0
		q.weigh(claim, shared)
		// Beside "you forgot the changelog", "no changelog" and "the changelog isn't updated" miss one.
		lacks := strings.HasPrefix(q.title, "No ") || q.form == statement && words.Negated(q.title)
		q.sound = q.isSound(&title, shared) && (!misses || !lacks)
		q.judge(&title, quotes, insisting-caution)
	}
	return quotes
}

func (q *quote) misses() bool {
	return q.Says(missing) || q.Says("missing|where is|wheres|where are|still no")
}

func (q *quote) insists() bool {
	return q.Rules() || q.Complains() || q.Cues.Has("ban", "contrast", "dissent", "blame", "ensure") ||
		q.Cues.Has("should") && !q.Tentative()
}

// cut finds the piece: the parts of the sentence that hold its core, and those beside them that recur too.
func (q *quote) cut(shared map[string]float64) {
	// Sentences come joined only where one governs the other.
	if q.InterruptsBan() || len(words.Sentences(q.Text)) > 1 {
		q.piece = words.Read(q.Text)
		return
	}
	recurs := func(from, to int) bool {
		var content, recurring int
		for _, w := range q.Words[q.Clauses[from].From:q.Clauses[to-1].To] {
			if !w.Stop && !w.Light {
				if content++; shared[w.Stem] >= 0.4 {
					recurring++
				}
			}
		}
		return 2*recurring > content
	}
	from, to := 0, len(q.Clauses)
	for i := 1; i < to; i++ {
		switch at := q.Clauses[i].From; {
		case q.core&words.Range(0, at) == 0 && q.mayStartAt(i) && !recurs(from, i):
			from = i
		case q.core>>at == 0 && q.mayEndAt(i) && !recurs(i, to):
			to = i
		}
	}
	end := len(q.Text)
	if to < len(q.Clauses) {
		end = q.begin(q.Clauses[to].From)
	}
	text := q.Text[q.begin(q.Clauses[from].From):end]
	if claim, reason := words.SplitReason(text); reason != "" && !q.Tentative() {
		if text = claim; !momentary.MatchString(reason) {
			q.reason = tidy(reason)
		}
	}
	q.piece = words.Read(text)
}

// mayStartAt reports whether a clause means the same without those before
// it, none of which negates it or sets a condition.
func (q *quote) mayStartAt(clause int) bool {
	c := q.Clauses[clause]
	describes := !q.Clauses[clause-1].Order ||
		slices.ContainsFunc(q.Words[q.Clauses[clause-1].From:c.From], func(w words.Word) bool { return w.Is("is are") })
	if first := q.Words[c.From]; first.Text == "and" && !first.Opens && describes {
		return false // "the keys are renewed and present in the vault"
	}
	if q.Words[c.From].Text == "no" && !q.Clauses[clause-1].Order && c.From > 3 && !q.Complains() {
		return false // "integration tests hit the database, no mocks"
	}
	if !c.Order && (c.Head == c.To || !q.Clauses[clause-1].Order && q.Clauses[clause-1].Head < c.From-2) &&
		!q.Says(", "+q.Words[c.From].Text+" ,") {
		return false
	}
	return !slices.ContainsFunc(q.Clauses[:clause], func(before words.Clause) bool {
		head := q.Words[min(before.Head, before.To-1)]
		return setsScene(head) || !c.Order && before.Order ||
			q.Words[before.To-1].Against && q.Words[c.From].Text != "but" && before.Order
	})
}

// setsScene reports whether a clause that opens with the word says when or where the next one holds.
func setsScene(w words.Word) bool {
	const scenes = "if when whenever before after once unless until while in for on with during at every each as " +
		"except where to only inside"
	return words.Among(w.English(), scenes)
}

// mayEndAt reports whether a clause starts another request, so that nothing from there on limits what came before.
func (q *quote) mayEndAt(clause int) bool {
	c := q.Clauses[clause]
	rest := words.Read(q.Text[q.Words[c.From].Start:])
	sharesObject := !q.Words[c.From].Opens && q.Words[max(0, c.From-2)].Text == "to" && words.IsVerb(q.Words[c.From-1])
	return c.Order && !sharesObject && rest.Says(", and|, then|, also") && q.Unwanted>>q.Clauses[clause-1].From == 0 &&
		!rest.Says("but|or|only|instead|if|when|whenever|before|after|unless|until|except")
}

// begin returns where a word starts, with any quote or dash that opens it.
func (q *quote) begin(word int) int { return begin(&q.Sentence.Sentence, word) }

func begin(s *words.Sentence, word int) int {
	return len(strings.TrimRight(s.Text[:s.Words[word].Start], "`\"'-./@~[$%#*"))
}

// weigh compares the title's words with those of the other quotes.
func (q *quote) weigh(title words.Claim, shared map[string]float64) {
	const expected = 0.15 // the share below which a word makes a title worse
	var content, recurring float64
	var wanted, unwanted bool
	for _, w := range title.Terms() {
		weight := 0.3
		if !w.Light {
			weight, wanted, unwanted = 1, wanted || !w.Against, unwanted || w.Against
		}
		content, q.gain = content+weight, q.gain+weight*(shared[w.Stem]-expected)
		if shared[w.Stem] >= 0.2 {
			recurring += weight
		}
	}
	q.recurs = recurring / max(content, 0.1)
	limited := q.piece.Says("unless|except|until|before|after|when|only")
	q.gain += when(wanted && unwanted, 0.35) + when(q.Rules(), 0.35) + when(q.reason != "", 0.35) + when(limited, 0.35)
}
