// Package watch hints at what may have changed under some roots, with a bounded
// number of descriptors however many files there are.
//
// The most recently active folders are watched through the kernel, as far as a
// budget goes. The most recent files and folders beyond it, and roots that do
// not exist yet, are polled. The rest is left to the caller's sweeps.
package watch

import (
	"context"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"minectl/ingest/internal/layout"
)

const (
	pollEvery = 500 * time.Millisecond
	// settle gathers a burst of writes into one hint.
	settle = 50 * time.Millisecond
	// inotifyBudget is half of the smallest allowance that a user is given for all programs.
	inotifyBudget = 4096
	kqueueBudget  = 1024
)

// Budget is how much may be watched through the kernel.
type Budget struct {
	Watches int
	// PerEntry is true where watching a folder opens every entry in it, as kqueue does.
	PerEntry bool
}

// SystemBudget leaves most of this system's allowance to others.
func SystemBudget() Budget {
	if runtime.GOOS == "linux" {
		return Budget{Watches: inotifyBudget}
	}
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return Budget{}
	}
	return Budget{Watches: int(min(limit.Cur/4, kqueueBudget)), PerEntry: true}
}

// Watcher is for one goroutine. Call Arm before each sweep, and Note with what any look finds.
type Watcher struct {
	roots   []string
	budget  Budget
	notify  *fsnotify.Watcher // nil when the system has none to give
	folders map[string]*folder
	spent   int
	// Roots are always polled, since they may appear, vanish or be replaced.
	rootStamps map[string]stamp
	polled     map[string]stamp
	changed    map[string]bool
}

// New never fails: without the kernel's help, polling and sweeps still find everything.
func New(roots []string, budget Budget) *Watcher {
	w := &Watcher{
		roots: roots, budget: budget, folders: map[string]*folder{},
		rootStamps: map[string]stamp{}, polled: map[string]stamp{}, changed: map[string]bool{},
	}
	w.notify, _ = fsnotify.NewWatcher()
	return w
}

// Close gives the watches back.
func (w *Watcher) Close() error {
	if w.notify == nil {
		return nil
	}
	return w.notify.Close()
}

// Next waits for files or folders that may have changed. It returns none when
// it is time to sweep: at the deadline, or sooner if the kernel dropped events.
func (w *Watcher) Next(ctx context.Context, deadline time.Time) ([]string, error) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w.notify != nil {
		events, failures = w.notify.Events, w.notify.Errors
	}
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	var settled <-chan time.Time
	// A busy folder would otherwise keep the ticker from ever firing.
	w.poll()
	// Round(0) compares by the wall clock, which unlike the monotonic one runs during sleep.
	for time.Now().Round(0).Before(deadline) {
		if settled == nil && len(w.changed) > 0 {
			settled = time.After(settle)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case event := <-events:
			w.handle(event)
		case <-failures:
			return nil, nil
		case <-ticker.C:
			w.poll()
		case <-settled:
			paths := slices.Sorted(maps.Keys(w.changed))
			clear(w.changed)
			return paths, nil
		}
	}
	return nil, nil
}

func (w *Watcher) handle(event fsnotify.Event) {
	if event.Has(fsnotify.Remove) || event.Has(fsnotify.Rename) {
		w.drop(event.Name)
		return
	}
	if layout.SkipsDir(event.Name) {
		return
	}
	if event.Has(fsnotify.Create) {
		w.adopt(event.Name)
	}
	w.changed[filepath.Clean(event.Name)] = true
}
