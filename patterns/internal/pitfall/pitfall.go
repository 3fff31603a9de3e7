// Package pitfall finds commands that keep failing because of the environment, and what worked instead.
package pitfall

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// patience is the number of later shell calls in which a fix is looked for.
const patience = 6

// Finder collects failures, session by session. The zero value is ready.
type Finder struct {
	tallies   map[fault]*tally
	byProgram map[string][]*tally // in order of first failure
	sittings  set
}

type set map[string]bool

// tally is the history of one fault.
type tally struct {
	fault
	evidence []record.Evidence
	failedIn map[string]string // for each sitting, the one session of it that is cited
	cures    map[remedy]*cure
	workedIn set // sittings in which the same command worked
	since    set // those of them after the last failure
	lastSeen int // the number of sittings at the last failure
}

// cure is a remedy with the sittings in which it worked, and the latest proof: the error, then the command.
type cure struct {
	sittings set
	proof    [2]record.Evidence
}

// failure is a faulty command that waits for its fix.
type failure struct {
	tally    *tally
	command  shell.Command
	line     []shell.Command // all that ran with it
	error    record.Evidence
	patience int
	edited   bool
}

// Add reads one session. Sessions come oldest first.
func (f *Finder) Add(t trace.Trace) {
	if f.tallies == nil {
		f.tallies, f.byProgram, f.sittings = map[fault]*tally{}, map[string][]*tally{}, set{}
	}
	f.sittings[t.Sitting] = true
	var waiting []*failure
	for _, move := range t.Moves {
		if move.Does(record.ActionEdit) {
			for _, w := range waiting {
				w.edited = true
			}
		}
		failed := move.Outcome() == record.OutcomeFailed
		if len(move.Commands) == 0 || !failed && move.Outcome() != record.OutcomeOK {
			continue
		}
		failures := f.failures(t.Sitting, move, failed)
		if !failed && len(failures) == 0 {
			waiting = slices.DeleteFunc(waiting, func(w *failure) bool { return w.curedBy(t.Sitting, move) })
			f.noteSuccess(t.Sitting, move)
		}
		waiting = slices.DeleteFunc(waiting, func(w *failure) bool { w.patience--; return w.patience == 0 })
		waiting = append(waiting, failures...)
	}
}

func (f *Finder) failures(sitting string, move trace.Move, failed bool) []*failure {
	var found []*failure
	for _, s := range symptoms(move.Output(), failed) {
		fault, command, ok := blame(s, move.Commands)
		if !ok || slices.ContainsFunc(found, func(other *failure) bool { return other.tally.fault == fault }) {
			continue
		}
		t := f.tally(fault)
		if t.failedIn[sitting] == "" {
			t.failedIn[sitting] = move.Session
		}
		if t.failedIn[sitting] == move.Session {
			t.evidence = append(t.evidence, trace.Cite(move.Event, trace.LineWith(move.Text, fault.program())))
		}
		t.since, t.lastSeen = set{}, len(f.sittings)
		found = append(found, &failure{tally: t, command: command, line: move.Commands, error: trace.Cite(move.Answer, s.line), patience: patience})
	}
	return found
}

func (f *Finder) tally(key fault) *tally {
	if t := f.tallies[key]; t != nil {
		return t
	}
	key.head, key.word = strings.Clone(key.head), strings.Clone(key.word)
	t := &tally{fault: key, failedIn: map[string]string{}, cures: map[remedy]*cure{}, workedIn: set{}}
	f.tallies[key] = t
	if key.class != refused { // of which there is no end, and words cannot tell that one has gone
		f.byProgram[key.program()] = append(f.byProgram[key.program()], t)
	}
	return t
}

// noteSuccess records that commands which once failed have worked, as when a program was installed since.
func (f *Finder) noteSuccess(sitting string, move trace.Move) {
	if strings.Contains(move.Text, "2>/dev/null") || strings.Contains(move.Text, "||") {
		return // a failure would not have shown
	}
	for _, c := range move.Commands {
		for _, t := range f.byProgram[c.Args[0]] {
			if t.repeatedBy(c) {
				t.workedIn[sitting], t.since[sitting] = true, true
			}
		}
	}
}

// replacedBy reports whether a filter takes the failed one's place in a pipeline.
func (w *failure) replacedBy(source, filter shell.Command) bool {
	at := slices.IndexFunc(w.line, func(c shell.Command) bool { return slices.Equal(c.Args, w.command.Args) })
	return at > 0 && w.command.Piped && filter.Piped && w.line[at-1].Args[0] == source.Args[0] &&
		!slices.ContainsFunc(w.line, func(c shell.Command) bool { return c.Args[0] == filter.Args[0] }) &&
		!words.Among(filter.Args[0], "head tail")
}

func (w *failure) curedBy(sitting string, move trace.Move) bool {
	for i, c := range move.Commands {
		standsIn := i > 0 && w.replacedBy(move.Commands[i-1], c)
		r, ok := remedyIn(attempt{c, move.Text, standsIn, w.edited}, w.tally.fault, w.command)
		if !ok {
			continue
		}
		known := w.tally.cures[r]
		if known == nil {
			known = &cure{sittings: set{}}
			w.tally.cures[r] = known
		}
		known.sittings[sitting] = true
		if w.tally.failedIn[sitting] == move.Session {
			known.proof = [2]record.Evidence{w.error, trace.Cite(move.Event, trace.LineWith(move.Text, c.Args[0]))}
		}
		return true
	}
	return false
}
