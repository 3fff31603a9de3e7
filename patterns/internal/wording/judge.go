package wording

import (
	"slices"
	"strings"
	"unicode"

	"minectl/internal/text/words"
)

func (q *quote) isSound(title *words.Sentence, shared map[string]float64) bool {
	if !q.takesSide() || q.Tentative() || q.Passing() || len(title.Words) < 2 || strings.HasSuffix(q.Text, ":") ||
		len(q.Words) == words.MaxWords || q.recurs == 0 || unfit.MatchString(q.title) {
		return false
	}
	for i, w := range title.Words {
		stray := unicode.IsDigit(rune(w.Text[0])) && shared[w.Stem] < 0.3 && !q.insists() // it may be the day's number
		if stray || title.Names(i) || dangles(title.Words, i) && !strings.Contains(q.title[w.End:], ": ") {
			return false
		}
	}
	return slices.ContainsFunc(title.Words, func(w words.Word) bool { return !w.Stop && !w.Light }) || q.valued
}

// takesSide reports whether the piece shows that it asks for what it names. "Mocks everywhere" and "the hooks are
// skipped" may as well complain of it, and no model can tell.
func (q *quote) takesSide() bool {
	const prescribing = "please|pls|need|needs|get|gets|go|goes|come|comes|start|starts|end|ends|stay|stays|follow|" +
		"follows|take|takes|allowed|banned|prefer|so they|so it|so that"
	s := &q.piece
	switch {
	case q.form == remark, q.form == unknown && onlyScope.MatchString(q.title):
		return false
	case s.Clauses[0].To <= 3 && s.Says("everywhere") && !s.Says("use|add|keep|put|write|prefer|no|please|except"):
		return false // "inline styles everywhere" only looks like an order
	case q.form >= norm || s.Lasting() || s.Says(prescribing):
		return true
	case q.form == statement:
		return q.Rules() || !passive.MatchString(s.Text) || s.Says("only|nowhere|not|never")
	default:
		return s.Says(", not|only|unless|except|never|nothing|at most|rather") ||
			s.Orders() && !s.Says(", no|so no|so skip|fix it")
	}
}

// judge adds how the title was said to what the models make of it. That the quote is not idle earns nothing,
// since most real errands are not.
func (q *quote) judge(title *words.Sentence, all []*quote, leaning float64) {
	const bar = 2 // log odds
	// The models' invented jokes and requirements say "always" far more often than real ones do. And
	// a requirement is explained anew each time, so what comes back word for word has the benefit of the doubt.
	outright := q.piece.Lasting() && (absolute.MatchString(q.title) || q.form == order && !q.piece.Says("always|never"))
	verbatim := q.form == order && !q.errand && share(all, func(o *quote) bool { return o.Text == q.Text }) > 0.6
	q.idle = q.IdleOdds() - when(q.insists(), 0.5) - when(outright, 1) - when(verbatim, 1)
	describes := q.form < norm && len(words.Sentences(q.Text)) > 1 || q.form == statement && !q.insists()
	credit := leaning + when(q.firm && q.form >= norm, 0.5) + q.recurs*(1+when(outright, 2)+when(q.valued, 1))
	doubt := when(describes, 1.5) + when(q.errand, 2) + 2*max(0, q.idle+0.5)
	q.ease = title.EntryOdds() + credit - doubt - bar
}

func when(holds bool, worth float64) float64 {
	if holds {
		return worth
	}
	return 0
}

func (q *quote) isEntry() bool { return q.sound && q.ease > 0 }

// isStep reports whether the title can stand in a procedure, where it need not say when it applies.
func (q *quote) isStep() bool {
	const long = 25 // words
	return q.isEntry() || q.sound && q.form == order && q.recurs >= 0.85 && len(q.piece.Words) <= long
}

// merit orders the quotes as titles.
func (q *quote) merit() float64 {
	byForm := [...]float64{remark: -1, statement: -0.8, unknown: -0.8, norm: -0.5, order: 0}[q.form]
	return q.gain + max(q.ease, -2)/10 + byForm + when(q.firm, 0.5) + when(q.isStep(), 100) + when(q.isEntry(), 100)
}

// dangles reports whether the word refers to something that the title does not name.
func dangles(list []words.Word, i int) bool {
	switch list[i].Text {
	case "his", "her", "accordingly", "ones", "ill", "im", "myself":
		return true
	case "both":
		return !slices.ContainsFunc(list[i:min(len(list), i+4)], func(w words.Word) bool { return w.Text == "and" })
	case "there":
		return i+1 == len(list)
	case "my":
		return i == 0
	case "i":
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
			named = named || !w.Stop && !w.Light || w.Stem == "file"
		}
		return i == 0 || list[i].Text != "that" || !words.Among(list[i-1].Stem, "ensure anyth everyth")
	default:
		return false
	}
}
