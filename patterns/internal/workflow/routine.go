package workflow

import (
	"cmp"
	"slices"
	"strings"
	"unique"

	"minectl/internal/record"
	"minectl/patterns/internal/trace"
)

// routineLength is the number of consecutive steps that make a routine recognisable.
const routineLength = 3

type sequence [routineLength]unique.Handle[string]

// routines counts the short sequences of commands that nobody asked for.
type routines map[sequence][]run

// run is the first time in a sitting that a sequence was gone through.
type run struct {
	sitting  string
	request  record.Ref // the turn that it followed
	acts     [routineLength]act
	evidence record.Evidence
}

// watcher follows one session, and counts each sequence as it is completed.
type watcher struct {
	routines routines
	sitting  string
	request  *record.Event
	guided   bool // a skill or a slash command already holds the procedure
	recent   []act
}

func (w *watcher) see(move trace.Move, acts []act) {
	if opensEpisode(move) {
		w.recent, w.request, w.guided = nil, move.Event, move.Kind != record.KindPrompt
	}
	w.guided = w.guided || move.Does(record.ActionSkill) || move.Call != nil && strings.Contains(move.Text, "SKILL.md")
	if w.guided || w.request == nil || move.Outcome() != record.OutcomeOK {
		return
	}
	for _, a := range acts {
		switch {
		case a.name.Value() == editName:
			w.recent = nil
		case !slices.ContainsFunc(w.recent, func(b act) bool { return b.name == a.name }):
			if w.recent = append(w.recent, a); len(w.recent) == routineLength {
				w.count([routineLength]act(w.recent), move)
				w.recent = w.recent[1:]
			}
		}
	}
}

func (w *watcher) count(acts [routineLength]act, last trace.Move) {
	var key sequence
	distinctive := 0
	for i, a := range acts {
		key[i] = a.name
		if name := a.name.Value(); !commonplace(name) {
			distinctive++
			if strings.Contains(w.request.Text, name) {
				return
			}
		}
	}
	runs := w.routines[key]
	if distinctive < 2 || slices.ContainsFunc(runs, func(other run) bool { return other.sitting == w.sitting }) {
		return
	}
	quote := trace.LineWith(last.Text, acts[routineLength-1].words()[0])
	w.routines[key] = append(runs, run{w.sitting, w.request.Ref, acts, trace.Cite(last.Event, quote)})
}

// commonplace reports whether every agent takes this step in every project, and needs no skill for it.
func commonplace(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" :/_-", r) })
	if len(words) == 0 || trace.Among(words[0], "git gh rm mv cp mkdir touch chmod kill pkill curl") {
		return true
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return trace.Among(word, "test tests pytest vitest jest lint eslint ruff clippy vet fmt gofmt format prettier shfmt shellcheck "+
			"check typecheck tsc mypy build install commit prek biome")
	})
}

// Routines returns the distinctive sequences of commands that the agent went through in at least
// that many sessions, best first. It leaves out those that mostly followed one of the known requests.
func (f *Finder) Routines(minSessions int, known map[record.Ref]bool) []record.Pattern {
	var keys []sequence
	for key, runs := range f.routines {
		asked := 0
		for _, r := range runs {
			if known[r.request] {
				asked++
			}
		}
		if len(runs) >= minSessions && 2*asked < len(runs) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b sequence) int {
		return cmp.Or(len(f.routines[b])-len(f.routines[a]), cmp.Compare(a.String(), b.String()))
	})
	var found []record.Pattern
	taken := map[unique.Handle[string]]bool{}
	for _, key := range keys {
		// Overlapping sequences are one routine, seen through a shifted window.
		if !slices.ContainsFunc(key[:], func(name unique.Handle[string]) bool { return taken[name] && !commonplace(name.Value()) }) {
			found = append(found, routine(key, f.routines[key]))
		}
		for _, name := range key {
			taken[name] = true
		}
	}
	return found
}

func (s sequence) String() string {
	names := make([]string, len(s))
	for i, name := range s {
		names[i] = name.Value()
	}
	return strings.Join(names, ", ")
}

func routine(key sequence, runs []run) record.Pattern {
	const floor, span, halfway = 0.2, 0.35, 5.0
	p := record.Pattern{
		Key: "routine:" + key.String(), Kind: record.PatternWorkflow,
		Score: floor + span*float64(len(runs))/(float64(len(runs))+halfway),
	}
	var episodes []episode
	for _, r := range runs {
		episodes = append(episodes, episode{r.sitting, r.acts[:]})
		p.Evidence = append(p.Evidence, r.evidence)
	}
	p.Evidence, p.Steps = trace.InOrder(p.Evidence), skeleton(episodes)
	var names []string
	for _, name := range key {
		command, _, _ := strings.Cut(name.Value(), " (")
		names = append(names, "`"+command+"`")
	}
	p.Title = "Run " + strings.Join(names, ", then ") + "."
	return p
}
