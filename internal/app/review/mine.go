package review

import (
	"context"
	"errors"
	"slices"

	"minectl/internal/app"
	"minectl/internal/app/meaning"
	"minectl/internal/record"
	"minectl/patterns"
)

// These name, before a project, the states in which the model pass lists turns.
const (
	ReadByModelKey = "refine.read:"
	// MisreadByModelKey has those behind a finding that was dropped. The model has not passed them over.
	MisreadByModelKey = "refine.misread:"
	// ScriptedKey has those that a program sent.
	ScriptedKey = "refine.scripted:"
)

// mine runs the offline miner, with what the model pass and the person's verdicts have settled.
func mine(ctx context.Context, a *app.App, project string, transcripts history) (result patterns.Result, err error) {
	options := patterns.Options{Project: project, Thresholds: a.Config.Mining, Read: map[record.Ref]bool{}}
	if options.Known, err = a.Store.Patterns(ctx, project, record.OriginModel); err != nil {
		return result, err
	}
	if options.Verdicts, err = a.Store.Proposals(ctx, project, record.Accepted, record.Rejected); err != nil {
		return result, err
	}
	var read, misread, scripted []record.Ref
	_, readErr := a.Store.State(ctx, ReadByModelKey+project, &read)
	_, misreadErr := a.Store.State(ctx, MisreadByModelKey+project, &misread)
	_, scriptedErr := a.Store.State(ctx, ScriptedKey+project, &scripted)
	if err := errors.Join(readErr, misreadErr, scriptedErr); err != nil {
		return result, err
	}
	for _, ref := range read {
		options.Read[ref] = true
	}
	for _, ref := range misread {
		delete(options.Read, ref)
	}
	options.Embed = meaning.Embedder(ctx, a, project)
	miner, templates := patterns.NewMiner(options), map[string]bool{}
	err = transcripts(func(t record.Transcript) error {
		if len(scripted) > 0 {
			t.Events = withoutScripted(t.Events, scripted, templates)
		}
		miner.Add(t)
		return nil
	})
	if err != nil {
		return result, err
	}
	return miner.Mine(), nil
}

// withoutScripted takes from the person the turns that a program sent, and later ones with the same text.
func withoutScripted(events []record.Event, scripted []record.Ref, templates map[string]bool) []record.Event {
	events = slices.Clone(events)
	for i, e := range events {
		if e.Kind.IsTurn() && (templates[e.Text] || slices.Contains(scripted, e.Ref)) {
			events[i].Kind, templates[e.Text] = record.KindInjected, true
		}
	}
	return events
}
