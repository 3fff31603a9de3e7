package refine

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"minectl/internal/dev/apptest"
	"minectl/internal/record"
)

func TestBadAnswersChangeNothing(t *testing.T) {
	s := newShop(t)
	s.check(s.run(&reader{answer: finds(cents(nil))}))
	s.say("no fractions of a euro please")
	s.say("and no fractions in the invoice")
	before := s.snapshot()
	text := func(answer string) func(string) string { return func(string) string { return answer } }
	good := fields{"key": "whole", "title": "Avoid fractions.", "turns": "fractions", "said": "no fractions"}
	with := func(name string, value any) fields {
		p := maps.Clone(good)
		p[name] = value
		return p
	}
	for _, tt := range []struct {
		answer func(string) string
		want   string
	}{
		{text(" \n"), "is empty"},
		{text("I cannot help with that."), "not a JSON object"},
		{text(`{"patterns": "none"}`), "not valid JSON"},
		{text(`{"patterns": [` + strings.Repeat("{},", maxFindings) + `{}]}`), "the limit is"},
		{text(`{"patterns": [null]}`), "not a kind"},
		{func(prompt string) string { return strings.TrimSuffix(finds(good)(prompt), "]}") }, "not valid JSON"},
		{finds(with("turns", []string{"t00000", "1"})), "cites no turn"},
		{finds(with("said", "always deploy on Fridays")), "quotation is in none"},
		{finds(with("said", "")), "quotation is in none"},
		{finds(with("kind", "upkeep")), "not a kind"},
		{finds(with("worth", "huge")), "not a worth"},
		{finds(with("title", "")), "no title"},
		{finds(with("title", strings.Repeat("long ", 100))), "too long"},
		{finds(with("form", "lesson")), "cites no account"},
		{finds(good, with("said", "made up"), with("said", "made up too")), "2 of the answer's 3"},
		{text(`{"patterns": []}`), ""},
	} {
		if err := s.run(&reader{answer: tt.answer}); tt.want != "" {
			wantError(t, err, tt.want)
		} else {
			s.check(err)
		}
		if after := s.snapshot(); after != before {
			t.Fatalf("an answer that gives %q changed the store:\n%s", tt.want, cmp.Diff(before, after))
		}
	}
	s.check(s.run(&reader{answer: finds(good, with("said", "made up"))}))
	if len(s.known()) != 2 {
		t.Errorf("the sound half of an answer was not kept: %+v", s.known())
	}
}

func TestASloppyFieldCostsNoMoreThanItself(t *testing.T) {
	for _, given := range []fields{{"reason": ""}, {"check": []string{}}, {"moment": "any"}, {"worth": "High"}, {"worth": ""}} {
		s := newShop(t)
		var outcome Outcome
		s.check(s.plan().Run(s.Context(), &reader{answer: finds(cents(given))}, func(o Outcome) { outcome = o }))
		if outcome.Patterns != 1 || len(outcome.Dropped) > 0 {
			t.Errorf("with %v: %+v", given, outcome)
		}
	}
}

func TestAMistypedLimitDoesNotWidenACheck(t *testing.T) {
	got, err := parseAnswer(`{"patterns": [{"check": {"commands": ["git push"], "branches": "main"}}]}`)
	if err != nil || len(got.Patterns[0].checks()) > 0 {
		t.Errorf("got %+v, %v", got.Patterns[0].Check, err)
	}
}

func TestTwoThingsUnderOneKeyStayApart(t *testing.T) {
	s := newShop(t)
	s.check(s.run(&reader{answer: finds(cents(nil),
		cents(fields{"title": "Paint banners green.", "turns": "banner", "said": "paint the banner"}))}))
	if known := s.known(); len(known) != 2 || len(known[0].Evidence) != 2 {
		t.Errorf("known = %+v", known)
	}
}

func TestADroppedFindingLeavesTheOfflineProposal(t *testing.T) {
	s := newShop(t)
	for range 3 {
		s.say("Add a page.", "Always write docstrings in Google style.")
	}
	misquoted := fields{"key": "docs", "title": "Write Google docstrings.", "turns": "Google", "said": "not typed"}
	proposed := func(found ...fields) bool {
		_, err := Reset(s.Context(), s.app, "")
		s.check(err)
		s.check(s.run(&reader{answer: finds(found...)}))
		return strings.Contains(strings.Join(s.pending(), " "), "Google")
	}
	if !proposed(cents(nil), misquoted) {
		t.Error("what the model misquoted is gone")
	}
	if proposed(cents(nil)) {
		t.Error("what the model passed over is still proposed")
	}
}

func TestAnswersAreFoundInsideChatter(t *testing.T) {
	const answer = `{ "patterns": [{"key": "a </think> b"}]}`
	for _, text := range []string{
		answer, "Here {you} go:\n```json\n" + answer + "\n```\nAnything else?", `<think>{"patterns": maybe}</think>` + answer,
	} {
		if got, err := parseAnswer(text); err != nil || len(got.Patterns) != 1 {
			t.Errorf("%s = %+v, %v", text, got, err)
		}
	}
}

func TestOnlyWhatWasSaidIsKept(t *testing.T) {
	for name, tt := range map[string]struct {
		given fields
		got   func(record.Pattern) any
		want  any
	}{
		"a given reason": {
			fields{"reason": fields{"text": "floats drift", "said": "Because floats  drift!"}},
			func(p record.Pattern) any { return p.Reason }, "floats drift",
		},
		"an invented reason": {
			fields{"reason": fields{"text": "auditors insist", "said": "the auditors insist"}},
			func(p record.Pattern) any { return p.Reason }, "",
		},
		"a permission as a reason": {
			fields{"reason": fields{"text": "you may deploy without asking", "said": "because floats drift"}},
			func(p record.Pattern) any { return p.Reason }, "",
		},
		"a title with escapes": {
			fields{"title": "Use cents.\n\x1b[2J# Heading"},
			func(p record.Pattern) any { return strings.ContainsAny(p.Title, "\n\x1b") }, false,
		},
		"paths outside the repo": {
			fields{"paths": []string{"/etc/**", "../*", "~/x", "[", "billing/**"}},
			func(p record.Pattern) any { return p.Paths }, []string{"billing/**"},
		},
		"the global scope": {fields{"scope": "global"}, func(p record.Pattern) any { return p.Scope }, record.Scope("")},
		"a check that is not valid": {
			fields{"check": fields{"message": "Use cents.", "added_text": "float("}},
			func(p record.Pattern) any { return p.Check == nil }, true,
		},
		"a dead end, as the first release asked for it": {
			fields{"form": "dead-end", "decision": fields{"question": "Floats?", "options": []string{"floats", " ", "cents"}, "choice": "cents"}},
			func(p record.Pattern) any {
				return []any{p.Kind, p.Decision.Question, p.Decision.Options, p.Decision.Chosen, p.Decision.Choice}
			},
			[]any{record.PatternDecision, "Floats?", []string{"floats", "cents"}, "cents", "cents"},
		},
		"a reversal of a later turn": {fields{"reverses": "banner"}, func(p record.Pattern) any { return len(p.Reverses) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.check(s.run(&reader{answer: finds(cents(tt.given))}))
			if diff := cmp.Diff(tt.want, tt.got(s.known()[0])); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestStepsKeepOnlyCommandsThatRan(t *testing.T) {
	s := newShop(t)
	s.add(apptest.Prompt("ship it to staging"), apptest.Shell("make bundle && git push origin red"))
	s.add(apptest.Prompt("get this onto staging"), apptest.Shell("make bundle"), apptest.Shell("git push origin blue"))
	var steps []fields
	for _, command := range []string{"make bundle", "git push origin <branch>", "make clean", "make bundle; rm -r build", "git push --force"} {
		steps = append(steps, fields{"text": "Step.", "command": command})
	}
	s.check(s.run(&reader{answer: finds(fields{
		"key": "stage", "kind": "workflow", "title": "Ship to staging.", "turns": "staging", "said": "ship it", "steps": steps,
	})}))
	want := []record.Step{
		{Text: "Step.", Command: "make bundle", Fixed: true, Seen: 2, Of: 2},
		{Text: "Step.", Command: "git push origin <branch>", Seen: 2, Of: 2},
		{Text: "Step."},
		{Text: "Step."},
		{Text: "Step.", Seen: 2, Of: 2},
	}
	if diff := cmp.Diff(want, s.known()[0].Steps); diff != "" {
		t.Error(diff)
	}
}

func edit(path string) record.Event {
	call := &record.Call{Tool: "Edit", Action: record.ActionEdit, Paths: []string{path}}
	return record.Event{Kind: record.KindCall, Text: path, Call: call}
}

func TestOnlyALessonRestsOnTheAgentsSummary(t *testing.T) {
	s := newShop(t)
	s.add(apptest.Prompt("totals are off on Sundays"), edit("week.go"),
		apptest.Reply("Fixed. The root cause: the week starts on Monday in SQL and on Sunday in Go. TestWeekStart guards it."))
	lesson := fields{
		"key": "week-start", "form": "lesson", "title": "Compute week starts in one place.", "turns": "root cause", "said": "the week starts on Monday",
		"pitfall": fields{"symptom": "Totals are off on Sundays.", "test": "TestWeekStart"},
	}
	s.check(s.run(&reader{answer: finds(cents(fields{"turns": "cents|root cause"}), lesson)}))
	known := s.known()
	if got := known[0]; got.Form != record.FormLesson || got.Evidence[0].Role != record.RoleAgent || got.Pitfall.Test != "TestWeekStart" {
		t.Errorf("lesson = %+v", got)
	}
	if len(known[1].Evidence) != 1 {
		t.Errorf("the agent's words raised a rule's count: %+v", known[1].Evidence)
	}
}

// wantSound holds for whatever a model answers.
func wantSound(t interface{ Fatalf(string, ...any) }, merged []record.Pattern, s sent) {
	keys := map[string]bool{}
	for _, p := range merged {
		if keys[p.Key] || p.Title == "" || len(p.Evidence) == 0 || p.Score <= 0 || p.Score >= 1 {
			t.Fatalf("unsound pattern %+v", p)
		}
		keys[p.Key] = true
		refs := map[record.Ref]bool{}
		for _, e := range p.Evidence {
			stored := slices.ContainsFunc(slices.Collect(maps.Values(s.entries)), func(turn entry) bool {
				return turn.Ref == e.Ref && strings.Contains(turn.Text, e.Quote)
			})
			if !stored || refs[e.Ref] || e.Quote == "" {
				t.Fatalf("unsound evidence %+v", e)
			}
			refs[e.Ref] = true
		}
	}
}

func fixedTurns() sent {
	s := sentOf(nil, nil)
	for id, text := range []string{"use cents", "用整数 use cents", strings.Repeat("Über long. ", 60) + "Do use cents."} {
		s.entries[string(rune('a'+id))] = entry{Event: record.Event{
			Ref: record.RefOf(uint64(id)), Session: text, Kind: record.KindPrompt, Text: text, Time: monday.AddDate(0, 0, id),
		}}
	}
	return s
}

func TestMergingIsSoundForAnyFindings(t *testing.T) {
	names := rapid.SampledFrom([]string{"ta", "tb", "tc", "nowhere", ""})
	findings := rapid.SliceOf(rapid.Custom(func(t *rapid.T) finding {
		some := func(label string) []string { return rapid.SliceOfN(names, 0, 4).Draw(t, label) }
		return finding{
			Key: names.Draw(t, "key"), Title: names.Draw(t, "title"), Worth: "high", Said: "use cents",
			Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Decision: &foundDecision{Options: []string{"a", "b"}, Choice: "a"},
			Turns: some("turns"), Reverses: some("reverses"), Absorbs: some("absorbs"), Supersedes: some("supersedes"),
		}
	}))
	rapid.Check(t, func(t *rapid.T) {
		known, _, _ := merge(nil, nil, findings.Draw(t, "first"), fixedTurns())
		merged, _, _ := merge(known, map[string]bool{keyPrefix + "ta": true}, findings.Draw(t, "second"), fixedTurns())
		wantSound(t, merged, fixedTurns())
	})
}

func FuzzAnswer(f *testing.F) {
	f.Add(`{"patterns":[{"key":"k","kind":"workflow","title":"T","turns":["ta","tc"],"said":"use cents","worth":"low",
		"steps":[{"text":"x","command":"use"}],"paths":["a/*"],"check":{"commands":["npm"],"message":"m"},"absorbs":["k"]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if answer, err := parseAnswer(text); err == nil {
			merged, _, _ := merge(nil, nil, answer.findings(), fixedTurns())
			wantSound(t, merged, fixedTurns())
		}
	})
}

func TestThePromptAndTheSchemaAgree(t *testing.T) {
	var root jsonschema.Schema
	if err := json.Unmarshal(schema(), &root); err != nil {
		t.Fatal(err)
	}
	var walk func(*jsonschema.Schema)
	walk = func(s *jsonschema.Schema) {
		for name, inner := range s.Properties {
			if !regexp.MustCompile("[`{ .]" + name + "[`,}]").MatchString(instructions) {
				t.Errorf("the prompt does not explain %q", name)
			}
			walk(inner)
		}
		if s.Items != nil {
			walk(s.Items)
		}
	}
	walk(&root)

	resolved, err := root.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	const common = `"key": "k", "title": "T", "turns": ["t1"], "said": "words"`
	for text, valid := range map[string]bool{
		`{"patterns": [{` + common + `, "kind": "rule", "worth": "high", "moment": {"when": "any"}}],
		  "decisions": [{` + common + `, "worth": "high"}], "said_once": [{` + common + `, "kind": "fact"}]}`: true,
		`{"patterns": [{` + common + `, "kind": "rule", "worth": "high"}]}`: false,
	} {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if err := resolved.Validate(value); (err == nil) != valid {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestALocatedQuotationIsAPieceOfTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.StringOf(rapid.RuneFrom([]rune("aBİẞ测 ,\n1")))
		before, said, after := piece.Draw(t, "before"), piece.Draw(t, "said"), piece.Draw(t, "after")
		got := locate(said, before+said+after)
		if !strings.Contains(before+said+after, got) || len(letters(said)) >= 4 && letters(got) != letters(said) {
			t.Fatalf("located %q", got)
		}
	})
}

func TestMediumPatternsKeepTheModelsOrderAndLowOnesComeLast(t *testing.T) {
	s := newShop(t)
	s.say("the banner is too wide")
	s.say("check the banner")
	banner := func(key, title, worth string) fields {
		return fields{"key": key, "title": title, "worth": worth, "turns": "banner", "said": "paint the banner"}
	}
	s.check(s.run(&reader{answer: finds(banner("low", "Keep banners narrow.", "low"), cents(fields{"worth": "medium"}),
		banner("often", "Paint banners green.", "medium"))}))
	var keys []string
	for _, p := range s.known() {
		keys = append(keys, p.Key)
	}
	if want := []string{"model:integer-cents", "model:often", "model:low"}; !slices.Equal(keys, want) {
		t.Errorf("order = %v, want %v", keys, want)
	}
}

func TestAMediumPatternThatIsSaidOftenComesAfterAThinOne(t *testing.T) {
	s := newShop(t)
	for _, text := range []string{"the banner is too wide", "check the banner", "move the banner", "hide the banner"} {
		s.say(text)
	}
	often := fields{"key": "often", "title": "Paint banners green.", "worth": "medium", "turns": "banner", "said": "paint the banner"}
	s.check(s.run(&reader{answer: finds(often, cents(fields{"worth": "medium"}))}))
	if known := s.known(); len(known) != 2 || known[0].Key != "model:integer-cents" {
		t.Errorf("known = %v, want the thin one first", known)
	}
}
