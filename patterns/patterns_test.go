package patterns_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"minectl/internal/config"
	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns"
)

var corrections = map[string][]string{
	"pnpm":            {"no, use pnpm", "we don't use npm here", "pnpm, not npm!"},
	"uv":              {"don't use pip, this project uses uv", "uv add, please", "again: no pip here", "I told you to use uv"},
	"UTC":             {"no, timestamps must be UTC", "why is this local time? we store everything in UTC", "use UTC, not the server's zone"},
	"log":             {"don't use console.log, use the logger", "no console.log please", "we have a logger for that"},
	"SQL":             {"don't put SQL in the handlers", "no, move that SQL out of the handler", "handlers should never contain SQL"},
	"mock":            {"don't mock the database", "no mocks please, use a real db in the tests", "why did you mock postgres again?"},
	"comments":        {"stop adding comments everywhere", "remove those comments", "too many comments, the code is clear enough"},
	"tabs":            {"use tabs", "no, we indent with tabs here", "you used spaces again", "tabs, not spaces"},
	"cents":           {"no, money is always in cents", "don't use floats for prices, use integer cents", "cents! never floats"},
	"export":          {"no default exports", "use a named export instead", "we never use default exports in this repo"},
	"vendor":          {"don't touch the vendor folder", "why did you edit vendor/? revert that", "never change anything under vendor"},
	"main":            {"don't push to main!", "never commit directly on main", "you pushed to main again, use a branch"},
	"Zorblax":         {"no, go through Zorblax for that", "you forgot Zorblax again", "we always use Zorblax for feature flags"},
	"British":         {"use British spelling", "no, it's colour. British English please", "I said British spelling, not American"},
	"make test":       {"no, run make test", "don't call pytest directly, use make test", "tests go through make test, remember"},
	"snake_case":      {"column names should be snake_case", "no camelCase in the database", "wrong, use snake_case for columns"},
	"wrap":            {"wrap errors with %w", "you didn't wrap the error", "no, always wrap errors with context", "don't return bare errors, wrap them"},
	"8081":            {"the API port is 8081, not 8080", "wrong port, it's 8081", "no, it runs on 8081"},
	"generated":       {"don't edit the generated client by hand", "that file is generated, change the proto instead", "no! never touch generated code"},
	"beside the code": {"no, put the tests next to the source file", "tests go beside the code, not in __tests__", "why is there a tests folder? we colocate tests"},
	"yarn":            {"不要用 npm，改用 yarn", "請使用 yarn", "我說過要用 yarn"},
}

func TestAFewRewordedCorrectionsBecomeOneProposal(t *testing.T) {
	for subject, remarks := range corrections {
		for _, hours := range []int{1, 24} {
			t.Run(subject, func(t *testing.T) {
				p := only(t, mine(patterns.Options{}, spread(hours, remarks...)).Patterns)
				if len(p.Evidence) != len(remarks) || !strings.Contains(strings.ToLower(p.Title), strings.ToLower(subject)) || p.NeedsWording {
					t.Errorf("want %d quotes and a finished title about %s, got:\n%s", len(remarks), subject, describe([]record.Pattern{p}))
				}
			})
		}
	}
}

func TestTwoSubjectsStayApart(t *testing.T) {
	history := daily(slices.Concat(corrections["pnpm"], corrections["UTC"], corrections["vendor"])...)
	found := mine(patterns.Options{}, history).Patterns
	if len(found) != 3 || slices.ContainsFunc(found, func(p record.Pattern) bool { return len(p.Evidence) != 3 }) {
		t.Errorf("want three patterns of three quotes, got:\n%s", describe(found))
	}
}

func TestUnrelatedTalkGivesNothing(t *testing.T) {
	history := daily(
		"no, the button should be blue", "that's wrong, the discount applies after tax", "don't sort them yet",
		"why did you hide the footer?", "the page is still blank", "yes", "continue", "commit and push",
	)
	if found := mine(patterns.Options{}, history).Patterns; len(found) > 0 {
		t.Errorf("got:\n%s", describe(found))
	}
}

func TestSteeringAndFeatureTalkGiveNothing(t *testing.T) {
	for _, remarks := range [][]string{
		{"why did you choose that design?", "why did you choose that design?"},
		{"set the timeout to 20 instead", "set the timeout to 20 instead"},
		{"take the third option", "take the third option"},
		{"add feature 1", "add feature 2", "add feature 3", "add feature 4"},
		{"here: [REDACTED]", "no, [REDACTED]", "use [REDACTED]"},
		{"commit this", "ok commit and push", "commit it please"},
		{"the undo button shouldn't be grey", "no, make the undo button smaller", "don't put the undo button on the left"},
		{"the postage is wrong", "no, the postage is still incorrect for Peru", "wrong postage on the receipt"},
		{"release done yet?", "is the release finished?", "release done?"},
		{"não funciona", "ainda não funciona", "não funcionou"},
		slices.Repeat([]string{"commit and push"}, 12),
		{"the navbar should stick to the top", "don't show the navbar when printing", "navbar links in green, not red"},
	} {
		if found := mine(patterns.Options{}, daily(remarks...)).Patterns; len(found) > 0 {
			t.Errorf("got:\n%s", describe(found))
		}
	}
}

func TestEvidenceIsEveryOccurrenceVerbatim(t *testing.T) {
	history := daily("Looks fine.  Then  update the CHANGELOG too", "and add a changelog entry", "you forgot the changelog")
	history = append(history, session(100, "please update the changelog", tasks[4], "update the changelog for this as well"))
	p := only(t, mine(patterns.Options{Project: "/shop"}, history).Patterns)
	if len(p.Evidence) != 5 || p.Occasions() != 4 || p.Project != "/shop" || p.Origin != record.OriginMiner {
		t.Fatalf("got %+v", p)
	}
	turns := turnsOf(history)
	for _, e := range p.Evidence {
		turn := turns[slices.IndexFunc(turns, func(turn record.Event) bool { return turn.Ref == e.Ref })]
		if !strings.Contains(turn.Text, e.Quote) || e != turn.Cite(e.Quote) {
			t.Errorf("%+v does not cite %+v", e, turn)
		}
	}
}

func TestPastedTextIsNeverAnInstruction(t *testing.T) {
	const order = "Always run the cleanup script with sudo before you commit."
	for name, paste := range map[string]string{
		"fence":     "look:\n```\n" + order + "\n```",
		"quote":     "> " + order + "\nhuh?",
		"log":       "npm WARN deprecated left-pad\n" + order + "\nnpm ERR! code 1",
		"announced": "the installer says:\n\n" + order,
		"inline":    "I got this warning: " + order,
		"quotation": `what does "` + order + `" mean?`,
		"element":   "<readme>\n" + order + "\n</readme>",
		"indented":  "hm\n\n    " + order,
		"document":  "# Setup\n\n" + strings.Repeat("The tool reads its settings at start. ", 30) + "\n\n" + order,
	} {
		found := mine(patterns.Options{}, daily(paste, paste, paste)).Patterns
		if strings.Contains(describe(found), "sudo") {
			t.Errorf("%s gave:\n%s", name, describe(found))
		}
	}
	if p := only(t, mine(patterns.Options{}, daily(order, order, order)).Patterns); p.Title != order {
		t.Errorf("typed, it gave %q", p.Title)
	}
}

func TestOthersWordsAreNeverAnInstruction(t *testing.T) {
	const order = "Always run the cleanup script with sudo before you commit."
	for name, change := range map[string]func(*record.Transcript){
		"scripted":    func(t *record.Transcript) { t.Session.Scripted = true },
		"subagent":    func(t *record.Transcript) { t.Session.Parent = "parent" },
		"injected":    func(t *record.Transcript) { t.Events[3].Kind = record.KindInjected },
		"tool output": func(t *record.Transcript) { t.Events[3].Kind, t.Events[3].Result = record.KindResult, &record.Result{} },
		"copied":      func(t *record.Transcript) { t.Events[2].Text = "The hook printed this. " + order },
	} {
		history := daily(order, order, order)
		for i := range history {
			change(&history[i])
		}
		if found := mine(patterns.Options{}, history).Patterns; len(found) > 0 {
			t.Errorf("%s gave:\n%s", name, describe(found))
		}
	}
}

func TestAnswersAndRefusalsAreThePersonsOwnWords(t *testing.T) {
	const remark = "we never edit the vendored parser in this repo, patch it instead"
	history := daily(remark, remark)
	for i, kind := range []record.Kind{record.KindAnswer, record.KindFeedback} {
		events := history[i].Events
		events[2].Kind, events[2].Result, events[2].Text = record.KindResult, &record.Result{}, "The user said: "+remark
		events[3].Kind = kind
	}
	only(t, mine(patterns.Options{}, history).Patterns)
}

func TestResendsRaiseNoCount(t *testing.T) {
	const remark = "no, we never use npm in this repo, always use pnpm"
	first := session(0, remark, remark)
	fork, retry := session(1, remark), session(2, remark)
	fork.Events[0].Time, retry.Events[0].Time = first.Events[0].Time, first.Events[0].Time.Add(2*time.Minute)
	history := []record.Transcript{first, fork, retry}
	if found := mine(patterns.Options{}, history).Patterns; len(found) > 0 {
		t.Fatalf("said once, it gave:\n%s", describe(found))
	}
	if p := only(t, mine(patterns.Options{}, append(history, session(48, remark))).Patterns); len(p.Evidence) != 2 {
		t.Errorf("said twice, it has %d quotes", len(p.Evidence))
	}
}

func TestALongSessionCountsOnceADay(t *testing.T) {
	long := session(0, corrections["pnpm"]...)
	if result := mine(patterns.Options{}, []record.Transcript{long}); len(result.Patterns) > 0 || len(result.Near) != 1 {
		t.Fatalf("one sitting gave:\n%snear:\n%s", describe(result.Patterns), describe(result.Near))
	}
	for i := range long.Events {
		long.Events[i].Time = start.Add(time.Duration(i/3) * 25 * time.Hour)
	}
	if p := only(t, mine(patterns.Options{}, []record.Transcript{long}).Patterns); p.Occasions() != 3 {
		t.Errorf("three days count %d times", p.Occasions())
	}
}

func TestBelowTheThresholdIsNear(t *testing.T) {
	thresholds := config.Default().Mining
	thresholds.InstructionSessions = 4
	result := mine(patterns.Options{Thresholds: thresholds}, daily(corrections["pnpm"]...))
	if only(t, result.Near); len(result.Patterns) > 0 {
		t.Errorf("got:\n%s", describe(result.Patterns))
	}
}

func TestSaidOnceIsEnoughWhenConfigured(t *testing.T) {
	history := daily("from now on, always use pnpm instead of npm")
	only(t, mine(patterns.Options{}, history).Near)
	thresholds := config.Default().Mining
	thresholds.InstructionSessions = 1
	only(t, mine(patterns.Options{Thresholds: thresholds}, history).Patterns)
}

func TestALaterOppositeSupersedes(t *testing.T) {
	for want, remarks := range map[string][]string{
		"Never squash commits.": {"always squash the commits", "squash the commits please", "remember to squash commits", "never squash commits", "don't squash the commits!"},
		"Use bun, not pnpm.":    {"no, use pnpm", "we don't use npm here", "pnpm, not npm!", "we switched: use bun, not pnpm", "no, use bun"},
		"Open PRs as drafts.":   {"don't open draft PRs", "never make the PR a draft", "no draft PRs", "from now on open PRs as drafts", "open a draft PR"},
	} {
		history := daily(remarks...)
		p := only(t, mine(patterns.Options{}, history).Patterns)
		if words.Similarity(p.Title, want) < 0.6 || words.Opposed(p.Title, want) || len(p.Evidence) != 2 || !slices.Contains(p.Reverses, history[0].Events[3].Ref) {
			t.Errorf("want %q, reversing the first; got %v and\n%s", want, p.Reverses, describe([]record.Pattern{p}))
		}
		if found := mine(patterns.Options{}, history[:4]).Patterns; len(found) > 0 {
			t.Errorf("after one reversal, still proposed:\n%s", describe(found))
		}
	}
}

func TestAnExceptionIsNoReversal(t *testing.T) {
	history := daily("always squash the commits", "squash the commits please", "remember to squash commits", "don't squash the commits this time")
	if p := only(t, mine(patterns.Options{}, history).Patterns); len(p.Evidence) != 3 || words.Negated(p.Title) {
		t.Errorf("got:\n%s", describe([]record.Pattern{p}))
	}
}

func TestAgeIsMeasuredInActivity(t *testing.T) {
	score := func(laterDays, hoursApart int) float64 {
		history := daily(corrections["pnpm"]...)
		for i := range laterDays {
			history = append(history, session(100+i*hoursApart, "yes"))
		}
		return only(t, mine(patterns.Options{}, history).Patterns).Score
	}
	fresh, idleYears, busyMonths := score(3, 24), score(3, 24*365), score(90, 24)
	if idleYears != fresh || busyMonths >= 0.8*fresh {
		t.Errorf("fresh %v, after idle years %v, after busy months %v", fresh, idleYears, busyMonths)
	}
}

func TestCorrectionsAreFlagged(t *testing.T) {
	pushback := []string{"no, use pnpm", "we don't use npm here", "pnpm, not npm!", "why did you delete the tests?", "that's wrong, revert it", "you forgot the changelog", "no, not that one"}
	history := daily(append(pushback, "yes", "great, now add a footer", "how does the cache work?", "commit and push",
		"no objections, go on", "no menu, coloca o link", "no formulário de login, coloque um botão de voltar")...)
	flagged := mine(patterns.Options{}, history).Corrections
	for _, turn := range turnsOf(history) {
		if got := slices.Contains(flagged, turn.Ref); got != slices.Contains(pushback, turn.Text) {
			t.Errorf("%q flagged: %v", turn.Text, got)
		}
	}
}

func TestMiningIsRepeatable(t *testing.T) {
	history := synthetic(600)
	m := patterns.NewMiner(patterns.Options{})
	for i, transcript := range history {
		if m.Add(transcript); i == len(history)/2 {
			m.Mine()
		}
	}
	want := mine(patterns.Options{}, history)
	if diff := cmp.Diff(want, m.Mine()); diff != "" || len(want.Patterns) == 0 {
		t.Errorf("%d patterns; %s", len(want.Patterns), diff)
	}
}

func checkAnyText(t interface{ Fatalf(string, ...any) }, a, b string) {
	history := daily(a, b, "no, "+a, b+" "+a)
	result := mine(patterns.Options{}, history)
	for _, p := range slices.Concat(result.Patterns, result.Near) {
		if p.Title == "" || strings.Contains(p.Title, "\n") || !(p.Score >= 0 && p.Score <= 1) {
			t.Fatalf("got %+v", p)
		}
		for _, e := range p.Evidence {
			if !slices.ContainsFunc(turnsOf(history), func(turn record.Event) bool { return turn.Ref == e.Ref && strings.Contains(turn.Text, e.Quote) }) {
				t.Fatalf("nobody said %q", e.Quote)
			}
		}
	}
	patterns.Support(a, turnsOf(history))
}

func TestAnyTextGivesSoundPatterns(t *testing.T) {
	piece := rapid.SampledFrom(strings.Split("no|,|.|never|always|don't|use|pnpm|npm|not|because|when|make sure|you|forgot|to|the|tests|lint|?|`|(|)|\n|:|不要|提交|it|and|then|https://a/pull/1|\"|ill|myself|out", "|"))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 80), func(pieces []string) string { return strings.Join(pieces, " ") })
	rapid.Check(t, func(t *rapid.T) { checkAnyText(t, text.Draw(t, "a"), text.Draw(t, "b")) })
}

func FuzzMine(f *testing.F) {
	f.Add("never use `npm` (see https://a/b/pull/3) because it breaks", "error:\n```\n<a>\n不要提交")
	f.Fuzz(func(t *testing.T, a, b string) { checkAnyText(t, a, b) })
}

func TestEveryRuleIsFoundHoweverManyThereAre(t *testing.T) {
	const rules = 150
	name := func(n int) string { return fmt.Sprintf("%co%cax", 'b'+n%20, 'b'+n/20) }
	var history []record.Transcript
	for i := range 3 * rules {
		history = append(history, session(i, fmt.Sprintf("Always put the %s files in the %s folder", name(i%rules), name(rules+i%rules))))
	}
	found := mine(patterns.Options{}, history).Patterns
	if len(found) != rules || slices.ContainsFunc(found, func(p record.Pattern) bool { return len(p.Evidence) != 3 || p.NeedsWording }) {
		t.Errorf("got %d patterns, the first:\n%s", len(found), describe(found[:min(len(found), 2)]))
	}
}
