package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"minectl/internal/health"
	"minectl/internal/record"
)

func init() {
	overview = func(cmd *cobra.Command, e *env) error { return runOverview(cmd.Context(), e) }
}

func runOverview(ctx context.Context, e *env) error {
	a, err := e.open(ctx)
	if err != nil {
		return err
	}
	s, err := health.Look(ctx, a)
	if err != nil {
		return err
	}
	var steps [][2]string
	if s.Stats.Events == 0 {
		steps = e.printWelcome(s)
	} else if steps, err = e.printStanding(ctx, s); err != nil {
		return err
	}
	e.printf("\nNext:")
	e.printSteps(append(steps, [2]string{"--help", "list every command"})...)
	return nil
}

func (e *env) printWelcome(s health.Status) (steps [][2]string) {
	e.printf("minectl finds what you keep telling your coding agent, and writes it down.")
	demo := [2]string{"demo", "see the whole loop on invented transcripts"}
	files, bytes := s.Unread()
	if files == 0 {
		e.printf("No agent has left transcripts here yet.")
		return [][2]string{demo, {"scan PATH", "read transcripts that are kept somewhere else"}}
	}
	e.printf("Your agents have left %s in %s, not read yet.", byteSize(bytes), counted(files, "file"))
	return [][2]string{{"scan", "read them, and show what recurs; nothing leaves this machine"}, demo}
}

func (e *env) printStanding(ctx context.Context, s health.Status) (steps [][2]string, err error) {
	e.printf("%s in %s, with %s of yours.",
		counted(s.Stats.Sessions, "session"), counted(s.Stats.Projects, "project"), counted(s.Stats.Turns, "turn"))
	switch files, bytes := s.Unread(); {
	case s.Unresponsive != nil || len(s.Holder.Troubles) > 0:
		e.printf("%s", e.style.red("The daemon is in trouble."))
		steps = append(steps, [2]string{"doctor", "see what is wrong, and the fix"})
	case s.DaemonRuns():
		e.printf("The daemon keeps them current. Digest: %s.", e.nextDigest(s))
	case files > 0:
		e.printf("%s in %s is not read yet.", byteSize(bytes), counted(files, "file"))
		steps = append(steps, [2]string{"scan", "read what is new"})
	}
	next, err := e.printWaiting(ctx, s)
	steps = append(steps, next)
	if s.Accepted > 0 {
		steps = append(steps, [2]string{"effects", "see whether what you accepted has worked"})
	}
	if !s.DaemonRuns() {
		steps = append(steps, [2]string{"setup", "stay current, and get a weekly digest"})
	}
	return steps, err
}

// printWaiting names the best proposal of the project that the person stands in, or else of all.
func (e *env) printWaiting(ctx context.Context, s health.Status) (step [2]string, err error) {
	project, err := projectFlags{}.resolve(ctx, e.app)
	if err != nil {
		return step, err
	}
	pending, err := e.app.Store.Proposals(ctx, project, record.Pending)
	if err != nil {
		return step, err
	}
	where := ""
	if project != "" {
		where = " in " + projectName(project)
	}
	switch {
	case len(pending) > 0:
		e.printf("\n%s waiting%s. The best:\n  %s", counted(len(pending), "proposal"), where, e.style.bold(e.fit(pending[0].Title, 2)))
		return [2]string{"proposals", "accept or reject them"}, nil
	case s.Pending > 0:
		e.printf("\nNo proposals are waiting%s.", where)
		return [2]string{"proposals --all", fmt.Sprintf("go through the %d in other projects", s.Pending)}, nil
	default:
		e.printf("\nNo proposals are waiting.")
		return refineStep(), nil
	}
}
