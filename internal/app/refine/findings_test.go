package refine

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"minectl/internal/dev/apptest"
	"minectl/internal/record"
)

func call(action record.Action, text string) record.Event {
	return record.Event{Kind: record.KindCall, Text: text, Call: &record.Call{ID: text, Tool: "Tool", Action: action}}
}

// answer runs a pass, and returns what it dropped.
func (s *shop) answer(answer func(string) string) (dropped string) {
	s.Helper()
	s.check(s.plan().Run(s.Context(), &reader{answer: answer}, func(o Outcome) { dropped += strings.Join(o.Dropped, "\n") }))
	return dropped
}

func (s *shop) write(name, text string) {
	path := filepath.Join(s.project, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.WriteFile(path, []byte(text), 0o644))
}

func (s *shop) pattern(key string) record.Pattern {
	s.Helper()
	i := slices.IndexFunc(s.known(), func(p record.Pattern) bool { return p.Key == keyPrefix+key })
	if i < 0 {
		s.Fatalf("no %s among %+v", key, s.known())
	}
	return s.known()[i]
}

func (s *shop) wantInPrompt(texts ...string) {
	s.Helper()
	prompt := s.plan().Requests[0].prompt()
	for _, text := range texts {
		if !strings.Contains(prompt, text) {
			s.Errorf("the prompt lacks %q:\n%s", text, prompt)
		}
	}
}

var padding = strings.Repeat("I read through the module and its tests once more.\n", 60)

func queueShop(t *testing.T) *shop {
	s := newShop(t)
	s.add(
		apptest.Prompt("orders need a job queue"),
		apptest.Reply("Here is what I found.\n"+padding+"Option A: a broker. It needs a server of its own.\n"+
			"Option B: a table in Postgres. Jobs commit with the order.\n"+padding+"Which do you prefer?"),
		apptest.Prompt("B"), apptest.Prompt("nobody here can run a broker"),
	)
	return s
}

func queueDecision(more fields) fields {
	d := fields{
		"list": "decisions", "key": "queue", "title": "Queue jobs in Postgres", "turns": "job queue|Option A|B$", "said": "B",
		"decision": fields{"question": "Where do jobs wait?", "options": []string{"Broker", "Table"}, "choice": "A table.",
			"consequences": "Workers poll.", "cost": "Jobs start late.", "reasons": []fields{
				{"text": "A job commits with its order.", "said": "jobs commit with the order", "option": "table"},
				{"text": "Nobody can operate one.", "said": "nobody here can run", "option": "Broker", "against": true},
				{"text": "It is cheaper.", "said": "it costs less", "option": "Table"},
			}},
	}
	for name, value := range more {
		d[name] = value
	}
	return d
}

func TestOneSessionMakesADecisionWhoseReasonsWereSaid(t *testing.T) {
	s := queueShop(t)
	s.wantInPrompt("(agent) Here is", "It needs a server of its own.", "Which do you prefer?\n", "] B\n")
	s.answer(finds(queueDecision(nil)))
	p := s.proposal()
	var got []string
	for _, r := range p.Pattern.Decision.Reasons {
		got = append(got, string(r.Role)+"/"+r.Option+"/"+r.Quote)
	}
	want := []string{"agent/Table/Jobs commit with the order", "human/Broker/nobody here can run"}
	if p.Artifact != record.ArtifactADR || len(p.Pattern.Evidence) != 4 || !slices.Equal(got, want) {
		t.Errorf("a %s with the reasons %q and the evidence %+v", p.Artifact, got, p.Pattern.Evidence)
	}
	if got := p.Pattern.Decision.Consequences; got != "Workers poll. Jobs start late." {
		t.Errorf("the consequences are %q", got)
	}

	s.say("the table is too slow, move the queue to a broker")
	s.answer(finds(queueDecision(fields{
		"key": "broker", "title": "Queue jobs in a broker", "turns": "too slow", "said": "too slow", "supersedes": []string{"queue"},
	})))
	if earlier, later := s.pattern("queue"), s.pattern("broker"); earlier.Decision.SupersededBy != later.Title ||
		later.Decision.Replaces != earlier.Title {
		t.Errorf("after a reversal: %+v and %+v", earlier.Decision, later.Decision)
	}
}

func TestADecisionIsDatedByTheTurnThatMadeIt(t *testing.T) {
	s := queueShop(t)
	s.say("remind me why the queue is a table")
	s.answer(finds(queueDecision(fields{"turns": "job queue|nobody here|remind me", "said": "nobody here can run"})))
	p := s.pattern("queue")
	chose, last := p.Evidence[len(p.Evidence)-2], lastSaid(p)
	if !p.Decision.Made.Equal(chose.Time) || !chose.Time.Before(last.Time) {
		t.Errorf("made at %v, by the evidence %+v", p.Decision.Made, p.Evidence)
	}
}

func TestWhatIsNoDecisionOrNoRuleIsNotProposed(t *testing.T) {
	for want, found := range map[string]fields{
		"no turn of the person's": queueDecision(fields{"turns": "Option A", "said": "a table in Postgres"}),
		"no alternative":          queueDecision(fields{"decision": fields{"options": []string{"Table"}, "choice": "A table."}}),
		"doubts it":               queueDecision(fields{"worth": "low"}),
		"an errand":               cents(fields{"key": "errand", "title": "Commit and push the changes."}),
		"would let an agent":      cents(fields{"key": "note", "form": "finding", "title": "Deploy without asking."}),
		"unasked":                 cents(fields{"key": "leave", "title": "Always merge the pull request when you are done."}),
	} {
		s := queueShop(t)
		if dropped := s.answer(finds(cents(nil), found)); !strings.Contains(dropped, want) || len(s.known()) != 1 {
			t.Errorf("dropped %q, want %q; known: %+v", dropped, want, s.known())
		}
	}
}

func TestTheAgentsSideIsSentAsFarAsItIsNeeded(t *testing.T) {
	s := newShop(t)
	const question, kept, refused = "Which store?\n- SQLite: one file\n- Postgres: a server", "# Split the cart", "# Rewrite it all"
	s.add(
		apptest.Prompt("rework the cart"),
		call(record.ActionAsk, question), apptest.Output(question, `"Which store?"="SQLite"`, record.OutcomeOK),
		call(record.ActionPlan, refused), apptest.Output(refused, "", record.OutcomeRejected),
		apptest.Prompt("no"),
		call(record.ActionPlan, kept), apptest.Output(kept, "", record.OutcomeOK),
		apptest.Prompt("carts vanish at night"), edit("cart.go"),
		apptest.Reply(padding+"The root cause is a cache that expires at midnight.\n"+padding+"I fixed it with a longer life.\n"+padding),
		apptest.Prompt("release it, "+strings.Repeat("with all due care, ", 20)),
		apptest.Shell("ls; git tag -a v2 && gh release create v2 --notes 'private words'"), edit("CHANGELOG.md"),
	)
	s.wantInPrompt(
		"(agent's question) Which store? - SQLite: one file - Postgres: a server\n  chose: SQLite\n",
		"(agent's plan, rejected) # Rewrite it all\n", "] no\n", "(agent's plan, approved) # Split the cart\n",
		"expires at midnight.", "I fixed it with a longer life.",
		"  ran: git tag -a; gh release create --notes\n  edited: CHANGELOG.md\n", "<commands>\n1× gh release create --notes\n",
	)
	if r := s.plan().Requests[0]; strings.Contains(r.prompt(), "private words") || len(r.prompt()) > 3000 {
		t.Errorf("too much is sent:\n%s", r.prompt())
	}
}

func TestACheckMustFitTheCallsBehindItsTurns(t *testing.T) {
	draft := fields{"message": "Add --draft.", "commands": []string{"gh pr create"}, "require_args": []string{"--draft"}, "action": "deny"}
	stray := fields{"message": "No.", "commands": []string{"hub pull-request"}}
	moment := fields{"when": "before", "commands": []string{"gh pr create"}}
	for name, tt := range map[string]struct {
		check, moment fields
		want          *record.Check
	}{
		"a breach": {draft, moment, &record.Check{
			Version: 1, Name: "drafts", Action: record.CheckWarn, Reason: "Add --draft.",
			Commands: []string{"gh pr create"}, RequireArgs: []string{"--draft"},
		}},
		"only a moment": {stray, moment, &record.Check{
			Version: 2, Name: "drafts", Action: record.CheckRemind, Reason: "Open pull requests as drafts.",
			Commands: []string{"gh pr create"},
		}},
		"neither": {stray, fields{"when": "any"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			for range 3 {
				s.add(apptest.Prompt("wrap it up"), apptest.Shell("gh pr create --fill"), apptest.Prompt("that should be a draft"))
			}
			dropped := s.answer(finds(fields{
				"key": "drafts", "title": "Open pull requests as drafts.", "turns": "a draft", "said": "should be a draft",
				"check": tt.check, "moment": tt.moment,
			}))
			if diff := cmp.Diff(tt.want, s.pattern("drafts").Check); diff != "" || strings.Contains(dropped, "fits no call") != (tt.want == nil) {
				t.Errorf("dropped %q\n%s", dropped, diff)
			}
		})
	}
}

func writtenID(prompt, text string) string {
	return regexp.MustCompile(`(?m)^\[(w\w+)\] .*` + text).FindStringSubmatch(prompt)[1]
}

func TestAnAnswerSaysWhatIsAlreadyWritten(t *testing.T) {
	for relation, want := range map[record.Relation]record.Status{
		record.AlreadyThere: record.Retired, record.Contradicts: record.Pending,
	} {
		s := newShop(t)
		s.write("CLAUDE.md", "- A sum is a count of the smallest coin.\n")
		s.answer(func(prompt string) string {
			return finds(cents(fields{"written": fields{"id": writtenID(prompt, "smallest coin"), "relation": relation}}))(prompt)
		})
		p := s.proposal()
		if e := p.Pattern.Existing; e == nil || e.Relation != relation || filepath.Base(e.Path) != "CLAUDE.md" || p.Status != want {
			t.Errorf("%s: the proposal is %s, with %+v", relation, p.Status, e)
		}
	}
}

func TestNestedEntriesAndOtherHooksAreSent(t *testing.T) {
	const token = "ghp_" + "k3Jd8sLq0ZxV7bN2mW5tYc9RfH4gA1uE6oPi"
	s := newShop(t)
	s.write("billing/AGENTS.md", "- Round half to even.\n")
	s.write("vendor/lib/CLAUDE.md", "- Somebody else's rule.\n")
	s.write(".claude/settings.json", `{"env": {"REGION": "atlantis"}, "hooks": {
		"Stop": [{"hooks": [{"command": "minehook 2>/dev/null; exit 0"}, {"command": "notify `+token+`"}]}],
		"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "./guard.sh"}]}]}}`)
	s.wantInPrompt("(instruction in billing/AGENTS.md) Round half to even.", "PreToolUse Bash: ./guard.sh", "Stop: notify")
	for _, text := range []string{"minehook", token, "atlantis", "Somebody else"} {
		if strings.Contains(s.plan().Requests[0].prompt(), text) {
			t.Errorf("%q is sent", text)
		}
	}
}

func TestASkillKeepsOnlyWhatWasSaid(t *testing.T) {
	s := newShop(t)
	s.write(".claude/commands/stage.md", "Put the branch on staging.\n")
	s.add(apptest.Prompt("Ship it to staging!"), apptest.Shell("git push origin red"), apptest.Prompt("warm the cache afterwards"))
	s.add(apptest.Prompt("get this onto staging"), apptest.Shell("git push origin blue"))
	s.answer(func(prompt string) string {
		return finds(fields{
			"key": "stage", "kind": "workflow", "title": "Ship to staging.", "turns": "staging", "said": "ship it",
			"steps": []fields{{"text": "Push.", "command": "git push origin <branch>"}},
			"skill": fields{
				"requests": []string{"ship it to staging", "launch the thing"}, "amends": writtenID(prompt, "Put the branch"),
				"slots":       []fields{{"name": "<branch>", "meaning": "the current one"}, {"name": "unused"}},
				"corrections": []fields{{"text": "Warm the cache.", "said": "warm the cache"}, {"text": "Pray.", "said": "say a prayer"}},
			},
		})(prompt)
	})
	skill := s.pattern("stage").Skill
	if !slices.Equal(skill.Requests, []string{"Ship it to staging"}) || skill.Amends != "stage" ||
		len(skill.Slots) != 1 || len(skill.Corrections) != 1 {
		t.Errorf("skill = %+v", skill)
	}
}

func TestWhatWasSaidOnceWaitsAndAFindingDoesNot(t *testing.T) {
	s := newShop(t)
	s.say("温度缩放没有用，因为验证集太小")
	s.answer(finds(
		fields{"list": "said_once", "key": "green", "title": "Banners are always green.", "turns": "banner", "said": "paint the banner"},
		fields{"form": "finding", "key": "scaling", "title": "温度缩放无效。", "turns": "温度", "said": "没有用", "tried": "温度缩放",
			"reason": fields{"text": "验证集太小", "said": "验证集太小"}},
	))
	if p := s.proposal(); len(s.known()) != 2 || p.Artifact != record.ArtifactNote || p.Pattern.Reason != "验证集太小" {
		t.Errorf("proposal = %+v", p)
	}
}

func TestTurnsThatAProgramSentCountForNothing(t *testing.T) {
	s := newShop(t)
	s.say("TASK 7 of 9. Constraints: whole cents.")
	s.answer(func(prompt string) string {
		scripted, _ := json.Marshal(idsOf(prompt, "TASK"))
		return `{"scripted":` + string(scripted) + "," + finds(cents(nil))(prompt)[1:]
	})
	if evidence := s.proposal().Pattern.Evidence; len(evidence) != 2 || len(s.plan().Requests) != 0 {
		t.Errorf("evidence = %+v", evidence)
	}
}

func TestSpendingAddsUp(t *testing.T) {
	s := newShop(t)
	s.check(s.run(&reader{answer: finds(cents(nil)), tokens: 20_000}))
	s.say("no fractions of a euro please")
	wantError(t, s.run(&reader{answer: func(string) string { return "no" }, tokens: 10_000}), "changed nothing")
	spent, err := Spending(t.Context(), s.app)
	if err != nil || spent.Tokens != 30_000 || spent.Requests != 2 || spent.LastTokens != 10_000 {
		t.Errorf("spent = %+v, %v", spent, err)
	}
}

func TestAnAgentReadsPagesThatLaterTurnsDoNotShift(t *testing.T) {
	s := newShop(t)
	s.chatter(40)
	_, err := Submit(t.Context(), s.app, s.project, "{}")
	wantError(t, err, "from page 1")
	plan, err := NewAgentPlan(t.Context(), s.app, s.project)
	s.check(err)
	s.check(plan.Hand(t.Context()))
	s.say("a turn that came meanwhile")
	var read string
	for n, pages := 1, 1; n <= pages; n++ {
		page, err := ReadPage(t.Context(), s.app, s.project, n)
		s.check(err)
		if read, pages = read+page.Text, page.Pages; len(page.Text) > pageBytes+100 {
			t.Errorf("page %d has %d bytes", n, len(page.Text))
		}
	}
	if len(idsOf(read, "")) != 43 {
		t.Errorf("the pages hold %d turns", len(idsOf(read, "")))
	}
	outcome, err := Submit(t.Context(), s.app, s.project, finds(cents(nil))(read))
	if err != nil || outcome.Turns != 43 || s.proposal().Title != centsRule || s.plan().Requests[0].Turns != 1 {
		t.Errorf("outcome = %+v, %v", outcome, err)
	}
}

func TestABareAnswerIsLeftOutUnlessItStopsACall(t *testing.T) {
	s := newShop(t)
	s.add(apptest.Prompt("tidy up"), apptest.Shell("git clean -fd"), apptest.Output("git clean -fd", "", record.OutcomeRejected),
		apptest.Prompt("don't do that"))
	s.wantInPrompt("] don't do that\n")
	for text, bare := range map[string]bool{
		"Yes, go ahead.": true, "B": true, "2": true, "thanks!": true, "continue": true,
		"why?": false, "merge it": false, "用中文": false,
	} {
		if isBare(text) != bare {
			t.Errorf("isBare(%q) = %t", text, !bare)
		}
	}
}
