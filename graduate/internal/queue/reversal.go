package queue

import (
	"slices"
	"time"

	"minectl/graduate/internal/draft"
	"minectl/graduate/internal/written"
	"minectl/internal/record"
	"minectl/internal/text/words"
)

// reversal retires the accepted artifact that a proposal overturns.
func reversal(p record.Proposal, all []record.Proposal) *record.Upkeep {
	for _, old := range all {
		if old.Status == record.Accepted && overturns(p, old) {
			return &record.Upkeep{Retires: old.ID}
		}
	}
	return nil
}

// withdraws reports whether the person's own later word overturns an open proposal.
func withdraws(later, p record.Proposal) bool {
	stands := later.Status == record.Accepted || later.Status != record.Rejected && !draft.ByAgent(later)
	return stands && !followsUp(p.Pattern) && lastSaid(later).After(lastSaid(p)) && overturns(later, p)
}

// overturns reports whether p takes the place of old. A decision record is superseded instead.
func overturns(p, old record.Proposal) bool {
	// What was remembered may have no turn to reverse.
	reverses := len(p.Pattern.Reverses) > 0 || p.Pattern.Origin == record.OriginRemember ||
		old.Pattern.Origin == record.OriginRemember && !followsUp(p.Pattern) && lastSaid(p).After(lastSaid(old))
	if !reverses || old.Artifact == record.ArtifactADR || old.Pattern.Kind == record.PatternUpkeep {
		return false
	}
	reversed := reversedTurns(p.Pattern, old.Pattern)
	if reversed == 0 {
		return words.Contradicts(p.Title, old.Title) && !written.Narrows(p.Title, old.Title) // an exception leaves the rule
	}
	// A turn can make several points, so the titles must be alike. A model's verdict needs fewer shared words, or none.
	found, alike := p.Pattern.Existing, words.Similarity(p.Title, old.Title)
	judged := found != nil && found.Relation == record.Contradicts && found.Marker == old.ID ||
		p.Pattern.Origin == record.OriginModel && reversed == len(old.Pattern.Evidence) && alike > 0 && Open(old)
	return judged || alike >= 0.4 || words.Opposed(p.Title, old.Title)
}

func reversedTurns(later, earlier record.Pattern) (n int) {
	for _, e := range earlier.Evidence {
		if slices.Contains(later.Reverses, e.Ref) {
			n++
		}
	}
	return n
}

func lastSaid(p record.Proposal) (last time.Time) {
	if p.Pattern.Origin == record.OriginRemember {
		last = p.Created
	}
	if n := len(p.Pattern.Evidence); n > 0 && p.Pattern.Evidence[n-1].Time.After(last) {
		return p.Pattern.Evidence[n-1].Time
	}
	return last
}
