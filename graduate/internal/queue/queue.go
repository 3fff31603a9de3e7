// Package queue recognises patterns again, so that a proposal keeps its id and
// the person's verdict while its evidence grows and its wording changes.
package queue

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"minectl/internal/record"
)

const idDigits = 8

// Intake is what one finder has found in one project.
type Intake struct {
	Project  string
	Origin   record.Origin
	Patterns []record.Pattern
	// Replays holds each pattern's replay, if any has one.
	Replays []*record.Replay
	// Partial keeps the finder's pending proposals that Patterns lacks.
	Partial bool
	Now     time.Time
	// Taken reports whether another project has the id.
	Taken func(id string) bool
}

// Reconcile returns the project's proposals after the intake, and the id that each pattern went to.
func Reconcile(current []record.Proposal, in Intake) (next []record.Proposal, ids []string) {
	next = slices.Clone(current)
	ids = make([]string, len(in.Patterns))
	patterns := slices.Clone(in.Patterns)
	for i := range patterns {
		patterns[i].Project = in.Project
		if patterns[i].Origin == "" {
			patterns[i].Origin = in.Origin
		}
	}
	for _, m := range match(patterns, next) {
		ids[m.pattern] = next[m.proposal].ID
		if m.part {
			next[m.proposal].Pattern.Evidence = Union(next[m.proposal].Pattern.Evidence, patterns[m.pattern].Evidence)
		} else {
			update(&next[m.proposal], patterns[m.pattern], in.replay(m.pattern))
		}
	}
	next = slices.DeleteFunc(next, func(p record.Proposal) bool {
		return !in.Partial && sameFinder(p.Pattern.Origin, in.Origin) && !slices.Contains(ids, p.ID) &&
			!touched(p, current)
	})
	for i, pattern := range patterns {
		if ids[i] == "" {
			ids[i] = in.newID(pattern, next)
			next = append(next, record.Proposal{
				ID: ids[i], Project: in.Project, Status: record.Pending, Title: pattern.Title,
				Pattern: pattern, Replay: in.replay(i), Created: in.Now,
			})
		}
	}
	foldMerged(next)
	return next, ids
}

func (in Intake) replay(i int) *record.Replay {
	if i < len(in.Replays) {
		return in.Replays[i]
	}
	return nil
}

// sameFinder treats the two readers as one, since the miner hands the model's patterns on with its own.
func sameFinder(a, b record.Origin) bool {
	mined := func(o record.Origin) bool { return o == record.OriginMiner || o == record.OriginModel }
	return a == b || mined(a) && mined(b)
}

// Open reports whether the person has yet to decide. That includes a proposal that minectl closed, and may reopen.
func Open(p record.Proposal) bool {
	return p.Status == record.Pending || p.Status == record.Snoozed || p.Status == record.Retired && p.Decided.IsZero()
}

// touched reports whether the person has put anything into the proposal.
func touched(p record.Proposal, all []record.Proposal) bool {
	return !Open(p) || p.Status == record.Snoozed || p.Edited || p.Chosen || p.Text != "" || len(p.Layers) > 0 ||
		slices.ContainsFunc(all, func(other record.Proposal) bool { return Merged(other) && other.Successor == p.ID })
}

// Merged reports whether the person folded the proposal into its successor.
func Merged(p record.Proposal) bool {
	return p.Status == record.Retired && p.Successor != "" && !p.Decided.IsZero() && len(p.Layers) == 0
}

func update(p *record.Proposal, pattern record.Pattern, replay *record.Replay) {
	old := p.Pattern
	switch {
	case pattern.Origin == record.OriginRemember:
		p.Pattern.Evidence = Union(old.Evidence, pattern.Evidence)
		return
	case p.Status == record.Rejected && old.NeedsWording && !pattern.NeedsWording && !p.Edited:
		p.Title = pattern.Title // for when they think again
	case !Open(*p) || old.Origin == record.OriginRemember:
		p.Pattern.Evidence = Union(old.Evidence, pattern.Evidence)
		if Open(*p) && p.Text == "" && pattern.Check != nil {
			p.Pattern.Check, p.Replay = pattern.Check, replay
		}
		return
	case p.Edited:
		pattern.Reason = old.Reason
	default:
		p.Title = pattern.Title
	}
	if p.Artifact == record.ArtifactHook && (p.Text != "" || p.Chosen && pattern.Check == nil) {
		pattern.Check, replay = old.Check, p.Replay
	}
	p.Pattern, p.Replay = pattern, replay
}

// foldMerged gives each proposal the evidence of those that were merged into it.
func foldMerged(all []record.Proposal) {
	for _, p := range all {
		for hops, from := 0, p; Merged(from) && hops < len(all); hops++ {
			i := slices.IndexFunc(all, func(other record.Proposal) bool { return other.ID == from.Successor })
			if i < 0 {
				break
			}
			all[i].Pattern.Evidence = Union(all[i].Pattern.Evidence, p.Pattern.Evidence)
			from = all[i]
		}
	}
}

// Union returns the evidence of both, each event once, oldest first.
func Union(a, b []record.Evidence) []record.Evidence {
	seen := map[record.Ref]bool{}
	all := slices.DeleteFunc(slices.Concat(a, b), func(e record.Evidence) bool {
		again := seen[e.Ref]
		seen[e.Ref] = true
		return again
	})
	slices.SortStableFunc(all, func(x, y record.Evidence) int { return x.Time.Compare(y.Time) })
	return all
}

// newID hashes where the pattern began, so that a rebuilt store gives it the same id.
func (in Intake) newID(p record.Pattern, siblings []record.Proposal) string {
	seed := []string{filepath.Base(in.Project), p.Key, p.Title}
	if p.Key != "" {
		seed = seed[:2]
	} else if len(p.Evidence) > 0 {
		seed = append(seed[:1], string(p.Evidence[0].Ref), p.Evidence[0].Quote)
	}
	for attempt := 0; ; attempt++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q%d", seed, attempt))
		id := hex.EncodeToString(sum[:])[:idDigits]
		if !slices.ContainsFunc(siblings, func(other record.Proposal) bool { return other.ID == id }) &&
			(in.Taken == nil || !in.Taken(id)) {
			return id
		}
	}
}
