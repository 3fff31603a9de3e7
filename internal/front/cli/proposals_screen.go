package cli

import (
	"context"
	"slices"
	"strings"

	"minectl/internal/app/review"
	"minectl/internal/front/tui"
	"minectl/internal/record"
	"minectl/internal/text/plain"
)

// reviewOnScreen offers the model pass, runs the full-screen review, and leaves a record of the verdicts behind.
func (e *env) reviewOnScreen(ctx context.Context, query review.Query, queue []record.Proposal) error {
	options := e.screenOptions(ctx, query)
	ran, err := e.offerModelPass(ctx, query.Project)
	if err != nil && ctx.Err() == nil { // what is known can still be reviewed
		options.Warning = "The model pass failed: " + plain.Text(err.Error())
		e.warnf("%s", options.Warning)
	}
	if err = ctx.Err(); err == nil && ran {
		queue, _, err = review.List(ctx, e.app, query)
	}
	if err != nil {
		return err
	}
	if len(queue) == 0 {
		return e.sayNoProposals(ctx, record.Pending, query.Project)
	}
	decided, err := tui.Run(ctx, e.app, queue, options)
	for _, p := range decided {
		e.printf("%s  %-8s  %s", e.style.cyan(p.ID), p.Status, e.fit(p.Title, len(p.ID)+12))
		if p.Status == record.Accepted {
			for _, change := range p.Changes {
				e.printf("%*s%s", len(p.ID)+12, "", e.style.dim(plain.Line(review.FileName(e.app, p.Checkout, change.Path))))
			}
		}
	}
	return err
}

func (e *env) screenOptions(ctx context.Context, query review.Query) tui.Options {
	return tui.Options{
		Query: query, Colour: e.style.enabled,
		Panes: func(p record.Proposal, width int) ([]tui.Pane, error) { return e.panes(ctx, p, width) },
		Changes: func(p record.Proposal, width int) string {
			return e.capture(width, func(e *env) { e.printHunks(review.Diffs(e.app, p.Checkout, p.Changes)) })
		},
		Editor: func(id string, choice review.Choice) error {
			_, err := e.edit(ctx, id, editOptions{revision: review.Revision{Choice: choice}})
			return err
		},
	}
}

// capture returns what write prints for a terminal of that width.
func (e *env) capture(width int, write func(*env)) string {
	var out strings.Builder
	copied := *e
	copied.stdout, copied.width = &out, width
	write(&copied)
	return strings.Trim(out.String(), "\n")
}

func (e *env) panes(ctx context.Context, p record.Proposal, width int) ([]tui.Pane, error) {
	occurrences, err := review.Occurrences(ctx, e.app, p.Pattern.Evidence)
	panes := []tui.Pane{{Name: "Change", Text: e.capture(width, func(e *env) { e.printGlance(p) })}}
	if len(occurrences) > 0 {
		evidence := e.capture(width, func(e *env) { e.printOccurrences(occurrences) })
		panes = append(panes, tui.Pane{Name: "Evidence", Text: evidence})
	}
	if p.Replay != nil {
		panes = append(panes, tui.Pane{Name: "Replay", Text: e.capture(width, func(e *env) {
			e.printf("%s\n", e.wrap("As a hook, it "+p.Replay.Summary()+".", ""))
			for _, hit := range p.Replay.Hits {
				e.printReplayHit(hit)
			}
		})})
	}
	return panes, err
}

// printGlance puts what settles most verdicts on one small screen: the count, a quote, the warnings and the new lines.
func (e *env) printGlance(p record.Proposal) {
	e.printf("%s  %s", e.style.cyan(p.ID), e.style.dim(strings.Join(proposalFacts(p), " · ")))
	for _, quote := range review.TellingQuotes(p, 2) {
		e.printf("“%s”", e.fit(quote.Quote, 2))
	}
	files := review.Diffs(e.app, p.Checkout, p.Changes)
	// The shorter comes first, so that a small screen has some of both.
	first := files[:min(len(files), 1)]
	parts := []string{
		e.capture(e.width, func(e *env) { e.printDraftFacts(p, files) }),
		e.capture(e.width, func(e *env) { e.printHunks(first) }),
	}
	if p.Obstacle == "" && strings.Count(parts[1], "\n") < strings.Count(parts[0], "\n") {
		slices.Reverse(parts)
	}
	e.printf("\n%s", strings.Join(parts, "\n\n"))
	e.printHunks(files[len(first):])
}

func (e *env) printHunks(files []review.FileDiff) {
	for _, file := range files {
		e.printf("\n%s", e.style.bold(plain.Line(file.Name)))
		_, hunks, _ := strings.Cut(plain.Text(file.Diff), "\n@@")
		_, hunks, _ = strings.Cut(hunks, "\n")
		for line := range strings.Lines(hunks) {
			for row := range strings.Lines(e.wrap(strings.TrimSuffix(line[1:], "\n"), line[:1])) {
				e.printf("%s", e.paintDiffLine(strings.TrimSuffix(row, "\n")))
			}
		}
	}
}
