// Package workflow finds what a skill needs: the steps that the agent takes each time it is asked for the
// same thing, and what the person corrects along the way. Start at [Finder.Describe].
package workflow

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// Finder keeps what was done after each request. The zero value is ready.
type Finder struct {
	runs     map[record.Ref]*run // by the turn that asked
	bySkill  map[string][]*run   // the runs of each skill and slash command
	requests []request
	active   int            // the episodes in which anything was done
	followed map[string]int // in how many of them each kind of step was taken
}

// run is what followed one request, until the person moved on.
type run struct {
	session     string
	acts        []act
	corrections []correction
}

// maxActs bounds a run: what comes later in a long one has little to do with the request.
const maxActs = 80

// Add reads one session.
func (f *Finder) Add(t trace.Trace) {
	if f.runs == nil {
		f.runs, f.bySkill, f.followed = map[record.Ref]*run{}, map[string][]*run{}, map[string]int{}
	}
	start := 0
	for i := 1; i <= len(t.Moves); i++ {
		if i == len(t.Moves) || movesOn(t.Moves[i], t.Moves[i-1]) {
			f.addEpisode(t.Sitting, t.Moves[start:i])
			start = i
		}
	}
}

// addEpisode reads the moves from one request to the next. Each turn among them starts a run.
func (f *Finder) addEpisode(session string, moves []trace.Move) {
	type opening struct {
		run               *run
		acts, corrections int
	}
	var (
		whole    run
		openings []opening
		skills   []string
	)
	open := func() *run {
		openings = append(openings, opening{&run{session: session}, len(whole.acts), len(whole.corrections)})
		return openings[len(openings)-1].run
	}
	for i, move := range moves {
		if i == 0 {
			f.addRequest(move)
		} else {
			whole.corrections = append(whole.corrections, correctionsIn(move)...)
		}
		if move.Kind.IsTurn() {
			f.runs[move.Ref] = open()
		}
		if name := skillOf(move); name != "" && !slices.Contains(skills, name) {
			skills, f.bySkill[name] = append(skills, name), append(f.bySkill[name], open())
		}
		if len(openings) == 0 || len(whole.acts) >= openings[len(openings)-1].acts+maxActs {
			continue
		}
		for _, a := range actsOf(move) {
			if len(whole.acts) == 0 || whole.acts[len(whole.acts)-1] != a {
				whole.acts = append(whole.acts, a)
			}
		}
	}
	for _, o := range openings {
		o.run.acts = firstTask(whole.acts[o.acts:min(len(whole.acts), o.acts+maxActs)])
		o.run.corrections = whole.corrections[o.corrections:min(len(whole.corrections), o.corrections+maxCorrections)]
	}
	for name := range kindsOf(whole.acts[:min(len(whole.acts), maxActs)]) {
		f.followed[name]++
	}
	f.active += min(len(whole.acts), 1)
}

// firstTask cuts off what an agent went on to by itself: a new branch, once work was pushed or merged.
func firstTask(acts []act) []act {
	delivered := false
	for i, a := range acts {
		name := a.name.Value()
		if delivered && strings.HasSuffix(name, newSuffix) {
			return acts[:i]
		}
		delivered = delivered || name == "git push" || ships(name)
	}
	return acts
}

// skillOf returns the name of the skill or slash command that a move starts, or "".
func skillOf(move trace.Move) string {
	if move.Kind != record.KindSlash && move.Kind != record.KindCommand && !move.Does(record.ActionSkill) {
		return ""
	}
	name, _, _ := strings.Cut(move.Text, " ")
	name, slashed := strings.CutPrefix(name, "/")
	if !trace.Plain(name) || !slashed && move.Call == nil {
		return ""
	}
	return strings.Clone(name)
}

// movesOn reports whether the person turns to something else. Words typed while the agent works, a bare
// go-ahead and a correction stay with the request.
func movesOn(move, before trace.Move) bool {
	switch move.Kind {
	case record.KindSlash, record.KindCommand:
		return true
	case record.KindPrompt:
		goesOn := len(move.Said) > 0 && !slices.ContainsFunc(move.Said, func(s words.Sentence) bool {
			return slices.ContainsFunc(s.Words, func(w words.Word) bool {
				return !w.Is("y yes yep yeah ok okay sure please go ahead on do it continue proceed")
			})
		})
		return !goesOn && before.Kind != record.KindInterrupt && !corrects(move)
	default:
		return false
	}
}

// Describe gives a workflow the steps that recur after its requests, their slots, the corrections and the
// outcome. It reports false, and changes nothing, when the runs have no course in common.
func (f *Finder) Describe(p *record.Pattern) bool {
	var runs []*run
	asksToShip := 0
	for _, request := range trace.InOrder(p.Evidence) {
		if r := f.runs[request.Ref]; r != nil && len(r.acts) > 0 {
			runs = append(runs, r)
			if len(trace.Shared(words.Stems(request.Quote), words.Stems("merge land deploy publish release ship"))) > 0 {
				asksToShip++
			}
		}
	}
	steps, slots := f.skeleton(runs, 2*asksToShip > len(runs))
	if steps == nil || 2*len(runs) <= p.Sessions() {
		return false
	}
	if p.Skill = (&record.Skill{}); len(p.Steps) == 0 { // the steps that the person spelled out stand
		p.Steps, p.Skill.Slots, p.Skill.Done = steps, slots, outcome(steps)
	}
	for _, group := range grouped(runs) {
		if best := clearest(group); recurs(group, runs, 2) || best.concerns(steps) {
			p.Skill.Corrections = append(p.Skill.Corrections, best.Point(best.text))
		}
	}
	return true
}
