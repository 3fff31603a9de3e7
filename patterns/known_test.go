package patterns_test

import (
	"testing"

	"minectl/internal/record"
	"minectl/patterns"
)

// modelPass pretends that a model read the history, and found a pattern in each session's remark.
func modelPass(history []record.Transcript, title string) patterns.Options {
	known := record.Pattern{Key: "model-1", Origin: record.OriginModel, Kind: record.PatternRule, Title: title, Score: 0.8}
	options := patterns.Options{Read: map[record.Ref]bool{}}
	for _, turn := range turnsOf(history) {
		options.Read[turn.Ref] = true
	}
	for _, t := range history {
		known.Evidence = append(known.Evidence, t.Events[3].Cite(t.Events[3].Text))
	}
	if title != "" {
		options.Known = []record.Pattern{known}
	}
	return options
}

func TestAKnownPatternKeepsCountingUnderItsOwnWords(t *testing.T) {
	const title = "Install packages with pnpm, never npm."
	history := daily("no, use pnpm", "we don't use npm here", "pnpm, not npm!", "again, use pnpm")
	options := modelPass(history[:2], title)
	p := only(t, mine(options, history).Patterns)
	if p.Key != "model-1" || p.Title != title || p.Score != 0.8 || p.Origin != record.OriginModel || len(p.Evidence) != 4 {
		t.Errorf("got %+v", p)
	}
	if len(options.Known[0].Evidence) != 2 {
		t.Error("the caller's pattern was changed")
	}
}

func TestAKnownPatternSaidOnceWaitsForItsSecondTime(t *testing.T) {
	history := daily("invoices are numbered per country", "remember that we number invoices per country")
	options := modelPass(history[:1], "Number invoices per country.")
	if result := mine(options, history[:1]); len(result.Patterns) > 0 || only(t, result.Near).Key != "model-1" {
		t.Errorf("said once: %+v", result)
	}
	if p := only(t, mine(options, history).Patterns); p.Key != "model-1" {
		t.Errorf("said twice: %+v", p)
	}
}

func TestWhatWasSaidOnceInEachOfTwoPassesAddsUp(t *testing.T) {
	history := daily("always number invoices per country", "number the invoices per country")
	options := modelPass(history, "Number invoices per country.")
	options.Known[0].Evidence = options.Known[0].Evidence[1:]
	if p := only(t, mine(options, history).Patterns); p.Key != "model-1" {
		t.Errorf("got %+v", p)
	}
}

func TestAQuestionDoesNotCountForAKnownPattern(t *testing.T) {
	history := daily("run make test before you push", "make test before a push", "why is make test so slow before a push?")
	if p := only(t, mine(modelPass(history[:2], "Run make test before pushing."), history).Patterns); len(p.Evidence) != 2 {
		t.Errorf("got %+v", p)
	}
}

func TestWhatAModelPassedOverIsNotProposed(t *testing.T) {
	history := daily(append(corrections["pnpm"], "use pnpm, please", "no npm!")...)
	options := modelPass(history[:3], "")
	if found := mine(options, history[:4]).Patterns; len(found) > 0 {
		t.Errorf("got:\n%s", describe(found))
	}
	only(t, mine(options, history).Patterns) // it has since recurred in turns that the model did not see
}

func TestKnownPatternsRankAboveOfflineOnes(t *testing.T) {
	history := daily(append([]string{"think of the tax office", "mind what the auditors want"}, corrections["pnpm"]...)...)
	found := mine(modelPass(history[:2], "Keep an audit trail."), history).Patterns
	if len(found) != 2 || found[0].Key != "model-1" {
		t.Errorf("got:\n%s", describe(found))
	}
}

func TestAKnownPatternCanBeReversed(t *testing.T) {
	history := daily("always squash the commits", "squash the commits please", "never squash commits", "don't squash the commits!")
	p := only(t, mine(modelPass(history[:2], "Squash the commits."), history).Patterns)
	if p.Title != "Never squash commits." || len(p.Reverses) != 2 {
		t.Errorf("got %+v", p)
	}
}

func TestVerdictsMoveSimilarPatterns(t *testing.T) {
	history := daily("never edit the vendor directory", "you changed files in vendor again") // not so plain that its score cannot rise
	score := func(status record.Status, title string) float64 {
		verdict := record.Proposal{Status: status, Pattern: record.Pattern{Kind: record.PatternRule, Title: title}}
		result := mine(patterns.Options{Verdicts: []record.Proposal{verdict}}, history)
		if len(result.Patterns) == 0 {
			return 0
		}
		return only(t, result.Patterns).Score
	}
	const alike, unlike = "Do not edit the vendor directory.", "Write the date first."
	scores := []float64{
		score(record.Rejected, alike), score(record.Rejected, unlike), score(record.Snoozed, alike),
		score(record.Accepted, unlike), score(record.Accepted, alike),
	}
	for i := 1; i < len(scores); i++ {
		if scores[i] <= scores[i-1] {
			t.Fatalf("want rising scores, got %v", scores)
		}
	}
}

func TestARejectedPatternIsStillCounted(t *testing.T) {
	history := daily(corrections["uv"]...)
	rejected := record.Proposal{Status: record.Rejected, Pattern: only(t, mine(patterns.Options{}, history[:3]).Patterns)}
	if p := only(t, mine(patterns.Options{Verdicts: []record.Proposal{rejected}}, history).Patterns); len(p.Evidence) != 4 {
		t.Errorf("got %+v", p)
	}
}
