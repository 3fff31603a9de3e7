package refine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"minectl/internal/app"
	"minectl/internal/app/review"
	"minectl/internal/record"
	"minectl/storage"
)

// Keys of the store's state, each followed by the project.
const (
	readKey     = review.ReadByModelKey
	misreadKey  = review.MisreadByModelKey
	scriptedKey = review.ScriptedKey
	apartKey    = "refine.apart:"
)

var errBusy = errors.New("another model pass is running; wait for it to finish")

// state is what earlier passes left of one project.
type state struct {
	known []record.Pattern
	read  map[record.Ref]bool
	// misread are the turns behind a rule or a routine that was dropped, and scripted those that a program sent.
	misread, scripted []record.Ref
	// answeredApart is true when no one request has yet shown a model all the known patterns.
	answeredApart bool
}

func loadState(ctx context.Context, a *app.App, project string) (state, error) {
	s := state{read: map[record.Ref]bool{}}
	var read []record.Ref
	_, readErr := a.Store.State(ctx, readKey+project, &read)
	_, misreadErr := a.Store.State(ctx, misreadKey+project, &s.misread)
	_, scriptedErr := a.Store.State(ctx, scriptedKey+project, &s.scripted)
	_, apartErr := a.Store.State(ctx, apartKey+project, &s.answeredApart)
	known, err := a.Store.Patterns(ctx, project, record.OriginModel)
	for _, ref := range read {
		s.read[ref] = true
	}
	s.known = slices.DeleteFunc(known, func(p record.Pattern) bool { return len(p.Evidence) == 0 })
	return s, errors.Join(readErr, misreadErr, scriptedErr, apartErr, err)
}

// save writes the patterns first: a crash before the rest only means that some turns are sent again.
func (s state) save(ctx context.Context, a *app.App, project string) error {
	for i := range s.known {
		s.known[i].Project = project
	}
	if err := a.Store.SavePatterns(ctx, project, record.OriginModel, s.known); err != nil {
		return err
	}
	return errors.Join(
		a.Store.SetState(ctx, readKey+project, slices.Sorted(maps.Keys(s.read))),
		a.Store.SetState(ctx, misreadKey+project, slices.Compact(slices.Sorted(slices.Values(s.misread)))),
		a.Store.SetState(ctx, scriptedKey+project, slices.Compact(slices.Sorted(slices.Values(s.scripted)))),
		a.Store.SetState(ctx, apartKey+project, s.answeredApart),
		a.Store.MarkStale(ctx, project),
	)
}

// Outcome is what came of one request.
type Outcome struct {
	Project  string
	Name     string   // the part, or the answer's file
	Turns    int      // newly read
	Patterns int      // that the answer gave and the history bears out
	Dropped  []string // the others, and checks that did not hold, each with the reason
	Tokens   int      // spent
	Err      error    // why the answer changed nothing
}

// apply merges one answer into the store. The model was sent s, and did not know the unseen keys.
func apply(ctx context.Context, a *app.App, o *Outcome, text string, s sent, unseen map[string]bool) error {
	answer, err := parseAnswer(text)
	if err != nil {
		return err
	}
	return a.Store.Quoting(ctx, func(ctx context.Context) error { return answer.store(ctx, a, o, s, unseen) })
}

func (answer answer) store(ctx context.Context, a *app.App, o *Outcome, s sent, unseen map[string]bool) error {
	state, err := loadState(ctx, a, o.Project)
	if err != nil {
		return err
	}
	if err := s.update(ctx, a, o.Project); err != nil {
		return err
	}
	findings, own := answer.findings(), s.without(answer.Scripted)
	unproven, err := own.proveChecks(findings, func(visit func(record.Transcript) error) error {
		return a.Store.EachTranscript(ctx, record.Filter{Project: o.Project}, visit)
	})
	if err != nil {
		return err
	}
	merged, dropped, err := merge(state.known, unseen, findings, own)
	switch {
	case errors.Is(err, errNothingFound) && len(s.entries) == 0:
		return a.Store.SetState(ctx, apartKey+o.Project, false) // asked only for duplicates, it found none
	case errors.Is(err, errNothingFound) && len(own.entries) == len(s.entries):
		return nil
	case errors.Is(err, errNothingFound):
		merged = state.known
	case err != nil:
		return err
	}
	state.known, o.Turns = merged, 0
	for _, e := range s.entries {
		if !state.read[e.Ref] && e.isTurn() {
			o.Turns++
		}
		state.read[e.Ref] = true
	}
	// An answer that is imported again has not seen its own patterns, which is no reason to look for duplicates.
	if o.Turns > 0 || len(s.entries) == 0 {
		state.answeredApart = len(unseen) > 0
	}
	state.scripted = append(state.scripted, refsOf(s.cited(answer.Scripted, false))...)
	for _, d := range dropped {
		if o.Dropped = append(o.Dropped, d.String()); d.Kind != record.PatternDecision {
			state.misread = append(state.misread, refsOf(own.cited(d.Turns, false))...)
		}
	}
	// A later answer may have mended one.
	state.misread = slices.DeleteFunc(state.misread, func(ref record.Ref) bool {
		return slices.ContainsFunc(merged, func(p record.Pattern) bool { return cites(p, ref) })
	})
	o.Patterns, o.Dropped = len(findings)-len(dropped), append(o.Dropped, unproven...)
	return state.save(ctx, a, o.Project)
}

// without leaves out the turns that a program sent.
func (s sent) without(scripted []string) sent {
	s.entries = maps.Clone(s.entries)
	for _, id := range scripted {
		delete(s.entries, bareID(id))
	}
	return s
}

// update looks at the files and the store as they are after the model's reading,
// so that a turn which was erased meanwhile does not come back as a quote.
func (s sent) update(ctx context.Context, a *app.App, project string) error {
	written, err := review.Existing(ctx, a, project)
	if err != nil {
		return err
	}
	for _, passage := range slices.Backward(written) {
		s.written[passageID(passage)] = passage
	}
	for id, e := range s.entries {
		switch now, err := a.Store.Event(ctx, e.Ref); {
		case errors.Is(err, storage.ErrNotFound):
			delete(s.entries, id)
		case err != nil:
			return err
		default:
			e.Event = now
			s.entries[id] = e
		}
	}
	return nil
}

// requeue brings what was stored into the proposals, also after an interrupt, since it has been paid for.
func requeue(ctx context.Context, a *app.App, outcomes []Outcome) error {
	done := map[string]bool{}
	for _, o := range outcomes {
		if o.Patterns+o.Turns > 0 && !done[o.Project] {
			done[o.Project] = true
			if err := review.Refresh(context.WithoutCancel(ctx), a, o.Project); err != nil {
				return err
			}
		}
	}
	return nil
}

// Reset discards what models found in a project, or with "" in all, so that the
// next pass reads everything again. The person's verdicts stay.
func Reset(ctx context.Context, a *app.App, project string) (discarded int, err error) {
	unlock, err := lock(a)
	if err != nil {
		return 0, err
	}
	defer unlock()
	projects, err := a.Store.Projects(ctx)
	if err != nil {
		return 0, err
	}
	for _, p := range projects {
		if project != "" && p.Path != project {
			continue
		}
		old, err := loadState(ctx, a, p.Path)
		if err == nil && len(old.known)+len(old.read) > 0 {
			err = errors.Join(state{}.save(ctx, a, p.Path), review.Refresh(ctx, a, p.Path))
		}
		if err != nil {
			return discarded, err
		}
		discarded += len(old.known)
	}
	return discarded, nil
}

// lock allows one pass, and so one call, at a time across all processes.
func lock(a *app.App) (unlock func(), err error) {
	file := flock.New(filepath.Join(a.Paths.Store, "refine.lock"))
	switch locked, err := file.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("lock the model pass: %w", err)
	case !locked:
		return nil, errBusy
	default:
		return func() { _ = file.Unlock() }, nil
	}
}
