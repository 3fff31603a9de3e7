package graduate

import (
	"minectl/graduate/internal/effects"
	"minectl/internal/record"
)

// Inventory lists what is written down for the checkout's agents, with the day
// that it was: the accepted proposals, and what the repository has besides.
func (s *Site) Inventory(accepted []record.Proposal) []record.Written {
	return effects.Inventory(s.site, accepted)
}

// Meter measures, one transcript at a time, what became of the things that were written down.
type Meter = effects.Meter

// NewMeter prepares to measure. asked reports whether a check put its question
// to the person in a session, so that a call which then ran was waved through.
func NewMeter(written []record.Written, asked func(check, session string) bool) *Meter {
	return effects.NewMeter(written, asked)
}

// FollowUps returns the proposals that the effects call for: a hook or a
// rewording for what is still broken, a softer hook, or a retirement.
func FollowUps(measured []record.Effect) []record.Pattern { return effects.FollowUps(measured) }

// FollowedUp returns the key of the thing that a follow-up concerns, or "" for any other pattern.
func FollowedUp(p record.Pattern) string { return effects.FollowedUp(p) }
