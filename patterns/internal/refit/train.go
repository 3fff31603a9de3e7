package main

import (
	"embed"
	"math"
	"slices"
	"strings"

	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/model"
	"minectl/patterns/internal/recur"
	"minectl/patterns/internal/speech"
)

// sentences holds sentences that a model invented, a file for each kind. They teach
// the words that a few projects' people happen not to use.
//
//go:embed sentences
var sentences embed.FS

const (
	// marginalTarget is how much a pattern that recurs, but is hardly worth an artifact, counts as a hit.
	marginalTarget = 0.5
	// invented stands for the project of an invented sentence.
	invented = ""
)

// train fits the models on every project, and for each project on all the others.
func train(projects []*project) (all *model.Weights, without map[string]*model.Weights) {
	corrections := collect(projects, correctionExamples)
	standing := append(collect(projects, standingExamples), inventedExamples()...)
	others := func(examples []example, name string) []example {
		return slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.project == name })
	}
	all = &model.Weights{Correction: fit(corrections, correctionPrior), Standing: fit(standing, standingPrior)}
	without = map[string]*model.Weights{}
	for _, p := range projects {
		without[p.name] = &model.Weights{
			Correction: fit(others(corrections, p.name), correctionPrior),
			Standing:   fit(others(standing, p.name), standingPrior), Rank: rankPrior.means,
		}
	}
	// Each of the other two learns from what the models so far make of a project that they have not seen,
	// or it would trust them too much.
	learn := func(of func(*project, *recur.History) []example, p prior, part func(*model.Weights) *model.Linear) {
		examples := fromWindows(projects, without, of)
		*part(all) = fit(examples, p)
		for name, w := range without {
			*part(w) = fit(others(examples, name), p)
		}
	}
	learn(linkExamples, linkPrior, func(w *model.Weights) *model.Linear { return &w.Link })
	learn(rankExamples, rankPrior, func(w *model.Weights) *model.Linear { return &w.Rank })
	return all, without
}

// fromWindows gathers examples from stretches of each project that are as long as a usual history, so that a few
// long projects do not set the model.
func fromWindows(
	projects []*project, weights map[string]*model.Weights, of func(*project, *recur.History) []example,
) (all []example) {
	const window, step = 240, 120 // turns
	for _, p := range projects {
		var examples []example
		windows := 0.0
		for from, more := 0, true; more; from, windows = from+step, windows+1 {
			h, turns := recur.NewHistory(weights[p.name]), 0
			for _, session := range p.sessions {
				if turns += len(session); turns > from && turns-len(session) < from+window {
					h.Add(session)
				}
			}
			examples, more = append(examples, of(p, h)...), from+window < turns
		}
		for _, e := range examples {
			e.project, e.weight = p.name, e.weight/math.Sqrt(windows)
			all = append(all, e)
		}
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
	for _, turns := range p.sessions {
		for i := range turns {
			if label := p.labels[turns[i].Event.Ref]; label != nil && !label.Resend {
				visit(&turns[i], label)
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

func standingExamples(p *project) (examples []example) {
	p.eachTurn(func(t *speech.Turn, label *labelledTurn) {
		for _, s := range t.Sentences {
			e := example{features: model.StandingFeatures(&s), weight: 1 / math.Sqrt(float64(len(t.Sentences)))}
			if label.Standing && len(t.Sentences) == 1 || slices.ContainsFunc(label.Patterns, func(id string) bool {
				return p.high(id) && p.carriers[t.Event.Ref][id] == s.Text
			}) {
				e.target, e.weight = 1, 1
			} else if label.Standing {
				continue // one of them lasts, and the label does not say which
			}
			examples = append(examples, e)
		}
	})
	return examples
}

func inventedSentences(name string) []string {
	text, err := sentences.ReadFile("sentences/" + name + ".txt")
	if err != nil {
		panic(err) // they are embedded
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// inventedExamples weighs the long lists lightly, or they would drown out how people really write.
func inventedExamples() (examples []example) {
	reader := lexicon.NewReader()
	for _, list := range []struct {
		name           string
		target, weight float64
	}{
		{"lasting", 1, 2}, {"habit", 1, 1}, {"rule", 1, 0.4},
		{"passing", 0, 2}, {"chatter", 0, 1}, {"requirement", 0, 0.6}, {"symptom", 0, 0.6}, {"errand", 0, 0.1},
	} {
		for _, text := range inventedSentences(list.name) {
			s := reader.Read(text)
			examples = append(examples, example{invented, model.StandingFeatures(&s), list.target, list.weight})
		}
	}
	return examples
}

// linkExamples takes two sentences to be linked when their turns share a pattern, and one of them carries it.
// The pairs of a large pattern weigh less than their number.
func linkExamples(p *project, h *recur.History) (examples []example) {
	const fullWeight = 4 // turns
	size := map[string]float64{}
	for _, t := range h.Turns {
		for _, id := range p.patternsOf(t.Cited.Ref) {
			size[id]++
		}
	}
	h.Links(func(a, b *recur.Saying, f model.Features) {
		e, first, second := example{features: f, weight: 1}, h.Turns[a.Turn].Cited.Ref, h.Turns[b.Turn].Cited.Ref
		for _, id := range p.patternsOf(first) {
			if !slices.Contains(p.patternsOf(second), id) {
				continue
			}
			if e.weight = min(e.weight, fullWeight/size[id]); p.carriers[first][id] == a.Text || p.carriers[second][id] == b.Text {
				e.target = max(e.target, p.target(id))
			}
		}
		examples = append(examples, e)
	})
	return examples
}

func rankExamples(p *project, h *recur.History) (examples []example) {
	taken := map[string]bool{}
	for _, g := range h.Choose() {
		if g.Source == recur.FromRule {
			continue
		}
		id := p.match(h.Evidence(g), taken)
		examples, taken[id] = append(examples, example{features: g.Features, target: p.target(id), weight: 1}), true
	}
	return examples
}
