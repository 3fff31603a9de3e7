package patterns_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"minectl/internal/record"
	"minectl/patterns"
)

func TestWording(t *testing.T) {
	const rule, fact, workflow = record.PatternRule, record.PatternFact, record.PatternWorkflow
	const project, personal = record.ScopeProject, record.ScopePersonal
	for name, c := range map[string]struct {
		said []string
		want record.Pattern
	}{
		"a contrast": {
			corrections["pnpm"],
			record.Pattern{Kind: rule, Scope: project, Title: "Use pnpm, not npm."},
		},
		"a reason": {
			[]string{"Always store prices as integer cents, because floats lose money", "Remember to store prices as integer cents", "No floats, store prices as integer cents"},
			record.Pattern{Kind: rule, Scope: project, Title: "Always store prices as integer cents.", Reason: "floats lose money"},
		},
		"a reason without because": {
			[]string{"don't use lodash, it bloats the bundle", "no lodash please", "why did you import lodash?"},
			record.Pattern{Kind: rule, Scope: project, Title: "Do not use lodash.", Reason: "it bloats the bundle"},
		},
		"filler and numbers": {
			[]string{"ok so can you please add the qa label to PR #412 as well?", "yes, and add the qa label to PR 97 please", "now add the qa label to https://example.com/a/b/pull/3"},
			record.Pattern{Kind: rule, Title: "Add the qa label to the PR."},
		},
		"a home path": {
			[]string{"always source /home/someone/sdk/env.sh first", "you forgot to source /home/someone/sdk/env.sh", "remember to source /home/someone/sdk/env.sh first"},
			record.Pattern{Kind: rule, Scope: personal, Title: "Source ~/sdk/env.sh first."},
		},
		"a symptom with a known cure": {
			[]string{"lint is failing again", "the linter is red", "eslint errors in CI"},
			record.Pattern{Kind: rule, Scope: project, Title: "Run the linter before you commit."},
		},
		"the opposite of a common rule": {
			[]string{"don't update the changelog", "no need to update the changelog, the bot does that", "stop adding changelog entries"},
			record.Pattern{Kind: rule, Scope: project, Title: "Do not update the changelog."},
		},
		"a ban names only what was objected to": {
			[]string{"I didn't ask you to push", "don't push, I'll do it", "you may commit but don't push yet"},
			record.Pattern{Kind: rule, Scope: personal, Title: "Do not push until you are asked to."},
		},
		"a symptom without one": {
			[]string{"no, the sitemap is stale again", "wrong, the sitemap is still broken", "no! the sitemap is broken again"},
			record.Pattern{Kind: rule, Scope: project, Title: "The sitemap is broken.", NeedsWording: true},
		},
		"a bare order gets its occasion": {
			[]string{"restart the queue worker", "ok, restart the queue worker", "now restart the queue worker"},
			record.Pattern{Kind: workflow, Title: "Restart the queue worker after a change.", Scope: project},
		},
		"a fact": {
			[]string{"no, the backend lives in services/api", "the backend is in services/api, remember", "wrong folder, backend code is under services/api"},
			record.Pattern{Kind: fact, Scope: project, Title: "The backend is in services/api."},
		},
		"a folder": {
			[]string{"never use async in src/legacy/", "no async in src/legacy/ please", "you used async in src/legacy/ again"},
			record.Pattern{Kind: rule, Scope: project, Title: "Never use async in src/legacy/.", Paths: []string{"src/legacy/**"}},
		},
		"a type of file": {
			[]string{"always quote variables in *.sh", "no, quote the variables", "you didn't quote the variables"},
			record.Pattern{Kind: rule, Scope: project, Title: "Always quote variables in *.sh.", Paths: []string{"**/*.sh"}},
		},
		"a working style": {
			[]string{"too verbose", "keep it short please", "be concise"},
			record.Pattern{Kind: rule, Scope: personal, Title: "Keep answers and written text short."},
		},
		"a procedure": {
			[]string{"dump the fixtures and upload the archive", "can you dump the fixtures and upload the archive", "dump fixtures, then upload the archive"},
			record.Pattern{Kind: workflow, Title: "Dump fixtures, then upload the archive."},
		},
		"a checklist": {
			[]string{checklist, checklist, checklist},
			record.Pattern{
				Kind: workflow, Title: "Export the glossary, then compile the handbook, then notify the printers.",
				Steps: []record.Step{{Text: "Export the glossary."}, {Text: "Compile the handbook."}, {Text: "Notify the printers."}},
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := only(t, mine(patterns.Options{}, daily(c.said...)).Patterns)
			p.Origin, p.Score, p.Evidence = "", 0, nil
			if diff := cmp.Diff(c.want, p); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTitlesKeepWhatWasMeant(t *testing.T) {
	for want, said := range map[string][]string{
		"Do not use docker, use podman.":     {"don't use docker", "podman, remember", "I said podman"},
		"Do not run the importer from here.": {"don't run the importer from here", "no! the importer again", "don't run the importer from here!"},
		"No hagas commit sin preguntarme.":   {"no hagas commit sin preguntarme", "otra vez hiciste commit", "no hagas commit sin preguntarme!"},
		"Não use lodash.":                    {"não use lodash", "lodash de novo", "não use lodash!"},
	} {
		if p := only(t, mine(patterns.Options{}, daily(said...)).Patterns); p.Title != want {
			t.Errorf("want %q, got %q", want, p.Title)
		}
	}
}

const checklist = "- export the glossary\n- compile the handbook\n- notify the printers"
