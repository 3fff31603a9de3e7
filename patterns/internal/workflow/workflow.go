// Package workflow finds the steps that the agent takes each time it is asked
// for the same thing, and the routines that it goes through unasked.
package workflow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/patterns/internal/trace"
)

// Finder keeps what was done after each request. The zero value is ready.
type Finder struct {
	episodes map[record.Ref][]act // by the turn that asked
	routines routines
}

// maxActs bounds an episode: what comes later in a long run has little to do with the request.
const maxActs = 80

// Add reads one session.
func (f *Finder) Add(t trace.Trace) {
	if f.episodes == nil {
		f.episodes, f.routines = map[record.Ref][]act{}, routines{}
	}
	var acts []act
	starts := map[record.Ref]int{}
	finish := func() {
		kept := slices.Clone(acts)
		for ref, start := range starts {
			f.episodes[ref] = kept[start:min(len(kept), start+maxActs)]
		}
		acts = acts[:0]
		clear(starts)
	}
	watch := watcher{routines: f.routines, sitting: t.Sitting}
	for _, move := range t.Moves {
		done := actsOf(move)
		watch.see(move, done)
		if opensEpisode(move) {
			finish()
		}
		if move.Kind.IsTurn() {
			starts[move.Ref] = len(acts)
		}
		for _, a := range done {
			if len(starts) > 0 && (len(acts) == 0 || acts[len(acts)-1] != a) {
				acts = append(acts, a)
			}
		}
	}
	finish()
}

// opensEpisode reports whether the person has moved on. Words typed while the agent works, and a bare go-ahead, have not.
func opensEpisode(move trace.Move) bool {
	switch move.Kind {
	case record.KindSlash, record.KindCommand:
		return true
	case record.KindPrompt:
		for word := range strings.FieldsSeq(move.Text) {
			word = strings.ToLower(strings.Trim(word, ".,!"))
			if !trace.Among(word, "y yes yep yeah ok okay sure please go ahead on do it continue proceed") {
				return true
			}
		}
		return false
	default:
		return false
	}
}

// Steps returns what the agent usually did after these requests, in order, or
// nil when they have fewer than two commands in common.
func (f *Finder) Steps(requests []record.Evidence) []record.Step {
	var episodes []episode
	for _, request := range trace.InOrder(requests) {
		if acts := f.episodes[request.Ref]; len(acts) > 0 {
			episodes = append(episodes, episode{request.Session, acts})
		}
	}
	return skeleton(episodes)
}

// episode is what followed one request.
type episode struct {
	session string
	acts    []act
}

// uses is where one kind of step occurs in a set of episodes.
type uses struct {
	name  string
	first map[int]int // its first position, by episode
	// acts holds them by session: an argument that stays the same all through one session still varies.
	acts [][]act
	last string // the session of the latest
}

func skeleton(episodes []episode) []record.Step {
	var steps []record.Step
	commands := 0
	for _, u := range inOrder(common(episodes)) {
		step := u.step()
		step.Seen, step.Of = len(u.first), len(episodes)
		steps = append(steps, step)
		if u.name != editName {
			commands++
		}
	}
	if commands < 2 {
		return nil
	}
	return steps
}

// common returns the kinds of step that enough of the episodes share, by name.
func common(episodes []episode) []*uses {
	const minShare, fewEpisodes = 0.4, 5
	needed := minShare * float64(len(episodes))
	if len(episodes) <= fewEpisodes {
		needed = float64(len(episodes)/2 + 1) // two of four is chance
	}
	byName := map[string]*uses{}
	for i, e := range episodes {
		for at, a := range e.acts {
			u := byName[a.name.Value()]
			if u == nil {
				u = &uses{name: a.name.Value(), first: map[int]int{}}
				byName[u.name] = u
			}
			if _, seen := u.first[i]; !seen {
				u.first[i] = at
			}
			if len(u.acts) == 0 || u.last != e.session {
				u.acts, u.last = append(u.acts, nil), e.session
			}
			u.acts[len(u.acts)-1] = append(u.acts[len(u.acts)-1], a)
		}
	}
	maps.DeleteFunc(byName, func(_ string, u *uses) bool {
		return len(u.acts) < 2 || float64(len(u.first)) < needed
	})
	var kept []*uses
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		// A listing is a step only when another step acts on what it lists.
		subject, lists := strings.CutSuffix(name, listSuffix)
		subject = strings.TrimSuffix(subject, " list")
		if !lists || byName[subject+" (delete)"] != nil || byName[subject+" remove"] != nil {
			kept = append(kept, byName[name])
		}
	}
	return kept
}

// inOrder puts first the step that precedes the most others. Comparing pairs, unlike
// averaging positions, is not thrown by episodes that did something else first.
func inOrder(steps []*uses) []*uses {
	lead := map[*uses]int{}
	for _, a := range steps {
		for _, b := range steps {
			votes := 0
			for episode, at := range a.first {
				if other, both := b.first[episode]; both {
					votes += cmp.Compare(other, at)
				}
			}
			lead[a] += cmp.Compare(votes, 0)
		}
	}
	slices.SortStableFunc(steps, func(a, b *uses) int { return lead[b] - lead[a] })
	return steps
}

func (u *uses) step() record.Step {
	if u.name == editName {
		return record.Step{Text: "Make the changes that are needed."}
	}
	if skill, ok := strings.CutPrefix(u.name, skillPrefix); ok {
		return record.Step{Text: "Use the `" + skill + "` skill."}
	}
	words := template(u.acts)
	return record.Step{
		Text:    purpose(u.name),
		Command: strings.Join(words, " "),
		Fixed:   !slices.ContainsFunc(words, isSlot),
		Caution: caution(words),
	}
}

// purpose explains the steps whose command does not say what to look for, or what to put in its slot.
func purpose(name string) string {
	if _, field, ok := strings.Cut(name, graphQL); ok {
		return "Call `" + field + "` in the GraphQL API."
	}
	switch name {
	case "git branch" + listSuffix:
		return "List the branches, to see which are merged or gone from the remote."
	case "git branch (delete)":
		return "Delete each local branch that is merged, or whose remote branch is gone."
	case "git worktree list" + listSuffix:
		return "List the worktrees, to see which are finished."
	default:
		return ""
	}
}
