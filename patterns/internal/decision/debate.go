package decision

import (
	"cmp"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

const (
	// apart is the number of turns after which a choice no longer answers what was weighed.
	apart = 3
	// latest is how many remarks with one word are compared, which keeps the search linear.
	latest = 40
)

// debate is all that was said about one matter.
type debate struct {
	last       *remark   // the choice that stands
	remarks    []*remark // in order
	options    []option
	particular bool // what is chosen comes up mostly in this debate
}

// debateOf gathers the remarks about what the one at this position chooses.
func (f *Finder) debateOf(at int, taken map[*remark]bool) *debate {
	last := f.remarks[at]
	d := &debate{last: last, remarks: []*remark{last}}
	if last.paired {
		d.adopt(last)
	}
	for _, before := range slices.Backward(trace.Latest(f.remarks[:at], latest)) {
		answered := last.stance == settles && before.paired && !last.paired ||
			slices.ContainsFunc(last.options, func(o option) bool { return slices.ContainsFunc(before.options, o.is) })
		if last.turn-before.turn < apart && before.stance < prefers && !taken[before] && answered {
			d.adopt(before)
		}
	}
	d.adopt(last)
	// A remark that joins may bring the other option, and with it further remarks.
	for i := 0; i < len(d.options); i++ { //nolint:intrange // the options grow
		o := d.options[i]
		near := f.byStem[slices.MinFunc(o.stems, func(a, b string) int { return len(f.byStem[a]) - len(f.byStem[b]) })]
		near = slices.DeleteFunc(slices.Clone(trace.Latest(near, latest)), func(r *remark) bool {
			return taken[r] || !o.in(r.topic)
		})
		particular := f.mostlyDebated(o, near)
		d.particular = d.particular || particular && o.is(last.options[0])
		for _, r := range near {
			if d.named(r) > 1 || particular && (r.stance < prefers || slices.ContainsFunc(r.options, o.is)) {
				d.adopt(r)
			}
		}
	}
	slices.SortStableFunc(d.remarks, func(a, b *remark) int { return a.Time.Compare(b.Time) })
	return d
}

// mostlyDebated tells a matter of debate from a thing that the person speaks of all day.
func (f *Finder) mostlyDebated(o option, remarks []*remark) bool {
	if name := words.Parse(o.name); len(name) == 1 &&
		(words.IsVerb(name[0]) || words.IsVerb(words.Word{Text: name[0].Stem})) {
		return false // "set", "remove"
	}
	debated, spoken := map[string]bool{}, f.sessions[o.stems[0]]
	for _, r := range remarks {
		if r.stance != prefers || r.reason.Text != "" {
			debated[r.Session] = true
		}
	}
	for _, stem := range o.stems {
		spoken = min(spoken, f.sessions[stem])
	}
	return spoken <= 2*len(debated)
}

// adopt takes in a remark, and the options that it sets against each other.
func (d *debate) adopt(r *remark) {
	const most = 4
	if !slices.Contains(d.remarks, r) {
		d.remarks = append(d.remarks, r)
	}
	for _, o := range r.options {
		if (r.paired && r.question == "" || r == d.last) && len(d.options) < most &&
			!slices.ContainsFunc(d.options, o.is) {
			d.options = append(d.options, o)
		}
	}
}

// named counts the options that a remark speaks of.
func (d *debate) named(r *remark) (n int) {
	for _, o := range d.options {
		if o.in(r.topic) {
			n++
		}
	}
	return n
}

// holds reports whether the debate is plainly a decision.
func (d *debate) holds(minSessions int) bool {
	last := d.last
	var argued, compared, asked []record.Evidence
	paired, reason := last.paired, false
	for _, r := range d.remarks {
		reason = reason || d.justifiedBy(r)
		switch {
		case r.stance == reopens && d.named(r) > 0:
			asked = append(asked, r.Evidence)
		case r.stance == weighs && !r.Time.After(last.Time) && d.named(r) > 0:
			if argued = append(argued, r.Evidence); d.named(r) > 1 {
				paired, compared = true, append(compared, r.Evidence)
			}
		}
	}
	often := func(said ...[]record.Evidence) bool { return trace.Occasions(slices.Concat(said...)) >= minSessions }
	choice, explained := []record.Evidence{last.Evidence}, last.reason.Text != ""
	switch {
	case last.stance == reopens:
		return often(asked) && (last.paired || last.recalls()) && d.answer().Text != ""
	case len(asked) > 0 && asked[len(asked)-1].Time.After(last.Time) && often(asked, choice):
		return reason || paired && (last.stance == settles || last.paired)
	case last.stance == prefers && !d.particular:
		return explained && often(compared) && last.bare()
	case last.stance == prefers:
		return explained && (paired || last.bare()) && often(argued) ||
			often(compared) && d.named(last) == len(last.options) && last.bare()
	default:
		return often(compared) ||
			reason && (often(argued) || paired && often(argued, choice) || slices.ContainsFunc(d.remarks, d.reversedBy))
	}
}

// bare reports whether a choice names its options and nothing else.
func (r *remark) bare() bool {
	n := 0
	for _, o := range r.options {
		n += len(o.stems)
	}
	return len(r.topic) <= n
}

// justifiedBy reports whether a remark gives a reason for the choice that stands.
func (d *debate) justifiedBy(r *remark) bool {
	return r.reason.Text != "" && r.options[0].is(d.last.options[0])
}

// recalls reports whether a question speaks of a choice as made: "why did we pick X?"
func (r *remark) recalls() bool {
	s := words.Read(r.Quote)
	return s.Says("choose|chose|pick|picked|go with|went with|decide|decided|settle|" +
		"settled|switch|switched|move|moved|drop|dropped")
}

// answer is the reason that the agent gave when it was last asked for one.
func (d *debate) answer() record.Point {
	for _, r := range slices.Backward(d.remarks) {
		for i, said := range r.heard {
			s := words.Read(said.Quote)
			gives := s.Says("because|since|so that|the reason") || i == 0 && d.last.options[0].in(nameStems(s.Words))
			if r.stance == reopens && gives &&
				!s.Says("not sure|dont know|no record|cant find|couldnt find|probably|likely|may have") {
				return said.Point(trace.Tidy(said.Quote))
			}
		}
	}
	return record.Point{}
}

func (d *debate) pattern() record.Pattern {
	scale := trace.Scale{Base: 0.35, PerOccasion: 0.06, Ceiling: 0.7}
	last := d.last
	decision := &record.Decision{Choice: last.choice, Options: d.optionNames(), Question: last.question,
		Reasons: last.offered}
	p := record.Pattern{Kind: record.PatternDecision, Decision: decision}
	won := slices.IndexFunc(d.options, last.options[0].is)
	if won >= 0 && last.choice != "" && !strings.HasPrefix(last.choice, "Do not ") {
		decision.Chosen = d.options[won].name
	}
	since := 0 // what came before a reversal belongs to the earlier record
	for i, r := range d.remarks {
		if d.reversedBy(r) {
			since, decision.Replaces, p.Reverses = i+1, r.choice, append(p.Reverses, r.Ref)
		}
	}
	for _, r := range d.remarks[since:] {
		p.Evidence = append(p.Evidence, r.Evidence)
		if decision.Question == "" && r.stance == weighs && strings.HasSuffix(r.Quote, "?") {
			decision.Question = plain.Capital(r.Quote)
		}
		if d.justifiedBy(r) {
			p.Reason, decision.Reasons = r.reason.Text, append(decision.Reasons, record.Reason{Point: r.reason})
		}
		decision.Reasons = append(decision.Reasons, d.merits(r)...)
	}
	if answer := d.answer(); p.Reason == "" && answer.Text != "" {
		decision.Reasons = append(decision.Reasons, record.Reason{Point: answer})
	}
	p.Title = d.title()
	decision.Choice = cmp.Or(decision.Choice, p.Title)
	p.Evidence = trace.InOrder(p.Evidence)
	p.Key, p.Score = "decision:"+string(p.Evidence[0].Ref), scale.Score(p.Evidence)
	return p
}

// optionNames leaves out an alternative that was named once, where others were named again: it may be a misreading.
func (d *debate) optionNames() []string {
	if refused, ok := strings.CutPrefix(d.last.choice, "Do not "); ok {
		return []string{refused}
	}
	var all, sure []string
	for _, o := range d.options {
		n := 0
		for _, r := range d.remarks {
			if o.in(r.topic) {
				n++
			}
		}
		if all = append(all, o.name); n > 1 || slices.ContainsFunc(d.last.options, o.is) {
			sure = append(sure, o.name)
		}
	}
	if len(sure) > 1 {
		return sure
	}
	return all
}

// reversedBy reports whether a remark is an earlier choice of another option.
func (d *debate) reversedBy(r *remark) bool {
	firm := r.stance == settles || r.stance == prefers && r.reason.Text != ""
	return firm && r.Session != d.last.Session && r.Time.Before(d.last.Time) && !r.options[0].is(d.last.options[0]) &&
		slices.ContainsFunc(d.options, r.options[0].is)
}

// merits are the sentences in which the agent, asked to weigh the options, spoke of just one.
func (d *debate) merits(r *remark) (reasons []record.Reason) {
	for _, said := range r.heard {
		topic := words.Stems(said.Quote)
		about := slices.DeleteFunc(slices.Clone(d.options), func(o option) bool { return !o.in(topic) })
		if len(about) == 1 && r.stance == weighs {
			text := strings.TrimLeft(strings.ReplaceAll(said.Quote, "**", ""), "-* ")
			reasons = append(reasons, record.Reason{Point: said.Point(text), Option: about[0].name})
		}
	}
	return reasons
}

// title is the choice in the person's words. A bare name gets the option that it was chosen over.
func (d *debate) title() string {
	last := d.last
	name := last.options[0].name
	if last.stance == reopens {
		s := words.Read(last.Quote)
		if at := slices.IndexFunc(s.Words, func(w words.Word) bool { return w.Text == "we" }); at >= 0 &&
			s.Says("did we|do we") {
			return plain.Capital(strings.TrimSuffix(strings.TrimRight(trace.From(&s, at+1), "?"), " again"))
		}
	} else if len(strings.Fields(last.choice)) > len(strings.Fields(name)) {
		return last.choice
	}
	if others := slices.DeleteFunc(slices.Clone(d.options), last.options[0].is); len(others) == 1 {
		name += ", not " + others[0].name
	}
	return plain.Capital(name)
}
