package ingest

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"minectl/ingest/internal/watch"
	"minectl/internal/record"
)

// Sweeps take a thousandth of the time, within these bounds.
const (
	sweepShare    = 1000
	shortestSweep = 30 * time.Second
	longestSweep  = 10 * time.Minute
)

// Changes are files that may hold something new. [Reader.Current] tells which do.
type Changes struct {
	Files []File
	// Sweep is true when Files lists every file, as [Find] does, and Damage all that could not be listed.
	Sweep  bool
	Damage []record.Damage
}

// Watcher follows some roots, also those that appear later, with a bounded number
// of descriptors. File events are only hints: a slow sweep finds whatever they miss.
// It is for one goroutine at a time.
type Watcher struct {
	roots     []string
	hints     *watch.Watcher
	nextSweep time.Time
}

// NewWatcher returns a Watcher, which must be closed.
func NewWatcher(roots []string) *Watcher {
	return &Watcher{roots: roots, hints: watch.New(roots, watch.SystemBudget())}
}

// Next waits for changes. The first call sweeps at once. It fails only when ctx ends.
func (w *Watcher) Next(ctx context.Context) (Changes, error) {
	for {
		paths, err := w.hints.Next(ctx, w.nextSweep)
		if err != nil {
			return Changes{}, err
		}
		if len(paths) == 0 {
			return w.sweep(), nil
		}
		if files := w.look(paths); len(files) > 0 {
			w.note(files)
			return Changes{Files: files}, nil
		}
	}
}

// Close gives the watches back to the system.
func (w *Watcher) Close() error { return w.hints.Close() }

func (w *Watcher) sweep() Changes {
	began := time.Now()
	w.hints.Arm()
	files, damage := Find(w.roots)
	w.note(files)
	w.nextSweep = time.Now().Add(min(max(sweepShare*time.Since(began), shortestSweep), longestSweep))
	return Changes{Files: files, Sweep: true, Damage: damage}
}

func (w *Watcher) look(paths []string) []File {
	var files []File
	var trees []string
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && (info.IsDir() || slices.Contains(w.roots, path)) {
			trees = append(trees, path)
		} else if file, ok := Stat(path); ok {
			files = append(files, file)
		}
	}
	found, _ := Find(trees) // the next sweep reports what cannot be listed
	files = append(found, files...)
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })
}

func (w *Watcher) note(files []File) {
	for _, file := range files {
		w.hints.Note(file.Path, file.Size, file.ModTime)
	}
}
