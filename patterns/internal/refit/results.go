package main

import (
	"slices"

	"minectl/internal/record"
	"minectl/patterns/internal/mine"
	"minectl/patterns/internal/model"
)

// result has the fields of "turns --json" and "proposals --json" that the scorer reads.
type result struct {
	Turns     []resultTurn     `json:"turns"`
	Proposals []record.Pattern `json:"proposals"`
}

type resultTurn struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	Text       string `json:"text"`
	Correction bool   `json:"correction"`
}

func resultOf(p *project, weights *model.Weights, embed func(string) []float32, unthemed bool) result {
	miner := mine.New(mine.Options{Project: p.name, Embed: embed}, weights)
	miner.NoThemes = unthemed
	for _, t := range p.transcripts {
		miner.Add(t)
	}
	mined := miner.Mine()
	r := result{Turns: []resultTurn{}, Proposals: append([]record.Pattern{}, mined.Patterns...)}
	for _, t := range p.transcripts {
		for _, e := range t.Events {
			if e.Kind.IsTurn() {
				r.Turns = append(r.Turns, resultTurn{e.File, e.Line, e.Text, slices.Contains(mined.Corrections, e.Ref)})
			}
		}
	}
	return r
}
