package ingest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"minectl/ingest"
	"minectl/internal/record"
)

func transcript(t *testing.T, text string) string {
	t.Helper()
	return write(t, filepath.Join(scratch(t), "s1.jsonl"), text)
}

func (a *archive) wantDamage(line int, reason string) {
	a.t.Helper()
	if len(a.damage) != 1 || a.damage[0].Line != line || !strings.Contains(a.damage[0].Reason, reason) {
		a.t.Fatalf("damage = %+v, want one on line %d that says %q", a.damage, line, reason)
	}
}

func TestDamagedLinesCostOnlyThemselves(t *testing.T) {
	nested := `{"type":"progress","data":{"message":{"type":"user","uuid":"n","message":{"content":"a subagent's prompt"}}`
	for name, test := range map[string]struct{ line, reason string }{
		"glued":            {`{"type":"assistant","mess`, "not valid JSON"},
		"glued at a value": {`{"type":"assistant","message":`, "cut off"},
		"cut after nested": {nested + "\n", "cut off"},
		"NUL padding":      {strings.Repeat("\x00", 500), "NUL"},
		"not an object":    {"[1, 2]\n", "not a JSON object"},
		"too deep":         {`{"a":` + strings.Repeat("[", 1<<20) + "\n", "10,000 levels"},
		"too wide":         {`{"a":[` + strings.Repeat("0,", 1<<20) + "0]}\n", "100,000 entries"},
		"many braces":      {strings.Repeat(`{"a":"`, 1<<18), "not valid JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newArchive(t).sync(transcript(t, user("before")+test.line+user("after")))
			a.wantTurns("before", "after")
			a.wantDamage(2, test.reason)
		})
	}
}

func TestDamagedFirstLine(t *testing.T) {
	a := newArchive(t).sync(transcript(t, "e\":\"user\"}\n"+user("after")))
	a.wantTurns("after")
	a.wantDamage(1, "not a JSON object")
}

func TestOddButWholeLines(t *testing.T) {
	two := strings.TrimSpace(user("one")) + user("two")
	a := newArchive(t).sync(transcript(t, two+user(`done \ud83d`)+user(`half \ud83d\u00e9`)+user("raw \u2028 \xff")+user(`<ide_selection>x</ide_selection>use tabs`)))
	a.wantTurns("one", "two", "done \uFFFD", "half \uFFFDé", "raw \u2028 \uFFFD", "use tabs")
	equal(t, "damage", []record.Damage{}, a.damage)
}

func TestHugeResultIsCutInTheMiddle(t *testing.T) {
	text := toolResult("big", "head "+strings.Repeat("語", 7<<20)+" tail") + user("after")
	a := newArchive(t).sync(transcript(t, text))
	a.wantTurns("after")
	if kept := a.events[0].Text; len(kept) > 1600 || !strings.HasPrefix(kept, "head 語") || !strings.HasSuffix(kept, "語 tail") || strings.Contains(kept, "\uFFFD") {
		t.Errorf("kept %q", kept)
	}
	equal(t, "archived bytes", len(text), len(a.raw()))
}

func TestLittleIsKeptOfAFileThatWasRead(t *testing.T) {
	for tool, most := range map[string]int{"Read": 300, "Bash": 1600} {
		call := `{"type":"assistant","uuid":"a","cwd":"/","message":{"content":[{"type":"tool_use","id":"t","name":"` + tool +
			`","input":{"file_path":"a.go","command":"cat a.go"}}]}}` + "\n"
		path := transcript(t, call)
		a := newArchive(t).sync(path)
		extend(t, path, toolResult("r", strings.Repeat("code ", 1000)))
		if kept := len(a.sync(path).events[1].Text); kept > most || kept < most/2 {
			t.Errorf("kept %d bytes of what %s gave", kept, tool)
		}
	}
}

func TestSecretAtTheCutIsStillRedacted(t *testing.T) {
	token := "ghp_" + "Zx81kQp0Lm3Nv7Rt5Yw2Bc9Df4Gh6Js0Ae1U"
	a := newArchive(t).sync(transcript(t, toolResult("r", strings.Repeat("word ", 150)+token+strings.Repeat(" word", 2000))))
	if text := a.events[0].Text; strings.Contains(text, "ghp_") || !strings.Contains(text, "[REDACTED]") {
		t.Errorf("stored %q", text)
	}
}

func TestLineOverTheLimit(t *testing.T) {
	path := transcript(t, user("before")+`{"type":"user","text":"`)
	must(t, os.Truncate(path, 200<<20))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	a := newArchive(t).sync(path)
	runtime.ReadMemStats(&after)
	if spent := (after.TotalAlloc - before.TotalAlloc) >> 20; spent > 100 {
		t.Errorf("allocated %d MiB", spent)
	}
	extend(t, path, "still the same line\n"+user("after"))
	a.sync(path).wantTurns("before", "after")
	a.wantDamage(2, "limit of 64 MiB")
	equal(t, "line after it", 3, a.events[1].Line)
}

func TestCompressedPastTheLimit(t *testing.T) {
	bomb := string(compress(t, []byte(user("before")))) + strings.Repeat(string(compress(t, make([]byte, 16<<20))), 256)
	a := newArchive(t).sync(transcript(t, bomb))
	a.wantTurns("before")
	if last := a.damage[len(a.damage)-1]; !strings.Contains(last.Reason, "expands past the limit") {
		t.Errorf("damage = %+v", a.damage)
	}
}

func TestCutOffCompressedFile(t *testing.T) {
	second := compress(t, []byte(user("lost")))
	a := newArchive(t).sync(transcript(t, string(compress(t, []byte(user("kept"))))+string(second[:len(second)/2])))
	a.wantTurns("kept")
	a.wantDamage(0, "damaged zstd")
}

func TestCutOffDocumentKeepsItsWholeMessages(t *testing.T) {
	text := string(load(t, "gemini-document.json"))
	start, _, _ := strings.Cut(text, "pnpm here")
	path := write(t, filepath.Join(scratch(t), "chat.json"), start)
	a := newArchive(t).sync(path)
	equal(t, "turns", 1, len(a.turns()))
	a.wantDamage(1, "cut off")
	equal(t, "second turn", "no, use pnpm here", a.sync(write(t, path, text)).turns()[1])
}

func TestRolloutIsCompressedAndResumed(t *testing.T) {
	dir, text := scratch(t), load(t, "codex-legacy.jsonl")
	packed := write(t, filepath.Join(dir, "rollout.jsonl.zst"), compress(t, text))
	a := newArchive(t).sync(dir)
	turns := a.turns()
	must(t, os.Remove(packed))
	write(t, filepath.Join(dir, "rollout.jsonl"), string(text)+`{"type":"event_msg","payload":{"type":"user_message","message":"later"}}`)
	a.sync(dir).wantTurns(append(turns, "later")...)
	equal(t, "sessions", 1, len(a.sessions))
}

func TestRewrites(t *testing.T) {
	padding := toolResult("pad", strings.Repeat("x", 4000))
	original := padding + user("one") + padding + user("two")
	for name, rewritten := range map[string]string{
		"truncated":       user("new"),
		"message removed": padding + padding + user("two") + user("new") + user("one"),
		"same size":       padding + user("new") + padding + user("two"),
		"replaced":        user("new") + original,
	} {
		t.Run(name, func(t *testing.T) {
			path := transcript(t, original)
			newArchive(t).sync(path).sync(write(t, path, rewritten)).wantTurns("one", "two", "new")
		})
	}
}

func TestAppendReadsOnlyTheNewBytes(t *testing.T) {
	padding := strings.Repeat(toolResult("pad", strings.Repeat("x", 4000)), 2)
	path := transcript(t, padding+user("one")+padding)
	a := newArchive(t).sync(path)
	// Reading the middle again would find this.
	write(t, path, padding+user("XXX")+padding+user("two"))
	a.sync(path).wantTurns("one", "two")
	equal(t, "last frame", user("two"), string(a.frames[len(a.frames)-1].Data))
}

func TestStoppingAfterAnyBatchLosesNothing(t *testing.T) {
	var text strings.Builder
	for i := range 40 {
		text.WriteString(user(fmt.Sprint("turn ", i)) + toolResult(fmt.Sprint(i), strings.Repeat("x ", 50_000)))
	}
	for name, data := range map[string]string{"plain": text.String(), "compressed": string(compress(t, []byte(text.String())))} {
		path := transcript(t, data)
		want, got := newArchive(t).sync(path), newArchive(t)
		file, _ := ingest.Stat(path)
		reader, batches := ingest.NewReader(got.options), 0
		for ; !reader.Current(file, got.positions[path]); batches++ {
			ctx, stop := context.WithCancel(t.Context())
			err := reader.Read(ctx, file, got.positions[path], func(batch record.Batch) error {
				stop()
				return got.commit(batch)
			})
			if !errors.Is(err, context.Canceled) {
				must(t, err)
			}
		}
		equal(t, name+": batches", 4, batches)
		equal(t, name+": events", want.events, got.events)
		equal(t, name+": frames", len(want.frames), len(got.frames))
		equal(t, name+": archive is whole", true, text.String() == string(got.raw()))
	}
}

func TestUnknownFormatIsCounted(t *testing.T) {
	path := transcript(t, `{"type":"beam"}`+"\n"+`{"type":"beam"}`+"\n")
	a := newArchive(t).sync(filepath.Dir(path))
	extend(t, path, `{"kind":"ray"}`+"\n")
	position := a.sync(filepath.Dir(path)).positions[path]
	equal(t, "unknown", map[string]int{"beam": 2, "(no type)": 1}, position.Unknown)
	equal(t, "events and damage", 0, position.Events+len(a.damage))
}

func TestOtherFilesAreReportedOnlyWhenNamed(t *testing.T) {
	for name, text := range map[string]string{"notes.txt": "Dear diary\nToday\n", "package.json": "{\n  \"name\": \"shop\"\n}\n", "logs.json": "[]"} {
		path := write(t, filepath.Join(scratch(t), name), text)
		equal(t, name+" in a tree", []record.Damage{}, newArchive(t).sync(filepath.Dir(path)).damage)
		newArchive(t).sync(path).wantDamage(0, "not a transcript")
	}
}

func TestAmbiguousDateIsReportedAndTheTurnKept(t *testing.T) {
	a := newArchive(t).sync(transcript(t, user("one")+strings.Replace(user("two"), "2026-03-04T10:00:00Z", "03/04/2026 11:00", 1)))
	a.wantTurns("one", "two")
	a.wantDamage(2, `"03/04/2026 11:00"`)
	equal(t, "time", a.events[0].Time, a.events[1].Time)
}

func TestFindFollowsLinksAndListsEachFileOnce(t *testing.T) {
	dir := scratch(t)
	want := []string{write(t, dir+"/outside/b.jsonl", user("b")), write(t, dir+"/real/project/a.jsonl", user("a"))}
	for _, other := range []string{"project/a.meta.json", "project/tool-results/out.txt", "opencode/auth.json", "project/a.jsonl.tmp-1", "image.png"} {
		write(t, filepath.Join(dir, "real", other), "{}")
	}
	for link, target := range map[string]string{
		"root": "real", "real/linked": "../outside", "real/project/up": "..", "real/dangling.jsonl": "nowhere",
		"real/again.jsonl": "project/a.jsonl", "real/self": "self",
	} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	must(t, syscall.Mkfifo(dir+"/real/pipe.jsonl", 0o600))
	files, damage := ingest.Find([]string{dir + "/root", dir + "/real", dir + "/absent"})
	var got []string
	for _, file := range files {
		got = append(got, file.Path)
	}
	equal(t, "files", want, got)
	if len(damage) != 1 || damage[0].File != dir+"/real/self" {
		t.Errorf("damage = %+v, want the link to itself", damage)
	}
	if _, ok := ingest.Stat(dir + "/real/project/a.meta.json"); ok {
		t.Error("Stat offers a sidecar")
	}
	if err := ingest.NewReader(ingest.Options{}).Read(t.Context(), ingest.File{Path: dir + "/real/pipe.jsonl"}, record.Position{}, nil); err == nil {
		t.Error("a pipe was read")
	}
}
