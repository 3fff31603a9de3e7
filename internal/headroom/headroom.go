// Package headroom paces the garbage collector for a command that streams much data.
//
// By default the heap may double between collections: a small one is then collected
// far too often, and a large one takes twice the memory. A hard limit is no answer,
// since a history that outgrows it would leave time for nothing but collecting.
package headroom

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// budget leaves room under 250 MB for the program itself, SQLite and the mapped index.
	budget = 100 << 20

	leastPercent, mostPercent = 25, 800
)

// Keep lets garbage fill the budget, for the rest of the process's life. GOGC overrides it.
func Keep() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
}

// adjust runs again after each collection, which frees the object that it leaves.
func adjust(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	debug.SetGCPercent(percent(sample[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), adjust, struct{}{})
}

func percent(live uint64) int {
	return min(max(int(100*budget/max(live, 1))-100, leastPercent), mostPercent)
}
