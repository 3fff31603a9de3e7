package review_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"minectl/internal/app/review"
	"minectl/internal/dev/apptest"
	"minectl/internal/record"
)

func (f fixture) remember(text string) record.Proposal {
	f.Helper()
	return f.ok(review.Remember(f.Context(), f.app, review.Memo{Choice: review.Choice{Dir: f.repo}, Text: text}))
}

func TestAQuoteIsAcceptedOnlyOnceItIsWorded(t *testing.T) {
	f := newFixture(t, nil)
	quote := said("the changeset is missing again", "the changeset is missing again", 1, 2)
	quote.NeedsWording = true
	p := f.mine(quote)[0]
	if _, err := review.Accept(t.Context(), f.app, p.ID, review.Choice{Dir: f.repo, Confirmed: true},
		nil); err == nil || review.NextVerb(p) != "edit" {
		t.Fatalf("accepting gives %v, and the next step is %s", err, review.NextVerb(p))
	}
	if _, err := review.Edit(t.Context(), f.app, p.ID, review.Revision{Reason: "releases need one"}); err == nil {
		t.Fatal("a reason alone counts as wording")
	}
	p = f.ok(review.Edit(t.Context(), f.app, p.ID, review.Revision{Title: "Add a changeset to every pull request"}))
	if f.accept(p.ID); review.NextVerb(p) != "accept" {
		t.Errorf("the next step was %s", review.NextVerb(p))
	}
}

func TestAReadOnlyFileIsWrittenOnlyAfterAnAnswer(t *testing.T) {
	f := newFixture(t, map[string]string{"CLAUDE.md": "- One.\n"})
	f.must(os.Chmod(f.repo+"/CLAUDE.md", 0o444))
	p := f.mine(pnpm(1, 2))[0]
	if _, err := review.Accept(t.Context(), f.app, p.ID, review.Choice{Dir: f.repo}, nil); !errors.Is(err,
		review.ErrUnconfirmed) {
		t.Fatalf("accepting gives %v", err)
	}
	f.ok(review.Accept(t.Context(), f.app, p.ID, review.Choice{Dir: f.repo, Confirmed: true}, nil))
	if info, err := os.Stat(f.repo + "/CLAUDE.md"); err != nil || info.Mode() != 0o444 ||
		!strings.Contains(f.read("CLAUDE.md"), "pnpm") {
		t.Errorf("left %v holding %q, %v", info.Mode(), f.read("CLAUDE.md"), err)
	}
}

func TestDecisionsComeLastAndFewAtATime(t *testing.T) {
	f := newFixture(t, nil)
	found := []record.Pattern{pnpm(1, 2)}
	for i, title := range []string{"Keep one repository", "Store money as cents", "Render on the server",
		"Queue with Postgres"} {
		decision := said(title, title, 10*(i+1))
		if i == 3 {
			decision = said(title, title, 40, 41)
		}
		decision.Kind, decision.Score = record.PatternDecision, 0.9-float64(i)/10
		found = append(found, decision)
	}
	f.mine(found...)
	listed, total, err := review.List(t.Context(), f.app, review.Query{FewDecisions: true})
	f.must(err)
	var titles []string
	for _, p := range listed {
		titles = append(titles, p.Title)
	}
	waiting, err := review.Waiting(t.Context(), f.app, "", "")
	want := []string{"Use pnpm, not npm.", "Queue with Postgres", "Keep one repository", "Store money as cents"}
	if !slices.Equal(titles, want) || total != 5 || waiting != 5 || err != nil {
		t.Errorf("listed %q of %d, with %d waiting, %v", titles, total, waiting, err)
	}
}

func TestRememberKeepsTheWords(t *testing.T) {
	f := newFixture(t, nil)
	const rule, team, own = record.PatternRule, record.ScopeProject, record.ScopePersonal
	for _, c := range []struct {
		text, title, reason string
		kind                record.PatternKind
		scope               record.Scope
	}{
		{"Keep answers short because I read on a phone", "Keep answers short", "I read on a phone", rule, own},
		{"our handlers return typed errors", "Our handlers return typed errors", "", rule, team},
		{"In this project, dates are UTC. Why: reports span zones", "In this project, dates are UTC",
			"reports span zones", rule, team},
		{"Don't skip a test just because it is slow", "Don't skip a test just because it is slow", "", rule, own},
		{"List the commits made since the last tag", "List the commits made since the last tag", "", rule, own},
		{"Pin images because tags can move. Sign them too.", "Pin images because tags can move. Sign them too.", "",
			rule, own},
		{"Use the logger that we chose", "Use the logger that we chose", "", rule, team},
		{"pnpm installs everything", "pnpm installs everything", "", rule, own},
		{"We opted for Caddy - it renews the certificates", "We opted for Caddy", "it renews the certificates",
			record.PatternDecision, team},
		{"We chose Caddy. The reason is that it renews certificates.", "We chose Caddy", "it renews certificates.",
			record.PatternDecision, team},
		{"We chose Redis, as long as the data fits", "We chose Redis, as long as the data fits", "",
			record.PatternDecision, team},
		{"Vendor the fonts because the CDN is slow, except in previews",
			"Vendor the fonts because the CDN is slow, except in previews", "", rule, own},
		{"ADR: queue mail in SQS, not cron; retries were hard to write", "Queue mail in SQS, not cron", "retries were hard to write",
			record.PatternDecision, team},
		{"Because phones go offline, the team chose CRDTs over locks", "The team chose CRDTs over locks",
			"phones go offline", record.PatternDecision, team},
		{"We're careful with disk I/O (reason: the boards use SD cards)", "We're careful with disk I/O",
			"the boards use SD cards", rule, team},
		{"I keep saying it: we never edit old migrations", "I keep saying it: we never edit old migrations", "", rule, team},
		{"We chose Litestream over RDS (one file is enough)", "We chose Litestream over RDS", "one file is enough",
			record.PatternDecision, team},
		{"We decided to not use an ORM due to slow joins", "Do not use an ORM", "slow joins", record.PatternDecision, team},
		{"We decided to retry failures due to timeouts", "Retry failures due to timeouts", "", record.PatternDecision, team},
		{"We chose Postgres (version 16 or newer)", "We chose Postgres (version 16 or newer)", "", record.PatternDecision, team},
		{"Use math.cos from the standard library", "Use math.cos from the standard library", "", rule, own},
		{"We decided to shard by tenant, since most queries name one", "Shard by tenant", "most queries name one",
			record.PatternDecision, team},
	} {
		if p := f.remember(c.text); p.Title != c.title || p.Pattern.Reason != c.reason || p.Pattern.Kind != c.kind ||
			p.Scope != c.scope {
			t.Errorf("%q became the %s %s %q, because %q", c.text, p.Scope, p.Pattern.Kind, p.Title, p.Pattern.Reason)
		}
	}
}

func TestRememberCitesOnlyTurnsThatSayTheSame(t *testing.T) {
	f := newFixture(t, nil)
	for n, text := range []string{
		"always run the integration tests before a release", "always run the unit tests before a commit",
		"never run the integration tests before a release", "run the tests",
		"just this once, run the integration tests before the release",
		"I was wrong to say run the integration tests before a release",
	} {
		apptest.Seed(f, f.app, apptest.Session(f.repo, fmt.Sprint(n), began.AddDate(0, 0, n), apptest.Prompt(text)))
	}
	if got := f.remember("In this repo, run the integration tests before every release").Pattern.Evidence; len(got) != 1 ||
		got[0].Session != "0" {
		t.Errorf("it cites %+v", got)
	}
}

func TestRememberCitesNoQuestionAndNoDissent(t *testing.T) {
	f := newFixture(t, nil)
	for n, text := range []string{
		"keep the carts in Redis", "are the carts in Redis?", "take the carts out of Redis",
		"the carts in Redis expire too early", "migrate the carts from Redis to Valkey",
	} {
		apptest.Seed(f, f.app, apptest.Session(f.repo, fmt.Sprint(n), began.AddDate(0, 0, n), apptest.Prompt(text)))
	}
	if got := f.remember("We keep carts in Redis").Pattern.Evidence; len(got) != 1 || got[0].Session != "0" {
		t.Errorf("it cites %+v", got)
	}
}

func TestRememberDropsWhatTheMinerCitedForAnotherValue(t *testing.T) {
	f := newFixture(t, nil)
	mined := pnpm(1, 2, 3)
	mined.Title, mined.Check = "Wrap lines at 100 columns.", nil
	for i, quote := range []string{"wrap lines at 100 columns", "wrap lines at 72 columns", "long lines wrap badly"} {
		mined.Evidence[i].Quote = quote
	}
	id := f.mine(mined)[0].ID
	if got := f.remember("Wrap lines at 100 columns"); got.ID != id || len(got.Pattern.Evidence) != 1 {
		t.Errorf("%s, once %s, cites %+v", got.ID, id, got.Pattern.Evidence)
	}
}

func TestAlternativesAreThoseThatCanBeWritten(t *testing.T) {
	f := newFixture(t, nil)
	drafts, err := review.Alternatives(t.Context(), f.app, f.mine(pnpm(1, 2))[0].ID, review.Choice{Dir: f.repo})
	f.must(err)
	has := func(artifact record.Artifact) bool {
		return slices.ContainsFunc(drafts, func(p record.Proposal) bool {
			return p.Artifact == artifact && len(p.Changes) > 0
		})
	}
	if !has(record.ArtifactInstruction) || !has(record.ArtifactHook) || has(record.ArtifactComment) {
		t.Errorf("got %+v", drafts)
	}
}

func TestExistingListsEachKind(t *testing.T) {
	f := newFixture(t, map[string]string{
		"CLAUDE.md": "- Be brief.\n", ".claude/commands/ship.md": "Upload the archive.\n",
		".claude/skills/dist/SKILL.md":     "---\ndescription: Builds it.\n---\n\n1. A step.\n",
		".claude/hookify.no-sudo.local.md": "---\nenabled: true\n---\nNever use sudo.\n",
	})
	passages, err := review.Existing(t.Context(), f.app, f.repo)
	var got []string
	for _, p := range passages {
		got = append(got, string(p.Artifact)+": "+p.Text)
	}
	want := []string{
		"instruction: Be brief.", "skill: dist\nBuilds it.", "skill: /ship\nUpload the archive.",
		"hook: Never use sudo.",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAProjectThatIsNotMinedHoldsUpNoGlobalPattern(t *testing.T) {
	f := newFixture(t, nil)
	f.corrected(f.repo, 1)
	for range 3 {
		project := apptest.Repo(t, nil)
		f.corrected(project, 2)
		f.must(review.Refresh(t.Context(), f.app, project))
	}
	if listed, _, err := review.List(t.Context(), f.app, review.Query{}); err != nil || len(listed) != 1 ||
		listed[0].Scope != record.ScopeGlobal {
		t.Errorf("got %+v, %v", listed, err)
	}
}

// BenchmarkProjects mines, compares and lists small projects that share one rule. The time per project should not grow.
func BenchmarkProjects(b *testing.B) {
	for _, count := range []int{50, 500, 1500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				a, dir := apptest.New(b), b.TempDir()
				var transcripts []record.Transcript
				for n := range 2 * count {
					transcripts = append(transcripts, apptest.Session(fmt.Sprint(dir, "/p", n/2), fmt.Sprint("s", n),
						began.AddDate(0, 0, n%2).Add(time.Duration(n)*time.Second),
						apptest.Shell("npm install"),
						apptest.Prompt([]string{"no, use pnpm, not npm", "always use pnpm instead of npm"}[n%2])))
				}
				apptest.Seed(b, a, transcripts...)
				b.StartTimer()
				for n := range count {
					if err := review.Refresh(b.Context(), a, fmt.Sprint(dir, "/p", n)); err != nil {
						b.Fatal(err)
					}
				}
				if _, total, err := review.List(b.Context(), a, review.Query{}); err != nil || total != 1 {
					b.Fatal(total, err)
				}
			}
		})
	}
}

// BenchmarkEntries lists one proposal beside a long CLAUDE.md. The time per entry should not grow.
func BenchmarkEntries(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var entries strings.Builder
			for n := range count {
				fmt.Fprintf(&entries, "- Use helper%d for the pnpm task job%d.\n", n, n)
			}
			a, project := apptest.New(b), apptest.Repo(b, map[string]string{"CLAUDE.md": entries.String()})
			for b.Loop() {
				err := errors.Join(review.Queue(b.Context(), a, project, record.OriginMiner, nil),
					review.Queue(b.Context(), a, project, record.OriginMiner, []record.Pattern{pnpm(1, 2)}))
				if _, _, failed := review.List(b.Context(), a, review.Query{}); err != nil || failed != nil {
					b.Fatal(err, failed)
				}
			}
		})
	}
}

func TestEveryRuleIsOfferedHoweverManyThereAre(t *testing.T) {
	const rules = 90
	f := newFixture(t, nil)
	var transcripts []record.Transcript
	for n := range 3 * rules {
		name := fmt.Sprintf("%c%c", 'a'+n%rules/10, 'k'+n%10)
		transcripts = append(transcripts, apptest.Session(f.repo, fmt.Sprint(n), began.Add(time.Duration(n)*time.Hour),
			apptest.Reply("Done."), apptest.Prompt(fmt.Sprintf("Never touch vo%[1]sar in zu%[1]sil or mi%[1]son.", name))))
	}
	apptest.Seed(t, f.app, transcripts...)
	f.must(review.Refresh(t.Context(), f.app, f.repo))
	if offered, err := review.Waiting(t.Context(), f.app, f.repo, ""); err != nil || offered != rules {
		t.Errorf("%d of %d rules were offered, %v", offered, rules, err)
	}
}
