package refine

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"minectl/internal/app/refine/llm"
	"minectl/internal/text/plain"
)

// mostAnswerTokens leaves room for a model's thinking too.
const mostAnswerTokens = 64_000

// ErrCapped ends a run whose next request could pass the token cap. What was read stays read.
var ErrCapped = errors.New("the token cap is reached")

// Asker is a language model, such as [llm.Model].
type Asker interface {
	Ask(context.Context, llm.Request) (llm.Answer, error)
}

// Run sends the requests one after another, each with the patterns found so far,
// and calls report after each. It stops at the first failure, and never retries.
func (p *Plan) Run(ctx context.Context, model Asker, report func(Outcome)) error {
	unlock, err := lock(p.app)
	if err != nil {
		return err
	}
	defer unlock()
	var outcomes []Outcome
	room, began := p.config.MaxTokens, p.app.Now()
	for _, request := range p.Requests {
		var outcome Outcome
		if outcome, err = p.send(ctx, model, request, room); err != nil {
			break
		}
		if room -= outcome.Tokens; outcome.Tokens > 0 {
			outcome.Err = errors.Join(outcome.Err, Charge(ctx, p.app, began, outcome.Tokens))
		}
		outcomes = append(outcomes, outcome)
		report(outcome)
		if outcome.Err != nil {
			err = fmt.Errorf("%s changed nothing: %w", outcome.Name, outcome.Err)
			break
		}
	}
	return errors.Join(err, requeue(ctx, p.app, outcomes))
}

// send returns an error only when it sent nothing.
func (p *Plan) send(ctx context.Context, model Asker, request Request, room int) (Outcome, error) {
	outcome := Outcome{Project: request.Project, Name: fmt.Sprintf("part %d of %d", request.Part, request.Parts)}
	state, err := loadState(ctx, p.app, request.Project)
	if err != nil {
		return outcome, err
	}
	// Another pass may have read this part while the person was deciding.
	if len(request.entries) > 0 && !slices.ContainsFunc(request.entries, func(e entry) bool { return !state.read[e.Ref] }) {
		return outcome, nil
	}
	if request = p.knowing(request, state.known); request.cost() > room {
		return outcome, ErrCapped
	}
	answer, err := model.Ask(ctx, llm.Request{
		System: instructions, Prompt: request.prompt(), Schema: schema(),
		AnswerTokens: min(room-request.Tokens, mostAnswerTokens),
	})
	// A back end that reports little or nothing is still charged for what passed, if it was reached.
	if failed, ok := errors.AsType[*net.OpError](err); !ok || failed.Op != "dial" {
		outcome.Tokens = max(answer.Tokens, request.Tokens+plain.Tokens(answer.Text))
	}
	if err == nil {
		err = apply(ctx, p.app, &outcome, answer.Text, sentOf(refsOf(request.entries), request.entries), nil)
	}
	outcome.Err = err
	return outcome, nil
}
