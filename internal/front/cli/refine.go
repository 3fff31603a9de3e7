package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"minectl/internal/app"
	"minectl/internal/app/refine"
	"minectl/internal/app/refine/llm"
	"minectl/internal/config"
	"minectl/internal/record"
	"minectl/internal/text/plain"
)

type refineOptions struct {
	projectFlags
	backend, model, url  string
	maxTokens            int
	exportDir, importDir string
	yes, dryRun, reset   bool
}

func newRefineCommand(e *env) *cobra.Command {
	var opts refineOptions
	cmd := &cobra.Command{
		Use:   "refine",
		Short: "Let a language model group and word what you repeat",
		Long: `Send what you typed, redacted and with a little context, to a language model, which
finds the paraphrases, principles and decisions that the offline miner misses.
It says what it will send, and asks. Later runs send only new turns.

The model is your own claude or codex login, or any OpenAI-compatible server. For any
other model, --export writes the requests as files and --import takes the answers.`,
		Example: `  minectl refine
  minectl refine --dry-run | less
  minectl refine --url http://localhost:11434/v1 --model qwen3:32b
  minectl refine --export ~/requests
  minectl refine --import ~/requests`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// An unset shell variable must not turn an export into a call.
			for _, name := range []string{"export", "import", "url"} {
				if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
					return usagef("--%s is empty", name)
				}
			}
			if cmd.Flag("max-tokens").Changed && opts.maxTokens == 0 {
				return usagef("--max-tokens must be at least 1")
			}
			return runRefine(cmd.Context(), e, opts)
		},
	}
	opts.add(cmd)
	addChoice(cmd, &opts.backend, "backend", "who answers", "claude", "codex", "url")
	flags := cmd.Flags()
	flags.StringVar(&opts.model, "model", "", "the model's `NAME` at the back end")
	flags.StringVar(&opts.url, "url", "", "ask the OpenAI-compatible server at this `URL`")
	flags.Var((*count)(&opts.maxTokens), "max-tokens", "spend at most this many tokens (default refine.max_tokens)")
	flags.BoolVarP(&opts.yes, "yes", "y", false, "send without asking")
	flags.BoolVar(&opts.dryRun, "dry-run", false, "print what would be sent, and send nothing")
	flags.StringVar(&opts.exportDir, "export", "", "write the requests into `DIR`, and send nothing")
	flags.StringVar(&opts.importDir, "import", "", "take the answers in an exported `DIR`")
	flags.BoolVar(&opts.reset, "reset", false, "discard what models found, so that the next run reads everything again")
	cmd.MarkFlagsMutuallyExclusive("export", "import", "dry-run", "reset")
	return cmd
}

// over lays the flags over the configuration.
func (o refineOptions) over(cfg config.Refine) (config.Refine, error) {
	if o.url != "" && cmp.Or(o.backend, "url") != "url" {
		return cfg, usagef("--url cannot go with --backend %s", o.backend)
	}
	return llm.Override(cfg, config.Refine{Backend: o.backend, URL: o.url, Model: o.model, MaxTokens: o.maxTokens}), nil
}

func runRefine(ctx context.Context, e *env, opts refineOptions) error {
	a, err := e.open(ctx)
	if err != nil {
		return err
	}
	if opts.importDir != "" {
		return importAnswers(ctx, e, a, opts.importDir)
	}
	project, err := opts.resolve(ctx, a)
	if err != nil {
		return err
	}
	if opts.reset {
		return resetRefine(ctx, e, project, opts.yes)
	}
	cfg, err := opts.over(a.Config.Refine)
	if err != nil {
		return err
	}
	plan, err := refine.NewPlan(ctx, a, cfg, project)
	switch {
	case err != nil:
		return err
	case len(plan.Requests) == 0:
		return e.sayNothingFound(ctx, "new turns", record.Filter{Project: project})
	case opts.exportDir != "":
		return exportRequests(e, plan, opts.exportDir)
	case opts.dryRun:
		for _, request := range plan.Requests {
			e.printf("%s", plain.Text(request.Text()))
		}
		e.warnf("Nothing was sent. This is %s.", plan.Summary())
		return nil
	default:
		return sendRequests(ctx, e, plan, cfg, opts.yes)
	}
}

func sendRequests(ctx context.Context, e *env, plan *refine.Plan, cfg config.Refine, yes bool) error {
	model, err := llm.New(cfg)
	if err != nil {
		return err
	}
	offer := plan.Offer(model)
	if len(offer.Requests) == 0 {
		return fmt.Errorf("no request fits under the cap of %d tokens; raise --max-tokens or refine.max_tokens",
			cfg.MaxTokens)
	}
	e.warnf("%s", e.wrap(offer.Terms(), ""))
	if ok, err := e.confirm(ctx, yes, "Send?"); err != nil || !ok {
		return err
	}
	found, err := e.sendOffer(ctx, offer)
	if found {
		e.warnf("Review them with `minectl proposals`.")
	}
	return err
}

func (e *env) printOutcome(name string, o refine.Outcome) {
	spent := ""
	if o.Tokens > 0 {
		spent = fmt.Sprintf(" (%d tokens)", o.Tokens)
	}
	if o.Patterns+o.Turns+len(o.Dropped) == 0 {
		e.printf("%s: no patterns, so nothing changed%s", name, spent)
		return
	}
	e.printf("%s: %s in %s%s", name, plain.Count(o.Patterns, "pattern"), plain.Count(o.Turns, "new turn"), spent)
	for _, why := range o.Dropped {
		e.warnf("  dropped %s", plain.Line(why))
	}
}

func resetRefine(ctx context.Context, e *env, project string, yes bool) error {
	where := "every project"
	if project != "" {
		where = projectName(project)
	}
	if ok, err := e.confirm(ctx, yes, "Discard what models found in "+where+"?"); err != nil || !ok {
		return err
	}
	discarded, err := refine.Reset(ctx, e.app, project)
	if err == nil {
		e.printf("Discarded %s. What you accepted or rejected stays so.", plain.Count(discarded, "pattern"))
	}
	return err
}

func exportRequests(e *env, plan *refine.Plan, dir string) error {
	paths, err := plan.Export(dir)
	if err != nil {
		return fmt.Errorf("export: %w", err)
	}
	for _, path := range paths {
		e.printf("%s", plain.Line(path))
	}
	e.warnf("Wrote %s.\nHave a model answer each file as it says, then run `minectl refine --import %s`.",
		plan.Summary(), plain.Line(dir))
	return nil
}

func importAnswers(ctx context.Context, e *env, a *app.App, dir string) error {
	outcomes, err := refine.Import(ctx, a, dir)
	var taken, refused int
	for _, o := range outcomes {
		switch name := plain.Line(o.Name); {
		case errors.Is(o.Err, refine.ErrUnanswered):
			e.warnf("%s is not there yet.", name)
		case o.Err != nil:
			refused++
			e.warnf("%s changed nothing: %s", name, plain.Line(o.Err.Error()))
		default:
			taken++
			e.printOutcome(name, o)
		}
	}
	switch {
	case err != nil:
		return err
	case refused > 0:
		return errReported
	case taken == 0:
		return fmt.Errorf("there is no answer in %s; each request names the file to write", dir)
	default:
		e.warnf("Review them with `minectl proposals`.")
		return nil
	}
}
