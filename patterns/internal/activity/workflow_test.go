package activity_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"minectl/internal/record"
)

func firstTurns(sessions []record.Transcript) []record.Evidence {
	var turns []record.Evidence
	for _, s := range sessions {
		turns = append(turns, s.Events[0].Cite(s.Events[0].Text))
	}
	return turns
}

func commands(steps []record.Step) []string {
	var lines []string
	for _, s := range steps {
		lines = append(lines, s.Command)
	}
	return lines
}

func TestStepsOfARequest(t *testing.T) {
	sessions := append(repeated(4,
		"> merged, tidy up", "$ git status", "$ git -C /home/dev/shop switch trunk && git pull --rebase | tail -1",
		"< Delete the old branches?", "> yes, go ahead", "$ git branch --merged", "$ git branch -D fix/%d-a fix/%d-b",
		"> now the next thing", "$ make deploy",
	), session(4, "> tidy up", "$ make clean", "$ git switch trunk", "$ git pull"))
	steps := read(sessions...).Steps(firstTurns(sessions))
	want := []string{"git switch trunk", "git pull --rebase", "git branch --merged", "git branch -D <branch>"}
	if diff := cmp.Diff(want, commands(steps)); diff != "" {
		t.Fatal(diff)
	}
	if s := steps[0]; !s.Fixed || s.Seen != 5 || s.Of != 5 || s.Caution != "" {
		t.Errorf("switch: %+v", s)
	}
	if s := steps[3]; s.Fixed || s.Seen != 4 || s.Caution == "" {
		t.Errorf("deletion: %+v", s)
	}
}

func TestStepsHoldNothingPrivateOrUnsafe(t *testing.T) {
	sessions := repeated(3, "> answer the review",
		"$ gh api repos/acme/shop/pulls/4%d/comments --jq '.[] | .body'", "edit a%d.go", "skill polish",
		"$ python3 - <<EOF\nprint(1)\nEOF", "$ bash /home/dev/tools/report.sh --out=/home/dev/r '$(reboot)'",
		`$ git commit --no-verify -m "Fix the same thing"`,
		"$ gh api graphql -f query='mutation($id: ID!) { resolveThread(id: $id) { ok } }'")
	steps := read(sessions...).Steps(firstTurns(sessions))
	want := []string{
		"gh api repos/acme/shop/pulls/<number>/comments", "", "", "bash <folder>/report.sh --out=<out> <value>",
		"git commit -m <message>", "gh api graphql -f query=<query>",
	}
	if diff := cmp.Diff(want, commands(steps)); diff != "" {
		t.Fatal(diff)
	}
	if !strings.Contains(steps[2].Text, "polish") || !strings.Contains(steps[5].Text, "resolveThread") {
		t.Errorf("steps in words: %+v", steps)
	}
}

func TestNoStepsWithoutACommonCourse(t *testing.T) {
	for name, sessions := range map[string][]record.Transcript{
		"different commands": repeated(4, "> do it right", "$ tool%d a", "$ other%d b"),
		"one command":        repeated(4, "> do it right", "edit a", "$ cat a", "$ git push"),
		"one session":        repeated(1, "> ship", "$ make dist", "$ git push"),
	} {
		if steps := read(sessions...).Steps(firstTurns(sessions)); steps != nil {
			t.Errorf("%s: %+v", name, steps)
		}
	}
}

func TestRoutine(t *testing.T) {
	run := []string{"edit schema.sql", "$ dbtool migrate --to v%d", "$ cat out", "$ sqlgen generate", "$ make seed"}
	unasked := repeated(3, append([]string{"> add column %d"}, run...)...)
	p := only(t, unasked...)
	if diff := cmp.Diff([]string{"dbtool migrate --to <value>", "sqlgen generate", "make seed"}, commands(p.Steps)); diff != "" {
		t.Error(diff)
	}
	if found := read(unasked...).Patterns([]record.Pattern{{Evidence: firstTurns(unasked)}}); len(found) > 0 {
		t.Errorf("it follows a known request, yet: %s", titles(found))
	}
	for name, sessions := range map[string][]record.Transcript{
		"asked for":   repeated(3, append([]string{"> run sqlgen generate"}, run...)...),
		"has a skill": repeated(3, append([]string{"> add a column", "skill schema"}, run...)...),
		"commonplace": repeated(3, "> add a column", "$ make fmt", "$ make lint", "$ go test ./...", "$ git add .", "$ git push"),
	} {
		if got := titles(find(t, sessions...)); got != "" {
			t.Errorf("%s: %q", name, got)
		}
	}
}
