// Package model holds the miner's four logistic models: whether a turn is a correction, whether
// a sentence is meant to last, whether two sentences say one thing, and whether a group is worth
// proposing. Start with [Weights], which the refit command writes.
package model

import (
	_ "embed" // for the weights
	"encoding/json"
	"math"
	"sync"
)

//go:embed weights.json
var shipped []byte

// Weights is the four models.
type Weights struct {
	Correction Linear `json:"correction"`
	Standing   Linear `json:"standing"`
	Link       Linear `json:"link"`
	Rank       Linear `json:"rank"`
}

// Shipped returns the weights that were fitted on a labelled corpus.
var Shipped = sync.OnceValue(func() *Weights {
	var w Weights
	if err := json.Unmarshal(shipped, &w); err != nil {
		panic(err) // the file is embedded, and every test reads it
	}
	return &w
})

// Feature is one named input of a model.
type Feature struct {
	Name  string
	Value float64
}

// Features is what a model is told about one example.
type Features []Feature

// Add appends a feature.
func (f *Features) Add(name string, value float64) {
	if value != 0 {
		*f = append(*f, Feature{name, value})
	}
}

// Flag appends a feature that is on or off.
func (f *Features) Flag(name string, on bool) {
	if on {
		f.Add(name, 1)
	}
}

// Linear is a model's weights, by feature.
type Linear map[string]float64

// Logit returns the log odds of the example.
func (l Linear) Logit(features Features) float64 {
	var sum float64
	for _, f := range features {
		// The conversion stops the compiler fusing the operations, which it does on some processors only.
		sum += float64(l[f.Name] * f.Value)
	}
	return sum
}

// Probability turns log odds into a probability.
func Probability(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }
