package ingest_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"minectl/ingest"
)

// inBothOrders reads two files either way round.
func inBothOrders(t *testing.T, first, second string, want ...string) {
	t.Helper()
	paths := []string{transcript(t, first), transcript(t, second)}
	for range 2 {
		turns := newArchive(t).sync(paths[0]).sync(paths[1]).turns()
		slices.Sort(turns)
		equal(t, "turns", want, turns)
		slices.Reverse(paths)
	}
}

func TestClaudeForkCountsOnce(t *testing.T) {
	inBothOrders(t, user("1")+user("2"), userIn("s2", shop, "1")+userIn("s2", shop, "2")+userIn("s2", shop, "3"), "1", "2", "3")
}

func TestHeadlessCopyDoesNotHideATurn(t *testing.T) {
	inBothOrders(t, user("1"), strings.Replace(userIn("s2", shop, "1"), "{", `{"entrypoint":"sdk-cli",`, 1), "1")
}

func rolloutHeader(id, more string) string {
	return `{"timestamp":"2026-03-04T10:00:00Z","type":"session_meta","payload":{"id":"` + id + `","cwd":"` + shop + `"` + more + "}}\n"
}

func rolloutTurn(id, text string) string {
	return `{"type":"event_msg","payload":{"type":"task_started","turn_id":"` + id + `"}}` + "\n" +
		`{"type":"event_msg","payload":{"type":"user_message","message":"` + text + `"}}` + "\n"
}

func TestCodexCopiesCountOnce(t *testing.T) {
	id := func(n string) string { return "01900000-000" + n + "-7000-8000-000000000000" }
	parent := rolloutHeader(id("1"), "") + rolloutTurn(id("2"), "1")
	inBothOrders(t, parent, rolloutHeader(id("3"), `,"forked_from_id":"`+id("1")+`"`)+parent+rolloutTurn(id("4"), "2"), "1", "2")

	withoutTurnIDs := rolloutHeader("a", "") + rolloutTurn("", "yes")
	inBothOrders(t, withoutTurnIDs, rolloutHeader("b", "")+withoutTurnIDs+rolloutTurn("", "yes"), "yes", "yes")

	subagent := rolloutHeader(id("3"), `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"`+id("1")+`"}}}`) + parent + rolloutTurn(id("4"), "a task")
	a := newArchive(t).sync(transcript(t, subagent))
	if len(a.events) != 1 || a.events[0].Text != "a task" || a.sessions[id("3")].Parent != id("1") {
		t.Errorf("a subagent's own events = %+v, sessions = %+v", a.events, a.sessions)
	}
	a.wantTurns()
}

func TestScriptedRunsHaveNoTurns(t *testing.T) {
	copilot := strings.SplitAfterN(string(load(t, "copilot.jsonl")), "\n", 3)
	for name, text := range map[string]string{
		"claude -p":      strings.Replace(user("do it"), "{", `{"entrypoint":"sdk-cli","promptSource":"sdk",`, 1),
		"codex exec":     rolloutHeader("a", `,"source":"exec"`) + rolloutTurn("t", "do it"),
		"codex guardian": rolloutHeader("a", `,"source":{"subagent":{"other":"guardian"}}`) + rolloutTurn("t", "do it"),
		"copilot -p":     copilot[0] + copilot[1] + `{"type":"system.message","data":{"content":"` + strings.Repeat("Work alone. ", 500) + "\"}}\n" + copilot[2],
		"opencode run": strings.Replace(string(load(t, "opencode.json")), `"directory"`,
			`"permission": [{"permission": "question", "action": "deny"}], "directory"`, 1),
	} {
		a := newArchive(t).sync(transcript(t, text))
		if len(a.turns()) > 0 || len(a.events) == 0 || !a.sessions[a.events[0].Session].Scripted {
			t.Errorf("%s: turns %q in sessions %+v", name, a.turns(), a.sessions)
		}
	}
}

func TestGeminiPromptLogTellsHeadlessRuns(t *testing.T) {
	for log, turns := range map[string]int{`[{"sessionId":"g-1"}]`: 3, `[{"sessionId":"other","message":"hello"}]`: 0, `[{"half`: 3} {
		dir := scratch(t)
		write(t, dir+"/logs.json", log)
		write(t, dir+"/chats/session.jsonl", load(t, "gemini.jsonl"))
		equal(t, "turns with the log "+log, turns, len(newArchive(t).sync(dir).turns()))
	}
}

func TestOurOwnHookTextIsNoTurn(t *testing.T) {
	text := strings.Replace(string(load(t, "gemini.jsonl")), "no, use pnpm here", "[minectl] Run the tests first.", 1)
	if turns := newArchive(t).sync(transcript(t, text)).turns(); len(turns) != 2 {
		t.Errorf("turns = %q, want the first prompt and the answer", turns)
	}
}

func TestEditorsThatUseTheSDKAreNotScripts(t *testing.T) {
	a := newArchive(t).sync(transcript(t, strings.Replace(user("typed"), "{", `{"entrypoint":"claude-vscode","promptSource":"sdk",`, 1)))
	a.wantTurns("typed")
}

func TestDeletedWorktreeJoinsTheRepositoryThatOtherTranscriptsName(t *testing.T) {
	dir := scratch(t)
	onBranch := func(line string) string { return strings.Replace(line, "{", `{"gitBranch":"main",`, 1) }
	write(t, dir+"/a.jsonl", onBranch(userIn("a", "/home/dev/.codex/worktrees/1f3a/shop", "in a worktree")))
	write(t, dir+"/b.jsonl", onBranch(userIn("b", shop+"/web", "in a subfolder")))
	write(t, dir+"/c.jsonl", onBranch(userIn("c", shop, "at the top")))
	a := newArchive(t)
	a.options = ingest.Options{Roots: []string{dir}}
	equal(t, "turns", 3, len(a.sync(dir).turns()))
	for _, event := range a.events {
		equal(t, event.Text, shop, event.Project)
	}
}

func TestAVisitToAnExcludedProjectIsLeftOut(t *testing.T) {
	a := newArchive(t)
	a.options.Exclude = func(dir string) bool { return dir == "/home/dev/diary" }
	a.sync(transcript(t, user("one")+userIn("s1", "/home/dev/diary", "private")+user("two"))).wantTurns("one", "two")
	equal(t, "archive", user("one")+user("two"), string(a.raw()))
}

func TestFoldersThatOnlyTheFileSystemTells(t *testing.T) {
	dir := scratch(t)
	project := filepath.Dir(write(t, dir+"/my-shop.v2/README", ""))
	write(t, dir+"/gemini/my-shop/.project_root", project+"\n")
	slug := strings.NewReplacer("/", "-", ".", "-").Replace(project)[1:]
	for _, path := range []string{
		write(t, dir+"/gemini/my-shop/chats/session.jsonl", load(t, "gemini.jsonl")),
		write(t, dir+"/cursor/"+slug+"/agent-transcripts/r/r.jsonl", load(t, "cursor/home-dev-shop/agent-transcripts/r-1.jsonl")),
	} {
		equal(t, path, project, newArchive(t).sync(path).events[0].Project)
	}
}

func TestPositionHoldsNoWords(t *testing.T) {
	path := transcript(t, user("one")+`{"type":"queue-operation","operation":"enqueue","content":"still waiting"}`+"\n")
	if state := string(newArchive(t).sync(path).positions[path].State); strings.Contains(state, "waiting") || !strings.Contains(state, "queue") {
		t.Errorf("state = %s", state)
	}
}
