package watch

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"minectl/ingest/internal/layout"
)

// maxPolled is how many files, and as many folders, are polled.
const maxPolled = 48

// A stamp is zero for a path that does not exist.
type stamp struct {
	size, modified int64
	dir            bool
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	if info.IsDir() {
		return stamp{modified: info.ModTime().UnixNano(), dir: true}
	}
	now := stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
	if companion := layout.Companion(path); companion != "" {
		if other, err := os.Stat(companion); err == nil && other.Size() > 0 {
			now.size, now.modified = now.size+other.Size(), max(now.modified, other.ModTime().UnixNano())
		}
	}
	return now
}

// Note tells the watcher how a file was last seen, so that the recently active are followed closely.
func (w *Watcher) Note(path string, size int64, modified time.Time) {
	f := w.folders[filepath.Dir(path)]
	if f != nil && modified.After(f.active) {
		f.active = modified
	}
	if f != nil && f.watched {
		delete(w.polled, path)
		return
	}
	w.polled[path] = stamp{size: size, modified: modified.UnixNano()}
	if len(w.polled) > 16*maxPolled {
		w.trimPolled()
	}
}

func (w *Watcher) trimPolled() {
	if len(w.polled) <= maxPolled {
		return
	}
	kept := map[bool]int{}
	for _, path := range slices.SortedFunc(maps.Keys(w.polled), func(a, b string) int {
		return cmp.Or(cmp.Compare(w.polled[b].modified, w.polled[a].modified), cmp.Compare(a, b))
	}) {
		dir := w.polled[path].dir
		if kept[dir]++; kept[dir] > maxPolled {
			delete(w.polled, path)
		}
	}
}

func (w *Watcher) poll() {
	w.trimPolled()
	for _, path := range slices.Collect(maps.Keys(w.polled)) {
		if last, ok := w.polled[path]; ok {
			w.compare(w.polled, path, last)
		}
	}
	for root, last := range w.rootStamps {
		if f := w.folders[root]; f == nil || !f.watched {
			w.compare(w.rootStamps, root, last)
		}
	}
}

func (w *Watcher) compare(stamps map[string]stamp, path string, last stamp) {
	now := stampOf(path)
	if now == last {
		return
	}
	stamps[path] = now
	if now == (stamp{}) {
		w.drop(path)
		return
	}
	w.changed[path] = true
	if now.dir {
		w.adopt(path)
	}
}
