package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"minectl/internal/app/review"
	"minectl/internal/record"
)

// retries is the nth wording of one rule, which reverses the one before it.
func retries(n, times int) record.Pattern {
	rule := said(fmt.Sprintf("Retry uploads %d times.", times), fmt.Sprint(times), 2*n+1, 2*n+2)
	if n > 0 {
		rule.Reverses = []record.Ref{record.RefOf(uint64(2*n - 1)), record.RefOf(uint64(2 * n))}
	}
	return rule
}

func TestEachReversalLeavesOneEntryAndCanBeUndone(t *testing.T) {
	for _, changes := range [][]int{{3, 5, 7, 9}, {3, 5, 3}} {
		f := newFixture(t, map[string]string{"CLAUDE.md": "# Shop\n"})
		var ids, before []string
		for n, times := range changes {
			before = append(before, f.read("CLAUDE.md"))
			ids = append(ids, f.accept(f.mine(retries(n, times))[0].ID).ID)
			if got := f.read("CLAUDE.md"); strings.Count(got, "Retry") != 1 {
				t.Fatalf("after %v:\n%s", changes[:n+1], got)
			}
		}
		for n, id := range slices.Backward(ids) {
			if f.undo(id); f.read("CLAUDE.md") != before[n] {
				t.Fatalf("undoing change %d of %v gives:\n%s", n, changes, f.read("CLAUDE.md"))
			}
		}
	}
}

func TestAReversalWithdrawsAnEditedProposalUntilItIsRejected(t *testing.T) {
	const edited = "Always retry uploads 3 times."
	reworded := retries(1, 5)
	reworded.Title, reworded.Origin = "Let a broken upload fail at once and tell the customer.", record.OriginModel
	for _, later := range []record.Pattern{retries(1, 5), reworded} {
		f := newFixture(t, nil)
		old := f.mine(retries(0, 3))[0].ID
		f.ok(review.Edit(t.Context(), f.app, old, review.Revision{Title: edited}))
		pending := f.mine(later)
		if p := f.expect(old, record.Retired); len(pending) != 1 || !strings.Contains(p.Remark, pending[0].ID) {
			t.Fatalf("%d are pending, and the remark is %q", len(pending), p.Remark)
		}
		f.ok(review.Reject(t.Context(), f.app, pending[0].ID))
		if p := f.expect(old, record.Pending); p.Title != edited {
			t.Errorf("it is back as %q", p.Title)
		}
	}
}

func TestAReversalWithdrawsASnoozedProposal(t *testing.T) {
	f := newFixture(t, nil)
	old := f.ok(review.Snooze(t.Context(), f.app, f.mine(retries(0, 3))[0].ID, 1)).ID
	f.mine(retries(1, 5))
	f.expect(old, record.Retired)
}

func TestThePersonsLastWordStands(t *testing.T) {
	f := newFixture(t, nil)
	mined := f.mine(retries(0, 3))[0].ID
	f.ok(review.Remember(t.Context(), f.app, review.Memo{Text: "Retry uploads 9 times", Project: f.repo, ByAgent: true}))
	f.expect(mined, record.Pending)

	remembered := f.remember("Retry uploads 5 times").ID
	f.expect(mined, record.Retired)

	f.remember("Retry uploads 3 times")
	f.expect(mined, record.Pending)
	f.expect(remembered, record.Retired)

	later := retries(0, 7)
	later.Evidence = said("", "7", 40_000, 40_001).Evidence
	if pending := f.mine(later); len(pending) != 1 || pending[0].Title != later.Title {
		t.Errorf("%d are pending", len(pending))
	}
}

func TestAMergedPatternNamesTheVerdictOnItsPart(t *testing.T) {
	for _, verdict := range []record.Status{record.Rejected, record.Accepted} {
		f := newFixture(t, nil)
		alt, focus := said("Give images alt text.", "alt text", 1, 2), said("Keep focus rings.", "focus ring", 3, 4, 5)
		id := f.mine(alt)[0].ID
		if verdict == record.Accepted {
			f.accept(id)
		} else {
			f.ok(review.Reject(t.Context(), f.app, id))
		}
		if p := f.mine(alt, focus)[0]; p.Remark != "" {
			t.Errorf("another point has the remark %q", p.Remark)
		}
		merged := said("Build accessible pages.", "")
		merged.Origin, merged.Evidence = record.OriginModel, slices.Concat(alt.Evidence, focus.Evidence)
		notes := fmt.Sprint(f.expect(f.mine(merged)[0].ID, record.Pending).Notes)
		if !strings.Contains(notes, id) || !strings.Contains(notes, string(verdict)) {
			t.Errorf("%s: the notes are %s", verdict, notes)
		}
	}
}

func TestAnExceptionWithdrawsNoRule(t *testing.T) {
	f := newFixture(t, nil)
	for _, text := range []string{"Wrap lines at 100 columns", "Wrap lines at 72 columns in Markdown"} {
		f.ok(review.Remember(t.Context(), f.app, review.Memo{Project: f.repo, Text: text}))
	}
	if pending := f.pending(); len(pending) != 2 {
		t.Errorf("%d are pending, want the rule and its exception", len(pending))
	}
}
