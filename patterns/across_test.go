package patterns_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"minectl/internal/record"
	"minectl/patterns"
)

func TestAcross(t *testing.T) {
	project := func(titles ...string) []record.Pattern {
		var found []record.Pattern
		for _, title := range titles {
			found = append(found, record.Pattern{Kind: record.PatternRule, Title: title, Score: 0.5, Evidence: []record.Evidence{{Quote: title}}})
		}
		return found
	}
	projects := [][]record.Pattern{
		project("Never squash commits.", "Use pnpm, not npm.", "Use pnpm instead of npm."),
		project("Do not squash the commits.", "Use pnpm, never npm."),
		project("Always squash commits.", "Use npm, not pnpm."),
		project("Do not squash commits.", "Store prices as cents."),
	}
	projects[1][0].Score = 0.9
	p := only(t, patterns.Across(projects, 3))
	if p.Title != "Do not squash the commits." || p.Scope != record.ScopeGlobal || len(p.Evidence) != 3 {
		t.Errorf("got %+v", p)
	}
	if found := patterns.Across(projects, 4); len(found) > 0 {
		t.Errorf("an opposite counted:\n%s", describe(found))
	}
	projects[3][0].Paths = []string{"docs/**"}
	if found := patterns.Across(projects, 3); len(found) > 0 {
		t.Errorf("a rule for one folder counted:\n%s", describe(found))
	}
}

func TestSupport(t *testing.T) {
	turns := turnsOf(daily(
		"no, use pnpm", "Looks good. We don't use npm here", "use npm, not pnpm", "```\nuse pnpm, not npm\n```",
		"ship it, and run the linter first", "lint is failing again", "pnpm, not npm!",
	))
	for text, want := range map[string][]string{
		"Use pnpm, not npm.":                {"no, use pnpm", "We don't use npm here", "pnpm, not npm!"},
		"Run the linter before you commit.": {"ship it, and run the linter first", "lint is failing again"},
		"Store prices as cents.":            nil,
		"":                                  nil,
	} {
		var got []string
		for _, e := range patterns.Support(text, turns) {
			got = append(got, e.Quote)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}
