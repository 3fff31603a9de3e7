package refine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"minectl/internal/app"
	"minectl/internal/app/refine/llm"
	"minectl/internal/record"
	"minectl/internal/text/plain"
)

// Contents tells the person what a request holds, before they agree to send it.
const Contents = "what you typed, with secrets redacted; pieces of the agent's replies, its questions, " +
	"options and plans, and your choices among them; the commands that it ran and the names of files that it edited; " +
	"and the entries, skills, hook rules and hook commands that are already written, in subfolders too"

// ErrNoOffer means that a pass would have too little to read, or no model to ask.
var ErrNoOffer = errors.New("there is no model pass to offer")

// Offer is a pass that waits for the person's yes.
type Offer struct {
	*Plan
	// Left is the number of planned turns that the token cap leaves for a later run.
	Left  int
	model *llm.Model
}

// NewOffer plans a pass over one project, or with "" over all, for a person who has not asked for one.
// It sends nothing.
func NewOffer(ctx context.Context, a *app.App, project string) (*Offer, error) {
	model, err := llm.New(a.Config.Refine)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoOffer, err)
	}
	plan, err := (&Plan{app: a, config: a.Config.Refine}).cover(ctx, project, a.Config.Refine.MaxTokens)
	if err != nil {
		return nil, err
	}
	// A short history is still offered once, if there is nothing else.
	onlySmall := !slices.ContainsFunc(plan.Requests, func(r Request) bool { return !r.isSmall() })
	plan.Requests = slices.DeleteFunc(plan.Requests, func(r Request) bool {
		return r.isSmall() && (!onlySmall || !r.first || r.Turns < 2)
	})
	offer := plan.Offer(model)
	if len(plan.Requests) == 0 {
		return nil, ErrNoOffer
	}
	return offer, nil
}

// HasUnread reports whether the latest turns of a project, or with "" of all, hold one that no model has read.
// Unlike a plan, it does not go through the history.
func HasUnread(ctx context.Context, a *app.App, project string) (bool, error) {
	turns, err := a.Store.Turns(ctx, record.Filter{Project: project, Limit: leastNewTurns})
	read := map[string]map[record.Ref]bool{} // by project
	for _, turn := range turns {
		if read[turn.Project] == nil {
			state, err := loadState(ctx, a, turn.Project)
			if err != nil {
				return true, err
			}
			read[turn.Project] = state.read
		}
		if !read[turn.Project][turn.Ref] && !isBare(turn.Text) {
			return true, nil
		}
	}
	return false, err
}

// Offer keeps the requests that fit under the token cap, for that model.
func (p *Plan) Offer(model *llm.Model) *Offer {
	return &Offer{Plan: p, Left: p.WithinCap(), model: model}
}

// Terms says who gets what, and how much of it. Show it before asking.
func (o *Offer) Terms() string {
	terms := fmt.Sprintf("This sends %s, to %s.\nIt holds %s. `minectl refine --dry-run` prints it.",
		o.Summary(), plain.Line(o.model.Name), Contents)
	if o.Left > 0 {
		terms += fmt.Sprintf("\nThe cap of %d tokens leaves at least %s for later runs.",
			o.config.MaxTokens, plain.Count(o.Left, "turn"))
	}
	return terms
}

// Send is [Plan.Run] with the offer's model. Call it only after a yes.
func (o *Offer) Send(ctx context.Context, report func(Outcome)) error {
	if err := o.app.Store.SetState(ctx, agreedKey, true); err != nil {
		return err
	}
	return o.Run(ctx, o.model, report)
}

// Summary is the plan's size, as "214 turns from shop: about 11,870 tokens in 1 request".
func (p *Plan) Summary() string {
	var turns, tokens int
	var projects []string
	for _, r := range p.Requests {
		if turns, tokens = turns+r.Turns, tokens+r.Tokens; r.Part == 1 {
			projects = append(projects, plain.Line(filepath.Base(r.Project)))
		}
	}
	what := plain.Count(turns, "turn")
	if turns == 0 {
		what = "the known patterns"
	}
	return fmt.Sprintf("%s from %s: about %s tokens in %s",
		what, strings.Join(projects, ", "), humanize.Comma(int64(tokens)), plain.Count(len(p.Requests), "request"))
}
