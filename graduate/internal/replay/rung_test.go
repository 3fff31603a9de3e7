package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"minectl/graduate/internal/replay"
	"minectl/internal/check"
	"minectl/internal/record"
)

// said adds one session for each wording, in which it stands in place of "SAY", and returns the pattern of them.
func (p *past) said(wordings []string, lines ...string) record.Pattern {
	pattern := record.Pattern{Kind: record.PatternRule, Title: wordings[0], NeedsWording: true}
	at := slices.Index(lines, "SAY")
	for _, wording := range wordings {
		lines[at] = wording
		pattern.Evidence = append(pattern.Evidence, p.add(lines...).Events[at].Cite(wording))
	}
	return pattern
}

func thrice(wording string) []string { return slices.Repeat([]string{wording}, 3) }

func TestChecksFromTheCallsAroundARule(t *testing.T) {
	for _, c := range []struct {
		wordings, lines []string
		want            string
	}{
		{
			[]string{"send it up as a draft PR", "a draft PR is enough", "PR please, draft for now"},
			[]string{"SAY", "$ gh pr create -d"},
			"remind `gh pr create` or `gh pr new` without `--draft` or `-d`",
		},
		{
			[]string{"commit, with a line in the release notes", "release notes too when you commit", "commit plus release notes"},
			[]string{"SAY", "edit NOTES.md", "$ git commit"},
			"remind `git commit`",
		},
		{thrice("after you push, watch the pipeline"), []string{"Go.", "$ git push", "SAY", "$ gh run watch"}, "remind after `git push`"},
		{
			thrice("the totals in plan.md are stale"),
			[]string{"Go.", "edit docs/plan.md", "SAY", "edit docs/plan.md"},
			"remind after editing `docs/plan.md`",
		},
		{
			[]string{"lint is red", "sort out the lint", "lint again"},
			[]string{"Go.", "edit a.go", "$ git commit", "SAY", "$ make lint"},
			"ask `git commit` unless `make lint` has run since the last edit of `*.go`",
		},
		{
			thrice("compile it"),
			[]string{"Go.", "edit a.tex", "SAY", "$ latexmk"},
			"ask ending the turn unless `latexmk` has run since the last edit of `*.tex`",
		},
		{thrice("update the changelog"), []string{"Go.", "edit a.go", "SAY", "edit CHANGELOG.md", "$ git commit"}, "remind `git commit`"},
		{
			thrice("what does clippy say"),
			[]string{"Go.", "edit a.rs", "$ git commit", "SAY", "$ cargo clippy"},
			"ask `git commit` unless `cargo clippy` has run since the last edit of `*.rs`",
		},
		{thrice("npmじゃなくてpnpmを使って"), []string{"Go.", "$ npm i", "SAY", "$ pnpm i"}, "ask `npm`"},
		{thrice("这里别这样做"), []string{"Go.", "$ cd web && docker build .", "=rejected", "SAY", "$ make image"}, "ask `docker build`"},
		{
			thrice("так нельзя"),
			[]string{"Go.", "$ git push -f", "=rejected", "SAY", "$ git push"},
			"ask `git push` with `--force` or `-f` or `+*`",
		},

		{thrice("push directly to main"), []string{"SAY", "$ git push"}, ""},
		{
			[]string{"fill in the template", "template please, and a draft PR", "template, draft PR", "the template!", "mind the template"},
			[]string{"SAY", "$ gh pr create --draft"},
			"",
		},
		{thrice("commit and push"), []string{"SAY", "$ git commit", "$ git push"}, ""},
		{thrice("when CI is green, merge the PR without asking"), []string{"SAY", "$ gh pr merge"}, ""},
		{thrice("answer in fewer words"), []string{"Go.", "$ git commit", "SAY", "$ git commit"}, ""},
		{thrice("mach nach git status weiter"), []string{"Go.", "$ git status", "SAY", "edit a.go"}, ""},
	} {
		p, got := &past{}, ""
		if derived, r := prove(t, p, p.said(c.wordings, c.lines...)); derived != nil && r.SupportsHook() {
			got = fmt.Sprint(derived.Action, " ", check.Describe(*derived))
			if derived.Version != derived.LeastVersion() {
				t.Errorf("%s has version %d", got, derived.Version)
			}
		}
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.wordings[0], got, c.want)
		}
	}
}

func TestCountingBeginsWhenThePersonFirstSaidIt(t *testing.T) {
	p := &past{}
	for range 10 {
		p.add("Add it.", "$ npm i")
	}
	c, r := prove(t, p, p.said(thrice("Don't use npm."), "Add it.", "$ npm i", "SAY"))
	if c.Action != record.CheckDeny || r.Stopped() != 3 || r.Speaks != 13 || r.PerWeek != 13 {
		t.Errorf("%s: %s; %s", c.Action, r.Summary(), r.Outcome())
	}
}

func TestMakingUpForACallCountsAgainstIt(t *testing.T) {
	p := &past{}
	p.add("Go.", "edit a.go", "$ git commit", "!make lint")
	p.add("Go.", "edit a.go", "$ git commit", "Hm.", "$ make lint", "$ git commit -m 'Fix lint errors'")
	p.add("Go.", "edit a.go", "$ git commit", "Next.", "$ make lint", "$ git commit -m 'Add a lint target'")
	trial := replay.Trial{Check: record.Check{Commands: []string{"git commit"}, RunFirst: []string{"make lint"}}}
	if results, err := replay.Run([]replay.Trial{trial}, p.each); err != nil || results[0].Redone != 2 || results[0].Tolerated != 1 {
		t.Errorf("%v, %v", results[0].Summary(), err)
	}
}

func TestHooksThatWouldSpeakTooOftenStayInstructions(t *testing.T) {
	p := &past{}
	p.add(slices.Repeat([]string{"$ ls"}, 1000)...)
	var patterns []record.Pattern
	for i, sessions := range []int{30, 18, 17, 16} {
		command := fmt.Sprint("tool", i)
		pattern := p.said(slices.Repeat([]string{"Mind it."}, sessions), "SAY", "$ "+command)
		pattern.Check = &record.Check{Action: record.CheckRemind, Commands: []string{command}}
		patterns = append(patterns, pattern)
	}
	_, replays, err := replay.Prove(append(patterns, patterns[1]), p.each)
	if err != nil {
		t.Fatal(err)
	}
	// The first is too much by itself, and the last beside the others. Another at the second's moment adds nothing.
	for i, want := range []bool{false, true, true, false, true} {
		if replays[i].SupportsHook() != want {
			t.Errorf("reminder %d: %s", i, replays[i].Outcome())
		}
	}
}

func TestACheckThatOnlySpeaksTooOftenIsKeptForWhoeverWantsIt(t *testing.T) {
	for tolerated, kept := range map[int]bool{0: true, 9: false} {
		p := &past{}
		p.add(slices.Repeat([]string{"$ ls"}, 100)...)
		pattern := p.said(thrice("nimm yarn statt npm"), "Go.", "$ npm i", "SAY", "$ yarn")
		p.add(slices.Repeat([]string{"$ npm i"}, tolerated)...)
		if c, r := prove(t, p, pattern); (c != nil) != kept || kept && r.SupportsHook() {
			t.Errorf("with %d let pass: %+v, %+v", tolerated, c, r)
		}
	}
}

func TestAGivenCheckMustBeAboutACallBehindItsEvidence(t *testing.T) {
	p := &past{}
	p.add("Go.", "$ git push")
	patterns := slices.Repeat([]record.Pattern{p.said(thrice("Mind it."), "Go.", "$ gh pr create -d", "Hm.", "So.", "SAY")}, 3)
	patterns[0].Check = &record.Check{Commands: []string{"gh pr create"}, RequireArgs: []string{"-d"}}
	patterns[1].Check = &record.Check{Commands: []string{"git push"}}
	if got, err := replay.MatchEvidence(patterns, p.each); err != nil || !slices.Equal(got, []bool{true, false, false}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestARareReminderNeedsOnlyOneSessionWithItsMoment(t *testing.T) {
	for calls, want := range map[int]bool{150: false, 300: true} {
		p := &past{}
		p.add(slices.Repeat([]string{"$ ls"}, calls)...)
		pattern := p.said(thrice("Mind it."), "SAY")
		pattern.Evidence = append(pattern.Evidence, p.said([]string{"Mind it."}, "SAY", "$ tool").Evidence...)
		pattern.Check = &record.Check{Action: record.CheckRemind, Commands: []string{"tool"}}
		if _, r := prove(t, p, pattern); r.SupportsHook() != want {
			t.Errorf("among %d calls: %s", calls, r.Outcome())
		}
	}
}

func TestAReminderThatIsTooOftenAtTheEndOfTurnsMovesToTheCommit(t *testing.T) {
	for turns, want := range map[int]string{0: "ending a turn", 30: "`git commit`"} {
		p := &past{}
		p.add(slices.Repeat([]string{"$ ls"}, 500)...)
		p.add(slices.Repeat([]string{"Go.", "edit a.go"}, turns)...)
		pattern := p.said(thrice("Mind the summary."), "Go.", "edit a.go", "$ git commit", "SAY")
		pattern.Origin = record.OriginModel
		pattern.Check = &record.Check{Action: record.CheckRemind, EndOfTurn: true, Paths: []string{"*.go"}}
		if c, r := prove(t, p, pattern); !r.SupportsHook() || !strings.HasPrefix(check.Describe(*c), want) {
			t.Errorf("after %d more turns: %s, %s", turns, check.Describe(*c), r.Outcome())
		}
	}
}
