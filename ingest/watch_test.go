package ingest_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"minectl/ingest"
)

func TestWatcherSweepsAndThenGivesOnlyPossibleTranscripts(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	create := func(name string) string {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("{}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	watcher := ingest.NewWatcher([]string{root})
	defer watcher.Close()
	expect := func(sweep bool, path string) {
		t.Helper()
		changes, err := watcher.Next(ctx)
		if err != nil || changes.Sweep != sweep || len(changes.Files) != 1 || changes.Files[0].Path != path {
			t.Fatalf("Next = %+v, %v; want only %s", changes, err, path)
		}
	}

	database := create("opencode.db")
	expect(true, database)
	create("picture.png")
	create("tool-results/output.txt")
	expect(false, create("new/folder/session.jsonl"))
	create("opencode.db-wal")
	expect(false, database)
}
