package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func write(t *testing.T, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString("{}\n"); err != nil {
		t.Fatal(err)
	}
}

func note(t *testing.T, w *Watcher, path string) {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	w.Note(path, info.Size(), info.ModTime())
}

// expect waits for a hint at the file or a folder above it, then notes the file as a caller would.
func expect(t *testing.T, w *Watcher, file string) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; {
		paths, err := w.Next(t.Context(), deadline)
		if err != nil || paths == nil {
			t.Fatalf("no hint at %s: %v", file, err)
		}
		if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(file+"/", path+"/") }) {
			note(t, w, file)
			return
		}
	}
}

func realTempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestHintsWithAndWithoutTheKernel(t *testing.T) {
	for name, budget := range map[string]Budget{"kernel": SystemBudget(), "polling": {}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := filepath.Join(realTempDir(t), "agent", "sessions")
			w := New([]string{root}, budget)
			defer w.Close()
			w.Arm()
			first := filepath.Join(root, "2026", "01", "a.jsonl")
			for _, file := range []string{first, first, filepath.Join(root, "2026", "02", "03", "b.jsonl")} {
				write(t, file)
				expect(t, w, file)
			}
			if err := os.RemoveAll(root); err != nil {
				t.Fatal(err)
			}
			for range 2 {
				write(t, first)
				expect(t, w, first)
			}
		})
	}
}

func TestLinkedFoldersAndLoops(t *testing.T) {
	t.Parallel()
	root, elsewhere := realTempDir(t), realTempDir(t)
	for name, target := range map[string]string{"linked": elsewhere, "loop": root, "dangling": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			t.Fatal(err)
		}
	}
	w := New([]string{root}, SystemBudget())
	defer w.Close()
	w.Arm()
	write(t, filepath.Join(elsewhere, "a.jsonl"))
	expect(t, w, filepath.Join(elsewhere, "a.jsonl"))
}

func TestPerEntryBudgetHoldsAndRecentFilesArePolled(t *testing.T) {
	t.Parallel()
	root := realTempDir(t)
	var files []string
	for i := range 400 {
		path := filepath.Join(root, fmt.Sprint(i/200), fmt.Sprint(i, ".jsonl"))
		write(t, path)
		then := time.Date(2025, 1, 1, 0, i, 0, 0, time.UTC)
		if err := os.Chtimes(path, then, then); err != nil {
			t.Fatal(err)
		}
		files = append(files, path)
	}
	w := New([]string{root}, Budget{Watches: 64, PerEntry: true})
	defer w.Close()
	sweep := func() {
		w.Arm()
		for _, file := range files {
			note(t, w, file)
		}
	}
	sweep()
	write(t, files[399])
	expect(t, w, files[399])
	if watched := w.notify.WatchList(); !slices.Equal(watched, []string{root}) || len(w.polled) > 2*maxPolled {
		t.Errorf("watches %v and polls %d paths", watched, len(w.polled))
	}

	// Once a sweep has seen an old file change, it is followed closely.
	write(t, files[0])
	sweep()
	write(t, files[0])
	expect(t, w, files[0])
}
