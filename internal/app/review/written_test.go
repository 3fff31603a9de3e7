package review_test

import (
	"fmt"
	"strings"
	"testing"

	"minectl/internal/app/review"
	"minectl/internal/check"
	"minectl/internal/record"
)

func TestAnEntryJoinsNoListOfBans(t *testing.T) {
	for _, file := range []string{
		"# Shop\n\n## Rules\n\nAlways:\n\n- Write tests\n\nNever:\n\n- Commit secrets\n",
		"# Shop\n\n## Conventions\n\n**Don't**\n\n- Commit secrets\n",
		"# Shop\n\nFiles that you must never edit:\n\n- vendor/\n",
	} {
		f := newFixture(t, map[string]string{"CLAUDE.md": file})
		f.accept(f.mine(pnpm(1, 2))[0].ID)
		if got := f.read("CLAUDE.md"); !strings.HasPrefix(got, file+"\n## ") || strings.Count(got, "## Conventions") > 1 {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestRewordingAnEntryKeepsItsOtherSentences(t *testing.T) {
	f := newFixture(t, map[string]string{"CLAUDE.md": "- Use pnpm, not npm. Pin the runtime in CI.\n"})
	turns := pnpm(1, 2)
	turns.Existing = judged("Use pnpm, not npm. Pin the runtime in CI.", record.Ignored)
	id := f.mine(turns)[0].ID
	f.ok(review.Edit(t.Context(), f.app, id, review.Revision{Title: "Always use pnpm, never npm"}))
	if f.accept(id); !strings.HasPrefix(f.read("CLAUDE.md"), "- Always use pnpm, never npm. Pin the runtime in CI.\n") {
		t.Errorf("got:\n%s", f.read("CLAUDE.md"))
	}
}

func judged(entry string, relation record.Relation) *record.Existing {
	return &record.Existing{Passage: record.Passage{Path: "CLAUDE.md", Text: entry}, Relation: relation}
}

func TestAnEntryWasNotIgnoredBeforeItWasCommitted(t *testing.T) {
	f := newFixture(t, map[string]string{"CLAUDE.md": "- Keep one lockfile.\n"})
	f.git("add .", "commit -m rule")
	turns := pnpm(1, 2)
	turns.Existing = judged("Keep one lockfile.", record.Ignored)
	if pending := f.mine(turns); len(pending) > 0 {
		t.Errorf("it proposes %q", pending[0].Title)
	}
}

func TestAModelsReversalNeedsNoSharedWords(t *testing.T) {
	f := newFixture(t, nil)
	old := f.accept(f.mine(said("Store money as integer cents.", "cents", 1, 2))[0].ID)
	later := said("Represent amounts with Decimal.", "Decimal", 8, 9)
	later.Reverses, later.Existing = []record.Ref{record.RefOf(1)}, judged(old.Title, record.Contradicts)
	later.Existing.Marker = old.ID
	if f.accept(f.mine(later)[0].ID); strings.Contains(f.read("CLAUDE.md"), "cents") {
		t.Errorf("got:\n%s", f.read("CLAUDE.md"))
	}
}

func TestGoingBackToAReplacedRule(t *testing.T) {
	f := newFixture(t, nil)
	for n, width := range []string{"80", "120", "80"} {
		rule := said("Wrap lines at "+width+" columns.", width, 2*n+1, 2*n+2)
		if rule.Key = width; n > 0 {
			rule.Reverses = []record.Ref{record.RefOf(uint64(2 * n))}
		}
		pending := f.mine(rule)
		if len(pending) != 1 {
			t.Fatalf("change %d gives %d proposals", n, len(pending))
		}
		f.accept(pending[0].ID)
	}
	if got := f.read("CLAUDE.md"); !strings.Contains(got, "at 80") || strings.Contains(got, "at 120") {
		t.Errorf("got:\n%s", got)
	}
}

func TestARejectedQuoteTakesLaterWording(t *testing.T) {
	f := newFixture(t, nil)
	quote := said("npm again?", "use pnpm", 1, 2)
	quote.NeedsWording = true
	id := f.ok(review.Reject(t.Context(), f.app, f.mine(quote)[0].ID)).ID
	f.mine(pnpm(1, 2))
	if p := f.expect(id, record.Rejected); p.Title != "Use pnpm, not npm." || p.NeedsWording() {
		t.Errorf("it is %q", p.Title)
	}
}

func TestUndoAfterTheEntryWasDeletedByHand(t *testing.T) {
	f := newFixture(t, map[string]string{"CLAUDE.md": "- One.\n"})
	id := f.accept(f.mine(pnpm(1, 2))[0].ID).ID
	f.git("add .", "commit -m rule")
	f.write("CLAUDE.md", "- One.\n")
	f.undo(id)
	f.expect(id, record.Pending)
}

func (f fixture) wantNote(id, text string) {
	f.Helper()
	if notes := fmt.Sprint(f.expect(id, record.Pending).Notes); !strings.Contains(notes, text) {
		f.Errorf("no %q in %s", text, notes)
	}
}

// found is a model's verdict on the first thing that is written down.
func (f fixture) found(relation record.Relation) *record.Existing {
	passages, err := review.Existing(f.Context(), f.app, f.repo)
	f.must(err)
	return &record.Existing{Passage: passages[0], Relation: relation}
}

func (f fixture) onlyPending(found record.Pattern) string {
	f.Helper()
	pending := f.mine(found)
	if len(pending) != 1 {
		f.Fatalf("%d are pending for %q", len(pending), found.Title)
	}
	return pending[0].ID
}

func TestAnEntryOfASubfolderIsShownAndRetiresNothing(t *testing.T) {
	f := newFixture(t, map[string]string{"apps/admin/AGENTS.md": "- Use pnpm, not npm.\n"})
	f.wantNote(f.onlyPending(pnpm(1, 2)), "apps/admin/AGENTS.md:1")
}

func TestAContradictedCommandIsNamedAndRetiresNothing(t *testing.T) {
	f := newFixture(t, map[string]string{".claude/commands/seed.md": "Seed the demo database from the dump.\n"})
	routine := said("Seed the demo database.", "seed it", 1, 2, 3)
	routine.Kind, routine.Steps = record.PatternWorkflow, []record.Step{{Text: "Run the factories"}}
	routine.Existing = f.found(record.Contradicts)
	f.wantNote(f.onlyPending(routine), "seed.md:1 says the opposite")
}

func TestAnIgnoredCheckRetiresNothingUntilItIsTrusted(t *testing.T) {
	f := newFixture(t, map[string]string{
		".minectl/checks/lock.toml": "version = 1\naction = 'deny'\nreason = 'One lockfile'\ncommands = ['npm']\n",
	})
	rule := pnpm(1, 2)
	rule.Existing = f.found(record.Ignored)
	id := f.onlyPending(rule)
	f.wantNote(id, "minectl checks trust")
	f.must(check.Trust(f.app.Paths, f.repo, check.LoadDir(check.Dir(f.repo))[0].Check))
	f.expect(id, record.Retired)
}

func TestNothingGoesUnderAnotherLanguagesHeading(t *testing.T) {
	const file = "# Shop\n\n## Ruby style\n\n- Freeze string literals.\n"
	for text, want := range map[string]record.Artifact{
		"We lint Go with staticcheck": record.ArtifactInstruction, "Let's go with SQLite": record.ArtifactADR,
	} {
		f := newFixture(t, map[string]string{"CLAUDE.md": file})
		p := f.accept(f.remember(text).ID)
		if got := f.read("CLAUDE.md"); p.Artifact != want || !strings.HasPrefix(got, file+"\n## ") {
			t.Errorf("%q is a %s:\n%s", text, p.Artifact, got)
		}
	}
}
