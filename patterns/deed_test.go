package patterns_test

import (
	"slices"
	"testing"

	"minectl/internal/record"
	"minectl/patterns"
)

// after is a daily history in which each remark follows this call.
func after(text string, call record.Call, remarks ...string) []record.Transcript {
	history := daily(remarks...)
	for _, t := range history {
		t.Events[1].Text, t.Events[1].Call = text, &call
	}
	return history
}

func TestObjectingToACommandIsACorrection(t *testing.T) {
	shell := record.Call{Tool: "Bash", Action: record.ActionShell}
	for _, c := range []struct {
		ran, said string
		want      bool
	}{
		{"npm install", "don't use npm, use pnpm", true},
		{"cd web && npm install", "use pnpm", true},
		{"pnpm install", "use pnpm", false},
		{"npm install", "now publish it to npm", false},
	} {
		history := after(c.ran, shell, c.said)
		if got := slices.Contains(mine(patterns.Options{}, history).Corrections, turnsOf(history)[1].Ref); got != c.want {
			t.Errorf("%q after %q flagged: %v", c.said, c.ran, got)
		}
	}
}

func TestPushbackAfterTheSameDeedJoinsItsParaphrases(t *testing.T) {
	remarks := []string{"don't touch thirdparty", "never change anything in thirdparty", "no, that is someone else's source"}
	for file, want := range map[string]int{"thirdparty/zip.c": 3, "src/zip.c": 2} {
		history := after(file, record.Call{Tool: "Edit", Action: record.ActionEdit, Paths: []string{file}}, remarks...)
		if p := only(t, mine(patterns.Options{}, history).Patterns); len(p.Evidence) != want {
			t.Errorf("after editing %s, want %d quotes, got:\n%s", file, want, describe([]record.Pattern{p}))
		}
	}
}
