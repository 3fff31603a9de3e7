package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"minectl/internal/app/review"
	"minectl/internal/record"
)

type rememberOptions struct {
	memo review.Memo
	json bool
}

func newRememberCommand(e *env) *cobra.Command {
	var opts rememberOptions
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Make a proposal from your own words, at once",
		Long: `Queue a rule or a decision for the project that you stand in, with the past turns
that support it. What follows "because" or "since" is kept as the reason, and a text
that opens with "Decision:" or "We decided" becomes a decision record. One that says
"we" or "in this repo" is for the team. No file changes until you accept the proposal.`,
		Example: `  minectl remember "Use pnpm, not npm, because CI installs from pnpm-lock.yaml"
  minectl remember "Decision: store money as integer cents instead of floats"
  minectl remember --scope global "Keep commit subjects under 60 characters"`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.memo.Text = strings.Join(args, " ")
			return runRemember(cmd.Context(), e, opts)
		},
	}
	addDraftFlags(cmd, &opts.memo.Choice)
	cmd.Flags().StringVar(&opts.memo.Project, "project", "", "remember it for this project, by `DIR` or name")
	cmd.Flags().BoolVar(&opts.json, "json", false, "print the proposal as one JSON object")
	return cmd
}

func runRemember(ctx context.Context, e *env, opts rememberOptions) error {
	if strings.TrimSpace(opts.memo.Text) == "" {
		return usagef("give the text to remember")
	}
	a, err := e.open(ctx)
	if err != nil {
		return err
	}
	p, err := review.Remember(ctx, a, opts.memo)
	if err != nil {
		return err
	}
	if opts.json {
		return e.printJSON(e.proposalJSON(p))
	}
	const latest = 3
	occurrences, err := review.Occurrences(ctx, a, p.Pattern.Evidence[max(len(p.Pattern.Evidence)-latest, 0):])
	if err != nil {
		return err
	}
	e.printProposal(p)
	e.printOccurrences(occurrences)
	if p.Status == record.Accepted {
		e.warnf("\nThis is already accepted, so nothing has changed. To word it anew, undo it first.")
	}
	e.printProposalSteps(p)
	return nil
}
