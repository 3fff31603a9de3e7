package wording

import (
	"slices"
	"strings"
	"unicode"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/recur"
)

// form is how near a piece of a sentence comes to being an instruction.
type form int

const (
	remark    form = iota // a symptom, a complaint or a question
	statement             // "the API lives in services/api"
	norm                  // "timestamps must be UTC", "no default exports"
	order                 // "store timestamps in UTC"
)

// The lengths, in words, from which a sentence is likely, and very likely, to be about one task.
const short, long = 10, 25

// quote is a sentence of a group, and the title that it would make.
type quote struct {
	lexicon.Sentence
	core     words.Span     // the words that put it in the group
	piece    words.Sentence // the clauses around them, which can stand alone
	reason   string
	standing float64 // the log odds that it is meant to last

	title  string
	form   form
	steps  int     // orders in the piece
	bans   bool    // it speaks against something
	firm   bool    // it bans something, or says when it applies
	errand bool    // it says neither that nor how a thing is done
	urges  bool    // it is added to another request, or said as a reminder
	recurs float64 // the share of the title's content that other quotes have too
	gain   float64 // how much of what recurs the title has
	sound  bool    // the title tells an agent that has seen nothing else what was meant
}

func readQuotes(reader *lexicon.Reader, said []recur.Quote) []*quote {
	quotes, shared := make([]*quote, len(said)), map[string]float64{}
	misses, uses := false, false
	for i, s := range said {
		q := &quote{Sentence: reader.ReadCues(s.Text), core: s.Words, standing: s.Standing}
		q.urges = s.Rides || q.Rules() || q.Complains() || q.Says("also|too|as well|, and|ensure")
		stems := map[string]bool{}
		for _, w := range q.Words {
			stems[w.Stem] = true
		}
		for stem := range stems {
			shared[stem]++
		}
		misses = misses || q.Says("forgot|missing|where is|wheres|where are|you didnt|still no|there no")
		quotes[i], uses = q, uses || q.Says("use")
	}
	for stem, n := range shared {
		if len(said) > 1 {
			shared[stem] = (n - 1) / float64(len(said)-1)
		}
	}
	insisting := share(quotes, (*quote).insists)
	for _, q := range quotes {
		q.cut(shared)
		q.word(uses)
		q.weigh(shared)
		// Beside "you forgot the changelog", "no changelog" and "the changelog isn't updated" miss one.
		lacks := strings.HasPrefix(q.title, "No ") || q.form == statement && words.Negated(q.title)
		q.sound = q.isSound(shared, insisting, len(quotes) > 2) && (!misses || !lacks)
	}
	return quotes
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
func (q *quote) weigh(shared map[string]float64) {
	const expected = 0.15 // the share below which a word makes a title worse
	var content, recurring float64
	var wanted, unwanted bool
	for _, w := range words.ClaimOf(q.title).Terms() {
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
	for _, bonus := range []bool{wanted && unwanted, q.Rules(), q.reason != "", limited} {
		if bonus {
			q.gain += 0.35
		}
	}
}

// isSound reports whether the title can stand as it is. What only this quote says may be
// about one task, so the less plainly it is a rule, the more of it must recur.
func (q *quote) isSound(shared map[string]float64, insisting float64, repeated bool) bool {
	title, insisted := words.Read(q.title), insisting >= 0.5
	if q.form == remark || q.Tentative() || q.Passing() || len(title.Words) < 2 || strings.HasSuffix(q.Text, ":") ||
		unfit.MatchString(q.title) {
		return false
	}
	for i, w := range title.Words {
		particular := strings.ContainsFunc(w.Text, unicode.IsDigit) && (!insisted || len(w.Text) > 3) ||
			code.MatchString(q.title[w.Start:w.End])
		if particular && shared[w.Stem] < 0.3 && !q.Rules() && !w.Against || title.Names(i) ||
			dangles(title.Words, i) && !strings.Contains(q.title[w.End:], ": ") {
			return false
		}
	}
	switch {
	case !slices.ContainsFunc(title.Words, func(w words.Word) bool { return !w.Stop && !w.Light }) &&
		len(words.ClaimOf(q.title).Values()) == 0:
		return false
	case q.piece.Lasting() && !q.piece.Says("no longer") && q.form != statement && len(title.Words) <= long:
		return q.recurs > 0
	case len(title.Words) > short:
		return q.recurs > 0.9 && q.form != statement && repeated && (q.insists() || len(title.Words) <= long) &&
			len(q.Words) < words.MaxWords
	case q.form == statement:
		return (insisted || q.Rules()) && q.recurs >= 0.5
	case insisted && q.insists() && repeated:
		return q.recurs > 0.2
	case q.Rules() || q.bans || q.firm && insisting > 0.3:
		return q.recurs >= 0.5
	default:
		return q.recurs >= 0.85 && (repeated || q.firm || strings.ContainsFunc(q.title, unicode.IsDigit)) ||
			insisted && repeated && q.recurs >= 0.5
	}
}

// merit orders the quotes as titles.
func (q *quote) merit() float64 {
	merit := q.gain + [...]float64{remark: -1, statement: -0.8, norm: -0.5, order: 0}[q.form]
	if q.sound {
		if merit += 100; !q.errand {
			merit += 100
		}
		if q.firm {
			merit += 0.5
		}
	}
	return merit
}

// dangles reports whether the word refers to something that the title does not name.
func dangles(list []words.Word, i int) bool {
	switch list[i].Text {
	case "his", "her", "accordingly", "ones", "ill", "im", "myself":
		return true
	case "both":
		return !slices.ContainsFunc(list[i:min(len(list), i+4)], func(w words.Word) bool { return w.Text == "and" })
	case "i", "my":
		return i == 0 || !list[i-1].Is("unless until if when before after without")
	case "above", "below", "latter", "former", "one":
		return i > 0 && list[i-1].Text == "the" || i+1 == len(list) || list[i+1].Opens ||
			list[i+1].Stop && !unicode.IsDigit(rune(list[i+1].Text[0]))
	case "these", "those", "this":
		return i+1 == len(list) || !list[i+1].Is("repo repository project codebase machine laptop computer box")
	case "that", "it", "them":
		named := false
		for _, w := range list[min(i, 1) : i+1] {
			if named && (w.Opens || w.Is("and then that when whenever if unless until before after once while")) {
				return false
			}
			named = named || !w.Stop && !w.Light
		}
		return i == 0 || list[i].Text != "that" || !words.Among(list[i-1].Stem, "ensure anyth everyth")
	default:
		return false
	}
}
