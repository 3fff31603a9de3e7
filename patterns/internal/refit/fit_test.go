package main

import (
	"math"
	"testing"

	"minectl/patterns/internal/model"
)

func TestFit(t *testing.T) {
	var examples []example
	for i := range 400 {
		e := example{project: "only", weight: 1, features: model.Features{{Name: "bias", Value: 1}}}
		sign := i%2 == 0
		e.features.Flag("sign", sign)
		e.features.Flag(model.WordPrefix+"private", sign)
		e.features.Flag("doubted", sign)
		if e.target = 0.25; sign {
			e.target = 0.75
		}
		examples = append(examples, e)
	}
	got := fit(examples, prior{firmness: 0.01, wordsFirm: 0.01, means: model.Linear{"unseen": 2, "doubted": -1}})
	want := model.Linear{"bias": -math.Log(3), "sign": 2 * math.Log(3), "unseen": 2}
	for name, weight := range want {
		if math.Abs(got[name]-weight) > 0.05 || len(got) != len(want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
