package decision

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// plan is one that was approved and carried out.
type plan struct {
	title    string
	topic    []string
	body     string
	evidence []record.Evidence // the plan, then each later mention
}

const (
	minEdits    = 3   // fewer did not need a plan
	maxPlans    = 200 // older ones that nobody mentioned are let go
	maxPlanSize = 32 << 10

	// handOver opens the prompt with which Claude Code starts a fresh session on an approved plan.
	handOver = "Implement the following plan:"
	// handOverEnd starts the client's own closing lines, which name a file on one machine.
	handOverEnd = "\nIf you need specific details from before exiting plan mode"
)

func (f *Finder) addPlans(t trace.Trace) {
	var approved *plan
	edits := 0
	for _, move := range t.Moves {
		body, handed := strings.CutPrefix(move.Text, handOver)
		switch {
		case handed && move.Kind == record.KindInjected,
			move.Does(record.ActionPlan) && move.Outcome() == record.OutcomeOK:
			body, _, _ = strings.Cut(body, handOverEnd)
			approved, edits = newPlan(move.Event, body), 0
		case approved != nil && move.Does(record.ActionEdit) && move.Outcome() == record.OutcomeOK:
			if edits++; edits == minEdits {
				f.keep(approved)
			}
		}
	}
}

func newPlan(e *record.Event, body string) *plan {
	body = strings.TrimSpace(body)
	heading, _, _ := strings.Cut(body, "\n")
	if !strings.HasPrefix(heading, "#") || len(body) > maxPlanSize {
		return nil
	}
	cited := trace.Cite(e, heading)
	title := plain.Line(strings.TrimLeft(cited.Quote, "# "))
	if prefix, rest, ok := strings.Cut(title, ": "); ok && strings.HasSuffix(strings.ToLower(prefix), "plan") {
		title = rest
	}
	return &plan{title: title, topic: trace.Topic(title), body: strings.Clone(body), evidence: []record.Evidence{cited}}
}

func (f *Finder) keep(p *plan) {
	if slices.ContainsFunc(f.plans, func(other *plan) bool { return other.title == p.title }) {
		return
	}
	if len(f.plans) >= maxPlans {
		if at := slices.IndexFunc(f.plans, func(old *plan) bool { return len(old.evidence) == 1 }); at >= 0 {
			f.plans = slices.Delete(f.plans, at, at+1)
		}
	}
	f.plans = append(f.plans, p)
}

// addMention notes a sentence that speaks of an earlier session's plan by the words of its title.
func (f *Finder) addMention(turn *record.Event, s *words.Sentence) {
	if !s.Says("plan|plans|planned|design") {
		return
	}
	topic := trace.Stems(s.Words)
	for _, p := range f.plans {
		if shared := len(trace.Shared(p.topic, topic)); shared >= 2 && 2*shared >= len(p.topic) {
			p.evidence = append(p.evidence, trace.Cite(turn, s.Text))
		}
	}
}

// referredPlans returns the plans that a later session came back to. The others served their purpose.
func (f *Finder) referredPlans() []record.Pattern {
	scale := trace.Scale{Base: 0.25, PerOccasion: 0.07, Ceiling: 0.6}
	var found []record.Pattern
	for _, p := range f.plans {
		if trace.Occasions(p.evidence) > 1 {
			found = append(found, record.Pattern{
				Key: "plan:" + string(p.evidence[0].Ref), Kind: record.PatternDecision, Form: record.FormPlan,
				Title: plain.Capital(p.title), Body: p.body, Evidence: trace.InOrder(p.evidence),
				Score: scale.Score(p.evidence),
			})
		}
	}
	return found
}
