package activity_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"minectl/internal/record"
)

const askRegion = "ask Which region hosts the staging bucket?\n- eu-west (Recommended): Ireland\n- us-east: Virginia => "

func TestOrientation(t *testing.T) {
	p := only(t, session(0, askRegion+"eu-west (Recommended)"),
		session(1, "< I found two buckets. Which region hosts the staging bucket?", "> eu-west"))
	if want := "Do not ask “Which region hosts the staging bucket?”: the answer is “eu-west”."; p.Title != want || p.Form != record.FormOrientation {
		t.Errorf("got %q (%s)", p.Title, p.Form)
	}
}

func TestNotOrientation(t *testing.T) {
	for name, sessions := range map[string][]record.Transcript{
		"answers differ": {session(0, askRegion+"eu-west (Recommended)"), session(1, askRegion+"us-east")},
		"asks for leave": repeated(3, "ask Force push the rebased branch?\n- Yes\n- No => Yes"),
		"bare answer":    repeated(3, "< Which region hosts the staging bucket?", "> 2"),
		"next task":      repeated(3, "< Which module should I refactor next?", "> billing"),
	} {
		if got := titles(find(t, sessions...)); got != "" {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestReopenedDecisionKeepsOptionsAndInventsNoReason(t *testing.T) {
	p := only(t,
		session(0, "ask Where should cart_totals be computed?\n- Server: one source of truth\n- Browser: instant => Server"),
		session(1, "> why do we compute cart_totals on the server?"))
	want := &record.Decision{
		Question: "Where should cart_totals be computed?", Choice: "Server",
		Options: []string{"Server: one source of truth", "Browser: instant"},
	}
	if diff := cmp.Diff(want, p.Decision); diff != "" || p.Reason != "" || p.NeedsWording {
		t.Errorf("reason %q, needs wording %v\n%s", p.Reason, p.NeedsWording, diff)
	}
}

func TestDecisionTakesTheReasonThatWasGiven(t *testing.T) {
	p := only(t,
		session(0, "> We decided on optimistic locking because row locks starved the importer."),
		session(1, "> why did we pick optimistic locking?"))
	if p.Reason != "row locks starved the importer" || p.Decision.Choice != "We decided on optimistic locking" {
		t.Errorf("reason %q, decision %+v", p.Reason, p.Decision)
	}
}

func TestUnansweredDecisionNeedsWording(t *testing.T) {
	sessions := []record.Transcript{session(0, "> do we still need the retry_budget?"), session(1, "> What is retry_budget? I thought we removed it.")}
	if p := only(t, sessions...); !p.NeedsWording || p.Decision.Choice != "" {
		t.Errorf("got %+v", p)
	}
	if found := read(sessions...).Patterns([]record.Pattern{{Evidence: firstTurns(sessions)}}); len(found) > 0 {
		t.Errorf("its turns are cited already, yet: %s", titles(found))
	}
}

func TestNotADecision(t *testing.T) {
	for name, sessions := range map[string][]record.Transcript{
		"one session":   {session(0, "> why do we need retry_budget?", "> I thought we removed retry_budget")},
		"only a file":   {session(0, "> why do we lint README.md?"), session(1, "> I thought we translated README.md")},
		"weighed twice": repeated(2, "> should we cache the price_list instead of fetching it?"),
		"quoted":        repeated(2, "> see:\n> why do we need retry_budget?"),
	} {
		if got := titles(find(t, sessions...)); got != "" {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestDeadEnds(t *testing.T) {
	const retreat = "< Pooling the sockets didn't work because the proxy closes idle ones."
	for _, c := range []struct {
		lines         []string
		title, reason string
	}{
		{[]string{"> We already tried polling the queue and it was too slow."}, "Do not try polling the queue again.", "it was too slow"},
		{[]string{"> let's scrap the worker pool because it deadlocks under load"}, "Do not try the worker pool again.", "it deadlocks under load"},
		{[]string{retreat, "$ git restore ."}, "Do not try pooling the sockets again.", "the proxy closes idle ones"},
		{lines: []string{retreat, "$ go test"}},
		{lines: []string{"> I tried it again and it doesn't work"}},
		{lines: []string{"> I tried to log in but the form doesn't work"}},
		{lines: []string{"> The export doesn't work because the path is wrong"}},
		{lines: []string{"> revert the worker pool"}},
	} {
		found := find(t, session(0, c.lines...))
		if titles(found) != c.title || c.title != "" && (found[0].Reason != c.reason || found[0].Form != record.FormDeadEnd) {
			t.Errorf("%q gave %+v", c.lines, found)
		}
	}
}

func TestPlan(t *testing.T) {
	const text = "# Plan: Invoice export\n\nStream the rows."
	edits := []string{"edit a", "edit b", "edit c"}
	mention := session(1, "> what did the invoice export plan say about currencies")
	for _, approval := range []string{
		"plan " + text,
		"injected Implement the following plan:\n\n" + text + "\n\nIf you need specific details from before exiting plan mode, read /home/dev/x",
	} {
		carriedOut := session(0, slices.Concat([]string{approval}, edits)...)
		if p := only(t, carriedOut, mention); p.Title != "Invoice export" || p.Body != text || p.Form != record.FormPlan {
			t.Errorf("got %+v", p)
		}
		if got := titles(find(t, carriedOut)) + titles(find(t, session(0, approval), mention)); got != "" {
			t.Errorf("never mentioned, or never carried out, yet: %q", got)
		}
	}
}

func TestExplanation(t *testing.T) {
	asked := []string{
		"> what does flushLater do?", "$ grep -rn flushLater . => ./sync/queue.go:40:func (q *Queue) flushLater() {",
		"< I looked. `flushLater` batches writes, so that the disk is woken once a second. It is small.",
	}
	p := only(t, repeated(2, asked...)...)
	if *p.Place != (record.Place{Path: "sync/queue.go", Symbol: "flushLater"}) || !strings.HasPrefix(p.Body, "flushLater batches writes") {
		t.Errorf("got %+v: %q", p.Place, p.Body)
	}
	own := session(2, "> flushLater exists because the SD card wears out.")
	if p := only(t, append(repeated(1, asked...), own)...); p.Body != "flushLater exists because the SD card wears out." {
		t.Errorf("the person's own words lost to %q", p.Body)
	}
	if got := titles(find(t, repeated(1, asked...)...)) + titles(find(t, repeated(2, asked[0], asked[2])...)); got != "" {
		t.Errorf("asked once, or with no place, yet: %q", got)
	}
}
