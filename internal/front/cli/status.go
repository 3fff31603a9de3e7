package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"minectl/internal/agents"
	"minectl/internal/app/guard"
	"minectl/internal/app/health"
	"minectl/internal/app/refine"
	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/text/plain"
)

func newStatusCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the daemon, the sources and their lag, the store and the next digest",
		Long: `Show whether the daemon runs, how far behind each source is, what the store
holds, what the model pass has spent, and when the next digest is due.
"minectl doctor" looks for faults.`,
		Example: `  minectl status
  minectl status --json | jq '.sources[].lag_seconds'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runStatus(cmd.Context(), e, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

type statusJSON struct {
	Daemon     daemonJSON                 `json:"daemon"`
	Sources    []sourceJSON               `json:"sources"`
	Store      storeJSON                  `json:"store"`
	Pending    int                        `json:"pending"`
	Accepted   int                        `json:"accepted"`
	Model      refine.Spent               `json:"model"`
	NextDigest time.Time                  `json:"next_digest,omitzero"`
	HookCalls  map[record.Agent]time.Time `json:"hook_calls,omitempty"`
}

type daemonJSON struct {
	Running  bool              `json:"running"`
	PID      int               `json:"pid,omitempty"`
	Version  string            `json:"version,omitempty"`
	Since    time.Time         `json:"since,omitzero"`
	Troubles map[string]string `json:"troubles,omitempty"`
}

type sourceJSON struct {
	Path         string       `json:"path"`
	Agent        record.Agent `json:"agent,omitempty"`
	Transcripts  int          `json:"transcripts"`
	UnreadFiles  int          `json:"unread_files"`
	UnreadBytes  int64        `json:"unread_bytes"`
	LagSeconds   int64        `json:"lag_seconds"`
	UnknownTypes []string     `json:"unknown_types,omitempty"`
}

type storeJSON struct {
	Path          string `json:"path"`
	Projects      int    `json:"projects"`
	Sessions      int    `json:"sessions"`
	Turns         int    `json:"turns"`
	Events        int    `json:"events"`
	DatabaseBytes int64  `json:"database_bytes"`
	ArchiveBytes  int64  `json:"archive_bytes"`
	IndexBytes    int64  `json:"index_bytes"`
}

func runStatus(ctx context.Context, e *env, asJSON bool) error {
	a, err := e.open(ctx)
	if err != nil {
		return err
	}
	s, err := health.Summarise(ctx, a)
	if err != nil {
		return err
	}
	if asJSON {
		return e.printJSON(statusAsJSON(a.Paths.Store, s))
	}
	e.printField("Daemon", e.daemonLines(s)...)
	e.printField("Sources", e.sourceLines(s)...)
	st := s.Stats
	e.printField("History", fmt.Sprintf("%s in %s: %s of yours, %s",
		counted(st.Sessions, "session"), counted(st.Projects,
			"project"), counted(st.Turns, "turn"), counted(st.Events, "event")))
	e.printField("Store", fmt.Sprintf("%s in %s %s", byteSize(st.DatabaseBytes+st.IndexBytes), e.shortPath(a.Paths.Store),
		e.style.dim(fmt.Sprintf("(archive %s, index %s)", byteSize(st.ArchiveBytes), byteSize(st.IndexBytes)))))
	e.printField("Proposals", fmt.Sprintf("%d pending, %d accepted", s.Pending, s.Accepted))
	e.printField("Model", e.modelLine(s))
	e.printField("Digest", e.nextDigest(s))
	var calls []string
	for _, agent := range slices.Sorted(maps.Keys(s.HookCalls)) {
		calls = append(calls, fmt.Sprintf("%s last called minehook %s", agents.Name(agent), e.timeSince(s.HookCalls[agent])))
	}
	if len(calls) == 0 {
		calls = []string{e.noHookCalls()}
	}
	e.printField("Hooks", calls...)
	return nil
}

func (e *env) modelLine(s health.Status) string {
	spent := "no tokens spent by minectl"
	if !s.Spent.Last.IsZero() {
		spent = fmt.Sprintf("%s in %s; the last run, %s, spent %s", counted(s.Spent.Tokens, "token"),
			counted(s.Spent.Requests, "request"), e.timeSince(s.Spent.Last), humanize.Comma(int64(s.Spent.LastTokens)))
	}
	if s.NextRefine.IsZero() {
		return spent + "; no pass is scheduled"
	}
	return spent + "; the next pass is due on " + minute(s.NextRefine)
}

func (e *env) noHookCalls() string {
	if len(guard.Callers(e.app.Paths, check.CheckoutAt(workingDir()))) == 0 {
		return "no agent calls minehook here; " + e.nextStep("setup") + " registers it"
	}
	return "minehook is registered, but no agent has called it yet"
}

func statusAsJSON(store string, s health.Status) statusJSON {
	st := s.Stats
	out := statusJSON{
		Sources: []sourceJSON{}, Pending: s.Pending, Accepted: s.Accepted, Model: s.Spent,
		NextDigest: s.NextDigest, HookCalls: s.HookCalls,
		Store: storeJSON{store, st.Projects, st.Sessions, st.Turns, st.Events, st.DatabaseBytes, st.ArchiveBytes, st.IndexBytes},
	}
	if h := s.Holder; s.DaemonRuns() {
		out.Daemon = daemonJSON{true, h.PID, h.Version, h.Since, h.Troubles}
	}
	for _, source := range s.Sources {
		out.Sources = append(out.Sources, sourceJSON{
			source.Path, source.Agent, source.Transcripts, len(source.Unread), source.UnreadBytes,
			int64(source.Lag.Seconds()), source.Drift().Types,
		})
	}
	return out
}

func (e *env) printField(label string, lines ...string) {
	for _, line := range lines {
		e.printf("%s %s", e.style.bold(fmt.Sprintf("%-10s", label)), line)
		label = ""
	}
}

func (e *env) timeSince(t time.Time) string {
	if e.app.Now().Sub(t).Abs() < time.Minute {
		return "just now"
	}
	return humanize.RelTime(t, e.app.Now(), "ago", "from now")
}

func (e *env) daemonLines(s health.Status) []string {
	switch {
	case s.Unresponsive != nil:
		return []string{e.style.red("not responding") + "; see " + e.nextStep("doctor")}
	case !s.DaemonRuns():
		return []string{"not running; " + e.nextStep("setup") + " keeps the store current"}
	}
	h := s.Holder
	lines := []string{fmt.Sprintf("%s since %s %s", e.style.green("running"), minute(h.Since),
		e.style.dim(fmt.Sprintf("(pid %d, version %s)", h.PID, plain.Line(h.Version))))}
	for _, task := range slices.Sorted(maps.Keys(h.Troubles)) {
		lines = append(lines, e.style.red(plain.Line(task+" fails: "+h.Troubles[task])))
	}
	return lines
}

func (e *env) sourceLines(s health.Status) []string {
	if len(s.Sources) == 0 {
		return []string{"none found; " + e.nextStep("scan") + " lists where it looks"}
	}
	nameWidth, pathWidth := 0, 0
	name := func(source health.Source) string { return cmp.Or(agents.Name(source.Agent), "configured") }
	for _, source := range s.Sources {
		nameWidth, pathWidth = max(nameWidth, len(name(source))), max(pathWidth, len([]rune(e.shortPath(source.Path))))
	}
	var lines []string
	for _, source := range s.Sources {
		state := counted(source.Transcripts, "transcript") + ", up to date"
		if !source.Exists {
			state = e.style.yellow("not there")
		} else if len(source.Unread) > 0 {
			state = counted(source.Transcripts,
				"transcript") + ", " + e.style.yellow(fmt.Sprintf("%s unread in %s, the oldest from %s",
				byteSize(source.UnreadBytes), counted(len(source.Unread),
					"file"), e.timeSince(e.app.Now().Add(-source.Lag))))
		}
		lines = append(lines, fmt.Sprintf("%-*s  %-*s  %s", nameWidth, name(source), pathWidth, e.shortPath(source.Path), state))
		if drift := source.Drift(); drift.Files > 0 {
			lines = append(lines,
				e.style.yellow(fmt.Sprintf("  read %s with few or no messages; unknown record types: %s",
					byteSize(drift.Bytes), plain.Clip(cmp.Or(strings.Join(drift.Types, ", "), "none"), 120))))
		}
	}
	return lines
}

func (e *env) nextDigest(s health.Status) string {
	if s.NextDigest.IsZero() {
		return "off"
	}
	when := "next on " + s.NextDigest.Local().Format("Monday 2006-01-02 15:04")
	if !s.NextDigest.After(e.app.Now()) {
		when = "due now"
	}
	if !s.DaemonRuns() {
		return when + ", once the daemon runs"
	}
	return when
}
