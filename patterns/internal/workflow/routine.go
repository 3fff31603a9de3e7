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

func (r *routines) add(t trace.Trace) {
	if *r == nil {
		*r = routines{}
	}
	var (
		recent  []act
		request trace.Move
		guided  bool // a skill or a slash command already holds the procedure
	)
	for _, move := range t.Moves {
		if opensEpisode(move) {
			recent, request, guided = nil, move, move.Kind != record.KindPrompt
		}
		guided = guided || move.Does(record.ActionSkill)
		if guided || request.Event == nil || move.Outcome() != record.OutcomeOK {
			continue
		}
		for _, a := range actsOf(move) {
			if slices.ContainsFunc(recent, func(b act) bool { return b.name == a.name }) {
				continue
			}
			if a.name.Value() == editName {
				recent = nil
				continue
			}
			if recent = append(recent, a); len(recent) == routineLength {
				r.count(t.Sitting, [routineLength]act(recent), request, move)
				recent = recent[1:]
			}
		}
	}
}

func (r *routines) count(sitting string, acts [routineLength]act, request, last trace.Move) {
	var key sequence
	distinctive := 0
	for i, a := range acts {
		key[i] = a.name
		if name := a.name.Value(); !commonplace(name) {
			distinctive++
			if strings.Contains(request.Text, name) {
				return
			}
		}
	}
	runs := (*r)[key]
	if distinctive < 2 || slices.ContainsFunc(runs, func(other run) bool { return other.sitting == sitting }) {
		return
	}
	quote := trace.LineWith(last.Text, acts[routineLength-1].words()[0])
	(*r)[key] = append(runs, run{sitting, request.Ref, acts, trace.Cite(last.Event, quote)})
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
	var episodes [][]act
	for _, r := range runs {
		episodes = append(episodes, r.acts[:])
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
