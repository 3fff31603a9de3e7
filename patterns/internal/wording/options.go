package wording

import (
	"strings"

	"minectl/internal/words"
	"minectl/patterns/internal/grammar"
	"minectl/patterns/internal/lexicon"
)

// form is how near a piece of a sentence comes to being an instruction.
type form int

const (
	remark    form = iota // a symptom or a question
	statement             // "the API lives in services/api"
	norm                  // "timestamps must be UTC"
	order                 // "store timestamps in UTC"
)

// option is a possible title.
type option struct {
	text      string
	form      form
	steps     int // clauses that are orders
	length    int // in words
	lasting   bool
	contrasts bool    // it names both what to do and what not to
	dangling  bool    // it points at something outside itself
	recurs    float64 // the share of its content words that other quotes have too
	specific  bool    // it has a recurring word beyond those that put it in the group
	score     float64
}

func (o option) beatsDraft(theme *lexicon.Theme) bool {
	if theme.Vague {
		return o.form != remark
	}
	sound := o.form >= norm && !o.dangling && o.length >= 3 && o.length <= 24
	return sound && (o.lasting && o.recurs >= 0.5 || o.specific && o.recurs >= 0.7)
}

func bestOption(quotes []quote) option {
	shared := map[string]float64{}
	for _, q := range quotes {
		seen := map[string]bool{}
		for _, w := range q.Words {
			if !w.Stop && !seen[w.Stem] {
				seen[w.Stem] = true
				shared[w.Stem]++
			}
		}
	}
	var best option
	for _, q := range quotes {
		first, last := q.coreClauses()
		for from := max(0, first-2); from <= first; from++ {
			for to := last; to < min(len(q.Clauses), last+4); to++ {
				if o := q.option(from, to, shared, float64(len(quotes))); o.text != "" && (best.text == "" || o.score >= best.score) {
					best = o
				}
			}
		}
	}
	return best
}

// coreClauses returns the first and the last clause that hold the quote's core.
func (q quote) coreClauses() (first, last int) {
	first = -1
	for i, c := range q.Clauses {
		if grammar.Range(c.From, c.To)&q.core == 0 {
			continue
		}
		if first < 0 {
			first = i
		}
		last = i
	}
	return max(first, 0), last
}

// option words a run of the quote's clauses, and scores it by its form and by
// how much of it, and of what the quotes share, the two have in common.
func (q quote) option(from, to int, shared map[string]float64, quotes float64) option {
	clauses := q.Clauses[from : to+1]
	if last := clauses[len(clauses)-1]; to > from && (last.Head == last.To || q.Words[last.From].Stem == "becaus") {
		return option{}
	}
	start, text, shape := q.instruction(clauses)
	list := q.Words[start:clauses[len(clauses)-1].To]
	o := option{text: finish(tidy(text)), form: shape, length: len(list), lasting: q.Cues&lexicon.Cue("lasting", "reminder", "custom", "repeated") != 0}
	for _, c := range clauses {
		if c.Order {
			o.steps++
		}
	}
	var content, recurring, gain float64
	var wanted, unwanted bool
	seen := map[string]bool{}
	for i, w := range list {
		o.dangling = o.dangling || dangles(list, i)
		if w.Stop || seen[w.Stem] {
			continue
		}
		seen[w.Stem] = true
		others := (shared[w.Stem] - 1) / max(1, quotes-1)
		weight := 1.0
		if w.Light {
			weight = 0.3
		}
		content += weight
		if !w.Light {
			wanted, unwanted = wanted || !w.Against, unwanted || w.Against
		}
		gain += weight * (others - 0.15)
		if others >= 0.2 {
			recurring += weight
			o.specific = o.specific || others >= 0.4 && !w.Light && !q.core.Has(start+i) && !q.Trade.Has(start+i)
		}
	}
	o.contrasts = wanted && unwanted
	o.recurs = recurring / max(content, 0.1)
	o.score = gain + o.polish()
	if to+1 < len(q.Clauses) && q.continues(q.Clauses[to+1]) {
		o.score -= 0.5
	}
	return o
}

// polish scores an option's form, apart from its subject.
func (o option) polish() float64 {
	score := [...]float64{remark: -1.5, statement: -0.6, norm: -0.2, order: 0}[o.form]
	score -= 0.35*float64(max(0, 3-o.length)) + 0.08*float64(max(0, o.length-16))
	if o.dangling {
		score -= 0.6
	}
	if o.lasting {
		score += 0.3
	}
	if o.contrasts {
		score += 0.4
	}
	return score
}

// continues reports whether a clause completes the one before it, as ", not npm" does.
func (q quote) continues(c grammar.Clause) bool {
	switch q.Words[c.From].Stem {
	case "not", "never", "instead", "rather", "unless", "except":
		return true
	default:
		return false
	}
}

// dangles reports whether the word refers to something that the title does not name.
func dangles(list []words.Word, i int) bool {
	switch list[i].Text {
	case "these", "those", "above", "below", "this":
		return i+1 == len(list) || !strings.Contains(" repo project codebase machine repository ", " "+list[i+1].Text+" ")
	case "that", "it", "them":
		for _, w := range list[min(i, 1):i] {
			if !w.Stop && !w.Light {
				return false
			}
		}
		return list[i].Text != "that" || i == 0 || list[i-1].Stem != "ensure"
	default:
		return false
	}
}
