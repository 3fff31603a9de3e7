package review

import (
	"context"
	"errors"
	"fmt"

	"minectl/graduate"
	"minectl/internal/app"
	"minectl/internal/record"
	"minectl/storage"
)

// originNear is where the patterns that are close to recurring are stored.
const originNear record.Origin = "near"

// Refresh mines the project into the queue, unless nothing has changed since it last did. What several projects
// share is found later, by [CompareProjects] or the next look at the queue, so that mining many does it once.
func Refresh(ctx context.Context, a *app.App, project string) error {
	err := a.Store.Quoting(ctx, func(ctx context.Context) error {
		state, err := a.Store.Project(ctx, project)
		if err != nil || !state.Stale {
			return err
		}
		return refresh(ctx, a, state)
	})
	if err != nil && !errors.Is(err, storage.ErrNotFound) {
		return fmt.Errorf("mine %s: %w", project, err)
	}
	return nil
}

// Near returns what the last mining found close to recurring, best first.
func Near(ctx context.Context, a *app.App, project string) ([]record.Pattern, error) {
	return a.Store.Patterns(ctx, project, originNear)
}

// Queue makes patterns the project's pending proposals from that origin. Ids, verdicts and the person's edits stay.
func Queue(ctx context.Context, a *app.App, project string, origin record.Origin, found []record.Pattern) error {
	replays, err := replayGiven(ctx, a, project, found)
	if err != nil {
		return err
	}
	return withQueue(ctx, a, func(l *lockedQueue) error {
		_, err := l.admit(ctx, graduate.Intake{Project: project, Origin: origin, Patterns: found, Replays: replays})
		return err
	})
}

// admit takes patterns into the queue, and returns the id that each went to.
func (l *lockedQueue) admit(ctx context.Context, in graduate.Intake) (ids []string, err error) {
	in.Now, in.Taken = l.Now().UTC(), l.taken(ctx, in.Project)
	err = l.syncWithFiles(ctx, in.Project, "", func(current []record.Proposal) []record.Proposal {
		current, ids = graduate.Reconcile(current, in)
		return current
	})
	return ids, err
}

// refresh mines without the lock, so that a review never waits for it.
func refresh(ctx context.Context, a *app.App, project record.Project) error {
	transcripts := graduate.KeepCalls(historyOf(ctx, a, project.Path))
	result, err := mine(ctx, a, project.Path, transcripts)
	if err != nil {
		return err
	}
	replays, err := prove(transcripts, result.Patterns)
	if err != nil {
		return err
	}
	return withQueue(ctx, a, func(l *lockedQueue) error {
		// Another process may have stored the same, or something newer, in the meantime.
		if now, err := a.Store.Project(ctx, project.Path); err != nil || !now.Stale {
			return err
		}
		if err := a.Store.SetState(ctx, comparisonDueKey, true); err != nil {
			return err
		}
		if err := a.Store.SavePatterns(ctx, project.Path, record.OriginMiner, result.Patterns); err != nil {
			return err
		}
		if err := a.Store.SavePatterns(ctx, project.Path, originNear, result.Near); err != nil {
			return err
		}
		in := graduate.Intake{
			Project: project.Path, Origin: record.OriginMiner, Patterns: result.Patterns, Replays: replays,
		}
		if _, err := l.admit(ctx, in); err != nil {
			return err
		}
		return a.Store.MarkMined(ctx, project.Path, project.Revision, result.Corrections)
	})
}

// history streams a project's transcripts, as often as it is called.
type history = func(visit func(record.Transcript) error) error

func historyOf(ctx context.Context, a *app.App, project string) history {
	return func(visit func(record.Transcript) error) error {
		return a.Store.EachTranscript(ctx, record.Filter{Project: project}, visit)
	}
}
