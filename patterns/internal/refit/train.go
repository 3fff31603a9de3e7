package main

import (
	"math"
	"slices"

	"minectl/patterns/internal/model"
	"minectl/patterns/internal/recur"
	"minectl/patterns/internal/speech"
)

// marginalTarget is how much a pattern that recurs, but is hardly worth an artifact, counts as a hit.
const marginalTarget = 0.35

// train fits the models. The last two learn from the groups that their priors would choose.
func train(projects []*project) *model.Weights {
	correction := fit(collect(projects, correctionExamples), correctionPrior)
	projects = withUnthemedTwins(projects)
	w := &model.Weights{
		Correction: correction,
		Standing:   fit(collect(projects, standingExamples), standingPrior),
		Belonging:  belongingPrior.means,
		Rank:       rankPrior.means,
	}
	w.Belonging = fit(collect(projects, func(p *project) []example { return belongingExamples(p, w) }), belongingPrior)
	w.Rank = fit(collect(projects, func(p *project) []example { return rankExamples(p, w) }), rankPrior)
	return w
}

// withUnthemedTwins adds each project as it would look if the lexicon knew none of its
// subjects. Otherwise the themes take the good groups, and the models see few without one.
func withUnthemedTwins(projects []*project) []*project {
	all := slices.Clone(projects)
	for _, p := range projects {
		twin := *p
		twin.sessions = nil
		for _, s := range p.sessions {
			twin.sessions = append(twin.sessions, s.WithoutThemes())
		}
		all = append(all, &twin)
	}
	return all
}

// collect gathers every project's examples. A project's weight grows only with
// the square root of its size, so that the largest does not set the model.
func collect(projects []*project, of func(*project) []example) []example {
	var all []example
	var total float64
	for _, p := range projects {
		examples := of(p)
		share := 1 / math.Sqrt(float64(max(len(examples), 200)))
		for _, e := range examples {
			e.project, e.weight = p.name, e.weight*share
			all, total = append(all, e), total+share
		}
	}
	for i := range all {
		all[i].weight *= float64(len(all)) / total
	}
	return all
}

func (p *project) eachTurn(visit func(*speech.Turn, *labelledTurn)) {
	for _, s := range p.sessions {
		for i := range s.Turns {
			if label := p.labels[s.Turns[i].Event.Ref]; label != nil && !label.Resend {
				visit(&s.Turns[i], label)
			}
		}
	}
}

func correctionExamples(p *project) (examples []example) {
	const rarity = 2.2 // corrections are few, and F1 is best when they weigh more
	p.eachTurn(func(t *speech.Turn, label *labelledTurn) {
		e := example{features: model.CorrectionFeatures(t), weight: 1}
		if label.Correction {
			e.target, e.weight = 1, rarity
		}
		examples = append(examples, e)
	})
	return examples
}

// standingExamples gives a turn's label to each of its sentences. The more there are, the less the label says of any one.
func standingExamples(p *project) (examples []example) {
	p.eachTurn(func(t *speech.Turn, label *labelledTurn) {
		for i := range t.Sentences {
			e := example{features: model.StandingFeatures(t, &t.Sentences[i]), weight: 1 / math.Pow(float64(len(t.Sentences)), 2)}
			if label.Standing || slices.ContainsFunc(label.Patterns, func(id string) bool { return p.high[id] }) {
				e.target = 1
			}
			examples = append(examples, e)
		}
	})
	return examples
}

func (p *project) history(w *model.Weights) *recur.History {
	h := recur.NewHistory(w)
	for _, s := range p.sessions {
		h.Add(s)
	}
	return h
}

// belongingExamples takes the applicants of each group that is mainly one pattern. A large group weighs less than its size.
func belongingExamples(p *project, w *model.Weights) (examples []example) {
	h := p.history(w)
	for _, g := range h.Choose() {
		id := p.match(h.Evidence(g), nil, 1.0/3)
		if id == "" && g.Theme == nil {
			continue
		}
		applicants := h.Applicants(&g)
		for _, a := range applicants {
			e := example{features: a.Features, weight: min(1, 4/math.Sqrt(float64(len(applicants))))}
			if label := p.labels[h.Turns[h.Sayings[a.Saying].Turn].Cited.Ref]; label != nil && slices.Contains(label.Patterns, id) {
				e.target = 1
			}
			examples = append(examples, e)
		}
	}
	return examples
}

func rankExamples(p *project, w *model.Weights) (examples []example) {
	h := p.history(w)
	taken := map[string]bool{}
	for _, g := range h.Choose() {
		if g.Source == recur.FromRule {
			continue
		}
		e := example{features: g.Features, weight: 1}
		if id := p.match(h.Evidence(g), taken, 0.5); id != "" {
			taken[id], e.target = true, marginalTarget
			if p.high[id] {
				e.target = 1
			}
		}
		examples = append(examples, e)
	}
	return examples
}
