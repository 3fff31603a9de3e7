// Package decision finds the plain cases of a choice worth recording: alternatives that were argued in several
// sessions and then settled, and a choice that the person later asked the reason for. It also keeps the approaches
// that were dropped and the plans that were carried out. It reports only what was said, and never supplies a reason.
//
// Start at [Finder.Patterns]. remark.go reads one sentence, option.go the alternatives in it, and debate.go joins them.
package decision

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// Finder collects what was said about decisions. The zero value is ready.
type Finder struct {
	remarks  []*remark
	byStem   map[string][]*remark
	sessions map[string]int // for each stem, the sessions in which the person used it
	turns    int

	deadEnds trace.Groups[deadEnd]
	plans    []*plan
}

// Add reads one session, with its answered questions. Sessions come oldest first.
func (f *Finder) Add(t trace.Trace, questions []trace.Question) {
	if f.sessions == nil {
		f.sessions, f.byStem = map[string]int{}, map[string][]*remark{}
	}
	used := map[string]bool{}
	var open []*remark // those that the agent is answering
	for _, move := range t.Moves {
		if move.Kind == record.KindReply {
			hear(open, move.Event)
		} else if move.Kind.IsTurn() {
			f.turns, open = f.turns+1, nil
		}
		for i := range move.Said {
			for _, w := range move.Said[i].Words {
				used[w.Stem] = true
			}
			if r := remarkIn(move, i); r != nil && f.keepRemark(r) && r.stance < prefers {
				open = append(open, r)
			}
			f.addDeadEnd(move.Event, move.Said[i:])
			f.addMention(move.Event, &move.Said[i])
		}
	}
	for _, q := range questions {
		if len(q.Options) > 1 && !q.Procedural() {
			f.turns += apart
			f.keepRemark(picked(q))
		}
	}
	for stem := range used {
		f.sessions[stem]++
	}
	f.turns += apart
	f.addPlans(t)
	f.addRetreats(t)
}

func (f *Finder) keepRemark(r *remark) bool {
	if n := len(f.remarks); len(r.options) == 0 || n > 0 && f.remarks[n-1].Evidence == r.Evidence {
		return false
	}
	r.turn, f.remarks = f.turns, append(f.remarks, r)
	for _, stem := range r.topic {
		f.byStem[stem] = append(f.byStem[stem], r)
	}
	return true
}

// picked is a choice made through the agent's tool for asking.
func picked(q trace.Question) *remark {
	r := &remark{Evidence: q.Evidence[len(q.Evidence)-1], stance: settles, paired: true, choice: q.Answer}
	r.options = []option{{q.Answer, nameStems(words.Parse(q.Answer))}}
	for _, offered := range q.Options {
		name, merit, described := strings.Cut(offered, ": ")
		if stems := nameStems(words.Parse(name)); name != q.Answer && len(stems) > 0 {
			r.options = append(r.options, option{name, stems})
		}
		if described {
			said := q.Evidence[0]
			said.Quote, said.Role = merit, record.RoleAgent
			r.offered = append(r.offered, record.Reason{Point: said.Point(merit), Option: name})
		}
	}
	if r.topic, r.question = r.options[0].stems, q.Text; len(r.topic) == 0 {
		r.options = nil
	}
	return r
}

// hear keeps the first plain statements of a reply, which may speak of the options.
func hear(open []*remark, reply *record.Event) {
	const enough, shortest, longest = 8, 20, 220
	if len(open) == 0 {
		return
	}
	var heard []record.Evidence
	for _, sentence := range words.Own(plain.Head(reply.Text, enough*longest)) {
		fits := len(sentence) >= shortest && len(sentence) <= longest && strings.HasSuffix(sentence, ".")
		if fits && len(heard) < enough && !strings.HasPrefix(sentence, "I") && !strings.HasPrefix(sentence, "Let") {
			heard = append(heard, trace.Cite(reply, sentence))
		}
	}
	for _, r := range open {
		r.heard = heard
	}
}

// Patterns returns the decisions that came up in at least that many sessions, then the dead ends and the plans.
func (f *Finder) Patterns(minSessions int) []record.Pattern {
	var found []record.Pattern
	taken := map[*remark]bool{}
	// The latest word on a matter stands. A question about a choice stands in for it where the history lacks it.
	for _, stances := range [][]stance{{settles, prefers}, {reopens}} {
		for at, last := range slices.Backward(f.remarks) {
			if taken[last] || !slices.Contains(stances, last.stance) {
				continue
			}
			if d := f.debateOf(at, taken); d.holds(max(minSessions, 2)) {
				found = append(found, d.pattern())
				for _, r := range d.remarks {
					taken[r] = true
				}
			}
		}
	}
	return slices.Concat(found, f.deadEndPatterns(), f.referredPlans())
}
