package patterns_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"minectl/internal/record"
	"minectl/patterns"
)

func TestWording(t *testing.T) {
	const rule, workflow = record.PatternRule, record.PatternWorkflow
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
		"a home path": {
			[]string{"always source /home/someone/sdk/env.sh first", "you forgot to source /home/someone/sdk/env.sh", "remember to source /home/someone/sdk/env.sh first"},
			record.Pattern{Kind: rule, Scope: personal, Title: "Always source ~/sdk/env.sh first."},
		},
		"a folder": {
			[]string{"never use async in src/legacy/", "no async in src/legacy/ please", "you used async in src/legacy/ again"},
			record.Pattern{Kind: rule, Scope: project, Title: "Never use async in src/legacy/.", Paths: []string{"src/legacy/**"}},
		},
		"a type of file": {
			[]string{"always quote variables in *.sh", "no, quote the variables", "you didn't quote the variables"},
			record.Pattern{Kind: rule, Scope: project, Title: "Always quote variables in *.sh.", Paths: []string{"**/*.sh"}},
		},
		"a checklist": {
			[]string{checklist, checklist, checklist},
			record.Pattern{
				Kind: workflow, Title: "Export the glossary; compile the handbook; notify the printers.",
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

func TestLeaveToDeployCallsUpNoStockBan(t *testing.T) {
	said := []string{"deploy to production, don't wait", "Deploy to production. Don't wait.", "just deploy to production, don't wait"}
	for _, p := range mine(patterns.Options{}, daily(said...)).Patterns {
		if p.Suggested {
			t.Errorf("it suggests %q", p.Title)
		}
	}
}

func TestAListStaysWithTheWordsThatPointToIt(t *testing.T) {
	const said = "Never use these fonts:\n- Papyrus\n- Impact"
	if p := only(t, mine(patterns.Options{}, daily(said, said, said)).Patterns); !strings.Contains(p.Title, "Impact") {
		t.Errorf("got %q", p.Title)
	}
}

const checklist = "- export the glossary\n- compile the handbook\n- notify the printers"
