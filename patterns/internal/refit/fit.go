package main

import (
	"maps"
	"math"
	"slices"
	"strings"

	"minectl/patterns/internal/model"
)

// minProjects is in how many projects a word must occur to get a weight, so that none is one person's.
const minProjects = 4

type example struct {
	project  string
	features model.Features
	target   float64 // 0 to 1
	weight   float64
}

// prior is what is believed before any example: each weight's value, and how firmly.
type prior struct {
	means               model.Linear
	firmness, wordsFirm float64
	// settled names the weights that a handful of projects cannot teach.
	settled []string
	// steps is how long the fit takes to converge, where a weak prior makes that longer than usual.
	steps int
}

type cell struct {
	column int
	value  float64
}

// fit returns the logistic regression of the examples, shrunk towards the prior.
func fit(examples []example, p prior) model.Linear {
	names, rows := tabulate(examples)
	weights, means, firmness := make([]float64, len(names)), make([]float64, len(names)), make([]float64, len(names))
	for i, name := range names {
		weights[i], means[i], firmness[i] = p.means[name], p.means[name], p.firmness
		if strings.HasPrefix(name, model.WordPrefix) {
			firmness[i] = p.wordsFirm
		}
		if slices.Contains(p.settled, name) {
			firmness[i] *= 100
		}
	}
	descend(weights, means, max(200, p.steps), func(gradient []float64) {
		for i := range gradient {
			gradient[i] = firmness[i] * (weights[i] - means[i])
		}
		for i, row := range rows {
			var logit float64
			for _, c := range row {
				logit += weights[c.column] * c.value
			}
			miss := examples[i].weight * (model.Probability(logit) - examples[i].target)
			for _, c := range row {
				gradient[c.column] += miss * c.value
			}
		}
	})
	fitted := model.Linear{}
	maps.Copy(fitted, p.means)
	for i, name := range names {
		if fitted[name] = math.Round(weights[i]*100) / 100; math.Abs(fitted[name]) < 0.03 {
			delete(fitted, name)
		}
	}
	return fitted
}

// descend minimises by Adam, with a step that shrinks to nothing. No weight takes
// the opposite sign to its prior: a few people are too little evidence for that.
func descend(weights, means []float64, steps int, slope func(gradient []float64)) {
	gradient, momentum, scale := make([]float64, len(weights)), make([]float64, len(weights)),
		make([]float64, len(weights))
	for step := range steps {
		slope(gradient)
		rate := 0.05 * (1 - float64(step)/float64(steps))
		for i, g := range gradient {
			momentum[i] = 0.9*momentum[i] + 0.1*g
			scale[i] = 0.99*scale[i] + 0.01*g*g
			weights[i] -= rate * momentum[i] / (math.Sqrt(scale[i]) + 1e-9)
			if weights[i]*means[i] < 0 {
				weights[i] = 0
			}
		}
	}
}

// tabulate numbers the features, leaving out words that few projects use, unless an invented sentence has them.
func tabulate(examples []example) (names []string, rows [][]cell) {
	projects := map[string]map[string]bool{}
	for _, e := range examples {
		for _, f := range e.features {
			if projects[f.Name] == nil {
				projects[f.Name] = map[string]bool{}
			}
			projects[f.Name][e.project] = true
		}
	}
	columns := map[string]int{}
	rows = make([][]cell, len(examples))
	for i, e := range examples {
		for _, f := range e.features {
			if strings.HasPrefix(f.Name, model.WordPrefix) && len(projects[f.Name]) < minProjects &&
				!projects[f.Name][invented] {
				continue
			}
			column, ok := columns[f.Name]
			if !ok {
				column, columns[f.Name], names = len(names), len(names), append(names, f.Name)
			}
			rows[i] = append(rows[i], cell{column, f.Value})
		}
	}
	return names, rows
}
