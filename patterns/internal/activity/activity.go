// Package activity finds the patterns that show in what the agent did and was
// asked about, as against what the person keeps saying. It runs the finders of
// pitfalls, workflows, orientation, decisions and explanations over one pass.
package activity

import (
	"cmp"
	"slices"

	"minectl/internal/config"
	"minectl/internal/record"
	"minectl/patterns/internal/decision"
	"minectl/patterns/internal/explanation"
	"minectl/patterns/internal/orientation"
	"minectl/patterns/internal/pitfall"
	"minectl/patterns/internal/trace"
	"minectl/patterns/internal/workflow"
)

// Finder reads one project's transcripts, and keeps only a digest of each.
type Finder struct {
	thresholds   config.Mining
	pitfalls     pitfall.Finder
	workflows    workflow.Finder
	orientation  orientation.Finder
	decisions    decision.Finder
	explanations explanation.Finder
}

// NewFinder returns a finder that reports what reaches the thresholds.
func NewFinder(thresholds config.Mining) *Finder {
	return &Finder{thresholds: thresholds}
}

// Add reads one transcript. They come oldest first. A scripted run raises no count.
func (f *Finder) Add(transcript record.Transcript) {
	if transcript.Session.Scripted {
		return
	}
	t := trace.Of(transcript)
	f.pitfalls.Add(t)
	if transcript.Session.Parent != "" {
		return // no person speaks to a subagent
	}
	questions := t.Questions()
	f.workflows.Add(t)
	f.orientation.Add(questions)
	f.decisions.Add(t, questions)
	f.explanations.Add(t)
}

// Steps returns what the agent usually did after these requests, or nil when they have too little in common.
func (f *Finder) Steps(requests []record.Evidence) []record.Step {
	return f.workflows.Steps(requests)
}

// Patterns returns what was found, best first, without what the spoken
// patterns already cover. The caller sets each one's project and origin.
func (f *Finder) Patterns(spoken []record.Pattern) []record.Pattern {
	cited := map[record.Ref]bool{}
	for _, p := range spoken {
		for _, e := range p.Evidence {
			cited[e.Ref] = true
		}
	}
	found := slices.Concat(
		f.pitfalls.Patterns(f.thresholds.PitfallSessions),
		f.workflows.Routines(f.thresholds.SkillSessions, cited),
		f.orientation.Patterns(f.thresholds.InstructionSessions),
		f.decisions.Patterns(f.thresholds.DecisionSessions),
		f.explanations.Patterns(f.thresholds.InstructionSessions),
	)
	found = slices.DeleteFunc(found, func(p record.Pattern) bool { return covered(p, cited) })
	slices.SortStableFunc(found, func(a, b record.Pattern) int { return cmp.Compare(b.Score, a.Score) })
	return found
}

// covered reports whether most of the turns behind a pattern are evidence for another already.
func covered(p record.Pattern, cited map[record.Ref]bool) bool {
	turns, taken := 0, 0
	for _, e := range p.Evidence {
		if e.Role == record.RoleHuman {
			turns++
			if cited[e.Ref] {
				taken++
			}
		}
	}
	return 2*taken > turns
}
