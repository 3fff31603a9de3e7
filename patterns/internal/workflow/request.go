package workflow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// request is a turn that asks for something in a few words.
type request struct {
	record.Evidence
	text   string
	topic  []string
	orders bool
}

func (f *Finder) addRequest(move trace.Move) {
	const longest = 12 // words
	if move.Kind != record.KindPrompt || len(move.Said) == 0 || len(move.Said) > 2 {
		return
	}
	s := &move.Said[len(move.Said)-1]
	if text := trace.Gist(s); len(s.Words) <= longest && !s.Question && !s.Pleasantry() && !words.Negated(text) {
		f.requests = append(f.requests, request{trace.Cite(move.Event, s.Text), text, trace.Stems(s.Words), s.Orders()})
	}
}

// Procedures returns what was asked for in at least that many sessions, and done the same way each time. It goes by
// what was done, so the requests need only have one word in common. It leaves out those that are known already.
func (f *Finder) Procedures(minSessions int, known map[record.Ref]bool) []record.Pattern {
	type key struct{ step, stem string }
	groups := map[key][]request{}
	for _, r := range f.requests {
		for name := range kindsOf(f.runs[r.Ref].acts) {
			if everyday(name) {
				continue
			}
			for _, stem := range r.topic {
				groups[key{name, stem}] = append(groups[key{name, stem}], r)
			}
			if ships(name) { // which nobody does by the way, however it was asked for
				groups[key{name, ""}] = append(groups[key{name, ""}], r)
			}
		}
	}
	maps.DeleteFunc(groups, func(_ key, group []request) bool { return len(group) < minSessions })
	var found []record.Pattern
	taken, tried := map[record.Ref]bool{}, map[[2]record.Ref]bool{}
	for _, k := range slices.SortedFunc(maps.Keys(groups), func(a, b key) int {
		return cmp.Or(len(groups[b])-len(groups[a]), cmp.Compare(a.step, b.step), cmp.Compare(a.stem, b.stem))
	}) {
		group := groups[k]
		ends := [2]record.Ref{group[0].Ref, group[len(group)-1].Ref}
		if tried[ends] || slices.ContainsFunc(group, func(r request) bool { return taken[r.Ref] || known[r.Ref] }) {
			continue
		}
		tried[ends] = true
		if p, ok := f.procedure(group); ok && p.Occasions() >= minSessions {
			found = append(found, p)
			for _, r := range group {
				taken[r.Ref] = true
			}
		}
	}
	return found
}

// procedure asks more of the steps than [Finder.Describe] does, since nothing else says that the requests are alike.
func (f *Finder) procedure(group []request) (p record.Pattern, ok bool) {
	const fewestSteps, constant = 3, 0.9
	scale := trace.Scale{Base: 0.35, PerOccasion: 0.05, Ceiling: 0.7}
	uses, done := map[string]int{}, 0
	for _, r := range group {
		p.Evidence = append(p.Evidence, r.Evidence)
		done += len(f.runs[r.Ref].acts)
		for _, stem := range r.topic {
			uses[stem]++
		}
	}
	if p.Evidence = trace.InOrder(p.Evidence); !f.Describe(&p) {
		return p, false
	}
	seen, particular, shipping := 0, 0, false
	for _, step := range p.Steps {
		seen, shipping = seen+step.Seen, shipping || ships(step.Command)
		if program, _, _ := strings.Cut(step.Command, " "); program != "" && !words.Among(program, "git gh") {
			particular++
		}
	}
	// A title asks for the thing, and names no one day's version or pull request.
	titles := slices.DeleteFunc(slices.Clone(group), func(r request) bool {
		return !r.orders && !shipping || strings.ContainsAny(r.text, "0123456789")
	})
	steady := float64(seen) >= constant*float64(len(p.Steps)*len(group)) && 2*seen >= done
	if len(p.Steps) < fewestSteps || !steady || particular < 2 && !shipping || 2*len(titles) < len(group) {
		return p, false
	}
	// The title is the request with the least that is its own.
	own := func(r request) (n int) {
		for _, stem := range r.topic {
			n += len(group) - 2*uses[stem]
		}
		return n
	}
	typical := slices.MinFunc(titles, func(a, b request) int { return cmp.Or(own(a)-own(b), len(a.text)-len(b.text)) })
	p.Kind, p.Title = record.PatternWorkflow, plain.Capital(strings.TrimRight(typical.text, "?"))+"."
	p.Key, p.Score = "procedure:"+string(p.Evidence[0].Ref), scale.Score(p.Evidence)
	return p, true
}
