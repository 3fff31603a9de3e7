package refine

import (
	"context"
	"errors"
	"slices"
	"time"

	"minectl/internal/app"
	"minectl/internal/app/refine/llm"
	"minectl/schedule"
)

const (
	allowanceKey = "refine.allowance"
	agreedKey    = "refine.agreed"
	// leastNewTurns is the least that is worth a call which nobody asked for.
	leastNewTurns = 10
	// allowancePeriod is a little under a week, so that a weekly job which ran late once is not held back.
	allowancePeriod = 6 * 24 * time.Hour
)

// allowance is what scheduled passes have spent since a period began.
type allowance struct {
	Since  time.Time `json:"since"`
	Tokens int       `json:"tokens"`
}

// Job is the daemon's model pass, which is off unless schedule.refine is set. However
// often it is started, it spends at most refine.max_tokens a week, over all projects.
func Job(a *app.App) schedule.Job {
	return schedule.Job{Name: "refine", Spec: a.Config.Schedule.Refine, Run: func(ctx context.Context) error {
		if a.Config.Schedule.Refine == "" || a.Config.Refine.Backend == "" {
			return nil
		}
		model, err := llm.New(a.Config.Refine)
		if err != nil {
			return err
		}
		return runScheduled(ctx, a, model)
	}}
}

// hasAgreed reports whether the person has agreed to all of [Contents]. A schedule that first ran under a release
// which sent no files, options or plans goes without them, until the person says yes to a pass.
func hasAgreed(ctx context.Context, a *app.App, ranBefore bool) (agreed bool, err error) {
	if !ranBefore {
		return true, a.Store.SetState(ctx, agreedKey, true)
	}
	_, err = a.Store.State(ctx, agreedKey, &agreed)
	return agreed, err
}

func runScheduled(ctx context.Context, a *app.App, model Asker) error {
	var spent allowance
	ranBefore, err := a.Store.State(ctx, allowanceKey, &spent)
	if err != nil {
		return err
	}
	agreed, err := hasAgreed(ctx, a, ranBefore)
	if err != nil {
		return err
	}
	if a.Now().Sub(spent.Since) >= allowancePeriod {
		spent = allowance{Since: a.Now()}
	}
	plan, err := (&Plan{app: a, config: a.Config.Refine, narrow: !agreed}).cover(ctx, "", a.Config.Refine.MaxTokens)
	if err != nil {
		return err
	}
	if plan.Requests = slices.DeleteFunc(plan.Requests, Request.isSmall); len(plan.Requests) == 0 {
		return nil
	}
	plan.config.MaxTokens -= spent.Tokens
	// All of it is booked first, so that a daemon which dies mid-call and restarts cannot spend it again.
	booked := allowance{Since: spent.Since, Tokens: max(spent.Tokens, a.Config.Refine.MaxTokens)}
	if err := a.Store.SetState(ctx, allowanceKey, booked); err != nil {
		return err
	}
	err = plan.Run(ctx, model, func(o Outcome) {
		spent.Tokens += o.Tokens
		a.Log.Info("model pass", "project", o.Project, "part", o.Name,
			"turns", o.Turns, "patterns", o.Patterns, "tokens", o.Tokens)
	})
	if errors.Is(err, ErrCapped) {
		a.Log.Info("model pass: the week's tokens are spent", "max_tokens", a.Config.Refine.MaxTokens)
		err = nil
	}
	return errors.Join(err, a.Store.SetState(context.WithoutCancel(ctx), allowanceKey, spent))
}
