package workflow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/text/words"
)

// uses is where one kind of step occurs in a set of runs.
type uses struct {
	name  string
	first map[int]int // its first position, by run
	// acts holds them by session: an argument that stays the same all through one session still varies.
	acts [][]act
	last string // the session of the latest
}

// precedes counts the runs that take both steps, this one first.
func (u *uses) precedes(other *uses) (runs int) {
	for run, at := range u.first {
		if later, both := other.first[run]; both && at < later {
			runs++
		}
	}
	return runs
}

// skeleton returns the steps that the runs share, in order, or nil when they make no procedure.
func (f *Finder) skeleton(runs []*run, asksToShip bool) (steps []record.Step, slots []record.Slot) {
	shared := inOrder(common(runs))
	commands, special := 0, false
	for _, u := range shared {
		step, its := u.step()
		step.Seen, step.Of = len(u.first), len(runs)
		// Shipping that was not asked for, and did not always follow, was another errand.
		if vague(step.Command, its) || ships(u.name) && !asksToShip && step.Seen < step.Of {
			continue
		}
		steps, slots = append(steps, step), append(slots, its...)
		if u.name != editName {
			commands++
			special = special || f.special(u, len(runs))
		}
	}
	if commands < 2 || !special || !regular(shared, runs) {
		return nil, nil
	}
	return steps, slots
}

// special reports whether a step is one that an agent would not take anyway, and that follows
// this request far more often than it follows any other.
func (f *Finder) special(u *uses, runs int) bool {
	const lift, fewOthers, usual = 3, 5, 0.66
	if everyday(u.name) {
		return false
	}
	elsewhere := float64(max(f.followed[u.name]-len(u.first), 0)) / float64(max(f.active-runs, fewOthers))
	return float64(len(u.first))/float64(runs) >= min(max(lift*elsewhere, usual), 1)
}

// everyday reports whether an agent takes this kind of step in any work.
func everyday(name string) bool {
	program, job, _ := strings.Cut(name, " ")
	return words.Among(program, "edit rm mv cp mkdir chmod touch") ||
		program == "git" && words.Among(job, "add commit push fetch")
}

// regular reports whether the steps keep their order, and are much of what is done. Otherwise
// the request opens a piece of work, and they are only what came next.
func regular(steps []*uses, runs []*run) bool {
	const ordered, much = 0.75, 0.4
	pairs, agreeing, filled := 0, 0, 0
	for n, step := range steps {
		for _, later := range steps[n+1:] {
			agree := step.precedes(later)
			agreeing, pairs = agreeing+agree, pairs+agree+later.precedes(step)
		}
	}
	for _, r := range runs {
		kinds, taken := kindsOf(r.acts), 0
		for _, step := range steps {
			if kinds[step.name] {
				taken++
			}
		}
		maps.DeleteFunc(kinds, func(name string, _ bool) bool {
			return strings.HasPrefix(name, editPrefix) || strings.HasSuffix(name, listSuffix)
		})
		if float64(taken) >= much*float64(len(kinds)) {
			filled++
		}
	}
	return float64(agreeing) >= ordered*float64(pairs) && 2*filled > len(runs)
}

// vague reports whether too little of a command was the same each time for anyone to fill in the rest.
func vague(command string, explained []record.Slot) bool {
	unknown := strings.Count(command, valueSlot) + strings.Count(command, "<path>")
	return unknown-len(explained) > 1 || strings.Contains(command, "<endpoint>") ||
		strings.HasSuffix(command, "python <path>")
}

// common returns the kinds of step that most of the runs share, by name.
func common(runs []*run) []*uses {
	byName := map[string]*uses{}
	for i, e := range runs {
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
	usual := func(u *uses) bool { return u != nil && 2*len(u.first) > len(runs) && len(u.first) >= min(3, len(runs)) }
	commits := usual(byName["git commit"])
	maps.DeleteFunc(byName, func(name string, u *uses) bool {
		// A commit makes no sense without what leads to it.
		return len(u.acts) < 2 || !usual(u) && (!commits || name != editName && name != "git add")
	})
	var kept []*uses
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		// A listing is a step only when another step acts on what it lists.
		subject, lists := strings.CutSuffix(name, listSuffix)
		subject = strings.TrimSuffix(subject, " list")
		if strings.HasPrefix(name, editPrefix) { // a file that is always edited says more than "the changes"
			kept = slices.DeleteFunc(kept, func(u *uses) bool { return u.name == editName })
		}
		if !lists || byName[subject+" (delete)"] != nil || byName[subject+" remove"] != nil {
			kept = append(kept, byName[name])
		}
	}
	return kept
}

// inOrder puts first the step that precedes the most others. Comparing pairs, unlike
// averaging positions, is not thrown by runs that did something else first.
func inOrder(steps []*uses) []*uses {
	lead := map[*uses]int{}
	for _, a := range steps {
		for _, b := range steps {
			lead[a] += cmp.Compare(a.precedes(b), b.precedes(a))
		}
	}
	slices.SortStableFunc(steps, func(a, b *uses) int { return lead[b] - lead[a] })
	return steps
}

func (u *uses) step() (record.Step, []record.Slot) {
	if u.name == editName {
		return record.Step{Text: "Make the changes that the request calls for."}, nil
	}
	if file, ok := strings.CutPrefix(u.name, editPrefix); ok {
		return record.Step{Text: "Update `" + file + "`."}, nil
	}
	if skill, ok := strings.CutPrefix(u.name, skillPrefix); ok {
		return record.Step{Text: "Use the `" + skill + "` skill."}, nil
	}
	command, slots := template(u.acts)
	return record.Step{
		Text:    purpose(u.name),
		Command: strings.Join(command, " "),
		Fixed:   !slices.ContainsFunc(command, isSlot),
		Caution: caution(shell.Command{Args: command}),
	}, slots
}

// outcome says how to tell that the steps worked: by the last of them.
func outcome(steps []record.Step) string {
	for _, step := range slices.Backward(steps) {
		switch program, _, _ := strings.Cut(step.Command, " <"); {
		case program == "":
		case strings.HasPrefix(program, "gh pr create"):
			return "The pull request is open, and you have given its link."
		case strings.HasPrefix(program, "git push") || strings.HasPrefix(program, "git pull"):
			return "`git status` shows the branch level with its remote."
		case strings.HasPrefix(program, "git commit"):
			return "`git status` shows nothing left to commit."
		case strings.HasPrefix(program, "git branch"):
			return "`git branch -vv` lists no branch that is merged or gone."
		case strings.HasPrefix(program, "gh api"):
			return "Every step has ended without an error."
		default:
			return "`" + step.Command + "` ends without an error."
		}
	}
	return ""
}

// purpose explains the steps whose command does not say what to look for, or what to put in its slot.
func purpose(name string) string {
	if _, field, ok := strings.Cut(name, graphQL); ok {
		return "Call `" + field + "` in the GraphQL API."
	}
	return map[string]string{
		"git branch" + listSuffix:        "List the branches, to see which are merged or gone from the remote.",
		"git branch (delete)":            "Delete each local branch that is merged, or whose remote branch is gone.",
		"gh api comments":                "Read the comments.",
		"gh run view":                    "Read the log of the run.",
		"git worktree list" + listSuffix: "List the worktrees, to see which are finished.",
	}[name]
}
