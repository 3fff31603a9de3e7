package queue

import (
	"cmp"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

// sameTitle is the similarity from which two patterns are one, whatever their evidence.
const sameTitle = 0.85

// The strength of a match by title is at most byEvidence.
const byEvidence, byKey = 1, 10

type pairing struct {
	pattern, proposal int
	strength          float64
	// within is true when most of the pattern's evidence is the proposal's, or their titles are the same.
	within bool
	// part marks a further piece of a proposal that the person has decided.
	part bool
}

// match gives each pattern at most one proposal: by key, then by shared evidence, then by title.
func match(patterns []record.Pattern, proposals []record.Proposal) []pairing {
	citing := citations(proposals)
	var candidates []pairing
	for i, pattern := range patterns {
		shared := sharedEvidence(pattern, citing)
		for j, p := range proposals {
			if strength := likeness(pattern, p, shared[j]); strength > 0 && !goesBack(pattern, p, proposals) {
				within := 2*shared[j] > len(pattern.Evidence) || strength <= byEvidence
				candidates = append(candidates, pairing{pattern: i, proposal: j, strength: strength, within: within})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b pairing) int { return cmp.Compare(b.strength, a.strength) })
	var chosen []pairing
	placed, filled := map[int]bool{}, map[int]bool{}
	for _, c := range candidates {
		if !placed[c.pattern] && !filled[c.proposal] {
			placed[c.pattern], filled[c.proposal] = true, true
			chosen = append(chosen, c)
		}
	}
	// Splitting a pattern must not bring back what was rejected or accepted.
	for _, c := range candidates {
		if c.part = true; !placed[c.pattern] && c.within && !Open(proposals[c.proposal]) {
			placed[c.pattern] = true
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// goesBack reports whether the pattern overturns what replaced the proposal. It is then a new one.
func goesBack(pattern record.Pattern, p record.Proposal, all []record.Proposal) bool {
	return p.Successor != "" && !Merged(p) && slices.ContainsFunc(all, func(next record.Proposal) bool {
		return next.ID == p.Successor && len(next.Pattern.Reverses) > 0 && reversedTurns(pattern, next.Pattern) > 0
	})
}

type citation struct {
	proposal int
	quote    string
}

func citations(proposals []record.Proposal) map[record.Ref][]citation {
	citing := map[record.Ref][]citation{}
	for i, p := range proposals {
		for _, e := range p.Pattern.Evidence {
			citing[e.Ref] = append(citing[e.Ref], citation{i, e.Quote})
		}
	}
	return citing
}

// earlierVerdicts names the decided proposals that a pattern has taken in, as when a model merges several.
func earlierVerdicts(pattern record.Pattern, all []record.Proposal, citing map[record.Ref][]citation) string {
	var remarks []string
	shared := sharedEvidence(pattern, citing)
	for i, p := range all {
		if shared[i] > 0 && (p.Status == record.Accepted || p.Status == record.Rejected) &&
			likeness(pattern, p, shared[i]) > byEvidence {
			remarks = append(remarks, "You "+string(p.Status)+" part of this before, as proposal "+p.ID+".")
		}
	}
	return strings.Join(remarks, " ")
}

// sharedEvidence counts, by proposal, the pattern's occurrences that it cites too.
func sharedEvidence(pattern record.Pattern, citing map[record.Ref][]citation) map[int]int {
	shared := map[int]int{}
	for _, e := range pattern.Evidence {
		for _, c := range citing[e.Ref] {
			// One turn can make several points, so the quotes must be about the same one.
			if e.Role != record.RoleHuman || strings.Contains(c.quote, e.Quote) || strings.Contains(e.Quote, c.quote) ||
				words.Similarity(c.quote, e.Quote) >= 0.5 {
				shared[c.proposal]++
			}
		}
	}
	return shared
}

// likeness is 0 for different things. A key outranks any evidence, and evidence any title.
func likeness(pattern record.Pattern, p record.Proposal, shared int) float64 {
	old := p.Pattern
	switch {
	case pattern.Key != "" && pattern.Key == old.Key && sameFinder(pattern.Origin, old.Origin):
		return byKey
	case followsUp(pattern) || followsUp(old):
		return 0
	case pattern.Kind == record.PatternDecision && pattern.Key != "" && old.Key != "" && pattern.Origin == old.Origin &&
		words.Similarity(pattern.Title, old.Title) < sameTitle:
		return 0 // one answer can settle several questions
	}
	smaller := min(len(pattern.Evidence), len(old.Evidence))
	overlaps := shared > 0 && 2*shared >= smaller
	// Titles that come from one template differ in little but their key.
	byTitle := (!Open(p) || p.Status == record.Snoozed || p.Edited || pattern.Origin == record.OriginRemember) &&
		len(pattern.Reverses) == 0 && (pattern.Key == "" || old.Key == "" || pattern.Origin != old.Origin)
	if !overlaps && !byTitle {
		return 0
	}
	alike := max(words.Similarity(pattern.Title, p.Title), words.Similarity(pattern.Title, old.Title))
	switch {
	case pattern.Origin == record.OriginRemember && words.Opposed(pattern.Title, p.Title):
		return 0
	case overlaps && (shared > 1 || alike >= 0.5):
		return byEvidence + float64(shared)/float64(len(pattern.Evidence)+len(old.Evidence)-shared) + alike/2
	case byTitle && alike >= sameTitle && words.Restates(pattern.Title, p.Title):
		return alike
	default:
		return 0
	}
}

// followsUp marks patterns about something already written down, which cite that thing's own evidence.
func followsUp(p record.Pattern) bool {
	return p.Origin == record.OriginAudit || p.Origin == record.OriginEffects
}
