package pitfall

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/patterns/internal/trace"
)

// Patterns returns the pitfalls met in at least that many sessions whose fix is known, best first.
func (f *Finder) Patterns(minSessions int) []record.Pattern {
	var found []record.Pattern
	for _, t := range f.tallies {
		if len(t.failedIn) < minSessions || t.outgrown() {
			continue
		}
		r, agreed, ok := t.agreedRemedy(minSessions)
		if !ok {
			continue
		}
		trigger, symptom, cause, fix := t.advice(r)
		p := record.Pattern{
			Key:  strings.TrimSpace(fmt.Sprintf("pitfall:%s:%s %s", t.class, t.head, t.word)),
			Kind: record.PatternPitfall, Title: fix + ": " + cause + ".", Evidence: t.cite(),
			Score:   score(len(t.failedIn), agreed, len(f.sittings)-t.lastSeen),
			Pitfall: &record.Pitfall{Trigger: trigger, Symptom: symptom, Cause: plain.Capital(cause) + ".", Fix: fix + "."},
		}
		if t.class == noProgram || t.class == bareGlob { // the fault of one machine or shell
			p.Scope = record.ScopePersonal
		}
		found = append(found, p)
	}
	slices.SortFunc(found, func(a, b record.Pattern) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Key, b.Key))
	})
	return found
}

// outgrown reports whether the command works nowadays, or mostly does.
func (t *tally) outgrown() bool {
	const convincing = 2
	return len(t.since) >= convincing || len(t.workedIn) > len(t.failedIn)
}

// agreedRemedy returns what worked in most sessions, and in how many something did. One lucky retry is not a fix.
func (t *tally) agreedRemedy(minSessions int) (best remedy, cured int, ok bool) {
	needed := min(2, minSessions)
	if t.class == refused {
		needed = minSessions // the error alone does not say that the flag was at fault
	}
	anyCure := set{}
	for _, c := range t.cures {
		maps.Copy(anyCure, c.sittings)
	}
	ranked := t.ranked()
	switch {
	case len(ranked) > 0 && len(t.cures[ranked[0]].sittings) >= needed:
		return ranked[0], len(anyCure), true
	case t.class == noFlag && len(anyCure) >= needed:
		return remedy{drop: t.word}, len(anyCure), true // they agree only on leaving it out
	default:
		return remedy{}, 0, false
	}
}

func (t *tally) ranked() []remedy {
	return slices.SortedFunc(maps.Keys(t.cures), func(a, b remedy) int {
		return cmp.Or(len(t.cures[b].sittings)-len(t.cures[a].sittings), cmp.Compare(a.drop, b.drop),
			cmp.Compare(a.add, b.add))
	})
}

// cite gives every failure, with one example of the error and the fix.
func (t *tally) cite() []record.Evidence {
	evidence := slices.Clone(t.evidence)
	if proof := t.cures[t.ranked()[0]].proof; proof[0].Ref != "" {
		evidence = append(evidence, proof[:]...)
	}
	return trace.InOrder(evidence)
}

// score grows with the sessions that failed and the share that found the fix, and fades as the project moves on.
func score(failed, cured, sessionsSince int) float64 {
	const (
		floor, span = 0.3, 0.65
		halfway     = 4.0   // sessions
		fading      = 150.0 // sessions without the failure, which halve the score
	)
	often := float64(failed) / (float64(failed) + halfway)
	sure := (2 + float64(cured)/float64(failed)) / 3
	return (floor + span*often*sure) / (1 + float64(sessionsSince)/fading)
}

// advice words the pitfall from its commands alone, so that no tool output becomes an instruction.
func (f fault) advice(r remedy) (trigger, symptom, cause, fix string) {
	head := code(f.head)
	switch f.class {
	case noProgram:
		return f.head, head + " cannot be started.", "plain " + head + " does not run here", instead(r)
	case noModule:
		return f.head, head + " cannot import a module.", "plain " + head + " lacks the project's packages", instead(r)
	case noSubcommand:
		return f.head, head + " is an unknown command.", code(f.program()) + " has no such command", instead(r)
	case noFlag:
		return f.head + " " + f.word, head + " rejects " + code(f.word) + ".",
			"the " + code(f.program()) + " here has no such option", changeFlag(f.head, r)
	case noField:
		return "", head + " rejects " + code(f.word) + ".", "it has no such field", "Do not ask " + head + " for " + code(f.word)
	case extraOperand:
		return "", head + " reports an unexpected argument.", "it rejects a second",
			"Give " + head + " one name or filter at a time"
	case bareGlob:
		return "", "The shell finds no matches, and " + head + " never runs.", "the shell takes them for file patterns",
			"Quote the arguments of " + head + " that contain `?` or `*`"
	case noRepository:
		return "", head + " cannot resolve the repository.", "guessing its owner fails",
			"Get the repository's name from `gh repo view --json nameWithOwner`"
	default: // refused
		if r.drop == "" {
			return "", head + " stops with an error.", "it fails here otherwise", changeFlag(f.head, r)
		}
		return f.head + " " + r.drop, head + " stops with an error.", "it fails here with that option", changeFlag(f.head, r)
	}
}

func instead(r remedy) string {
	if r.add == "" {
		return "Run commands without " + code(r.drop) + " in front"
	}
	return "Run " + code(r.add) + " instead of " + code(r.drop)
}

func changeFlag(head string, r remedy) string {
	switch {
	case r.swap:
		return "Use " + code(r.add) + " instead of " + code(head+" "+r.drop)
	case r.add == "":
		return "Run " + code(head) + " without " + code(r.drop)
	case r.drop == "":
		return "Run " + code(head) + " with " + code(r.add)
	default:
		return "Use " + code(head+" "+r.add) + " instead of " + code(head+" "+r.drop)
	}
}

func code(s string) string { return "`" + s + "`" }
