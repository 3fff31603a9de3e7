package mcp

import (
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"minectl/internal/app/review"
	"minectl/internal/record"
	"minectl/internal/redact"
	"minectl/internal/text/plain"
)

type proposalsInput struct {
	Limit int `json:"limit,omitempty" jsonschema:"5 by default, at most 15"`
}

type proposalsOutput struct {
	Total     int        `json:"total"`
	Proposals []proposal `json:"proposals"`
}

type proposal struct {
	ID       string          `json:"id"`
	Status   record.Status   `json:"status"`
	Title    string          `json:"title"`
	Artifact record.Artifact `json:"artifact"`
	Sessions int             `json:"sessions"`
	Evidence []event         `json:"evidence"`
	// Suggested marks a title that is minectl's stock sentence, and not the person's words.
	Suggested bool `json:"suggested,omitempty"`
	// Next is the command with which the person takes it further.
	Next string `json:"next"`
}

func (t tools) proposal(ctx context.Context, project string, p record.Proposal) proposal {
	const mostQuotes, quoteBytes = 3, 200
	out := proposal{
		ID: p.ID, Status: p.Status, Title: plain.Clip(p.Title, 240), Artifact: p.Artifact, Sessions: p.Pattern.Sessions(),
		Evidence: []event{}, Suggested: p.Suggested(),
		Next: "minectl proposals " + review.NextVerb(p) + " " + p.ID,
	}
	for _, e := range review.TellingQuotes(p, len(p.Pattern.Evidence)) {
		if len(out.Evidence) == mostQuotes {
			break
		}
		if t.isIn(ctx, project, e.Ref) {
			out.Evidence = append(out.Evidence, newEvent(e.Ref, e.Time, e.Role, redact.Strictly(e.Quote), quoteBytes))
		}
	}
	return out
}

func (t tools) proposals(
	ctx context.Context, _ *sdk.CallToolRequest, in proposalsInput,
) (_ *sdk.CallToolResult, out proposalsOutput, err error) {
	project, err := t.project(ctx)
	if err != nil {
		return nil, out, err
	}
	listed, total, err := review.List(ctx, t.app, review.Query{
		Project: project, Dir: t.dir, Limit: bounded(in.Limit, 5, 15), FewDecisions: true,
	})
	out = proposalsOutput{total, []proposal{}}
	for _, p := range listed {
		out.Proposals = append(out.Proposals, t.proposal(ctx, project, p))
	}
	return nil, out, err
}

type rememberInput struct {
	Text string `json:"text" jsonschema:"one rule or decision, in the user's words, with their reason if they gave one"`
}

type rememberOutput struct {
	Proposal proposal `json:"proposal"`
	Next     string   `json:"next"`
}

func (t tools) remember(
	ctx context.Context, _ *sdk.CallToolRequest, in rememberInput,
) (_ *sdk.CallToolResult, out rememberOutput, err error) {
	p, err := review.Remember(ctx, t.app, review.Memo{Choice: review.Choice{Dir: t.dir}, Text: in.Text, ByAgent: true})
	if err != nil {
		return nil, out, err
	}
	out = rememberOutput{t.proposal(ctx, p.Project, p), fmt.Sprintf("Nothing to do: this is already %s.", p.Status)}
	if p.Status == record.Retired {
		out.Next += " " + p.Remark
	}
	if p.Status == record.Pending {
		out.Next = "Nothing is written yet. Tell the user that it waits for their verdict in `minectl proposals`; " +
			"do not accept it for them."
	}
	return nil, out, nil
}
