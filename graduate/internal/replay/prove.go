package replay

import (
	"cmp"
	"slices"
	"strings"

	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

// source is where a candidate comes from, from the least sure to the surest.
type source int

const (
	fromCalls  source = iota // the calls around the person's turns, with a word or two of theirs
	fromQuote                // one of the pattern's quotes says it
	fromTitle                // the pattern's title says it
	fromFinder               // it came with the pattern
)

// candidate is a check that may say what a pattern says. Until it is completed,
// a derived one's Reason is only the advice that the title may lack.
type candidate struct {
	record.Check
	source source
	// aside is true when it may be another rule, which a few quotes mention, or a misreading of a gloss.
	aside bool
	// fallback is true when it stands in for another candidate, should history not support that one.
	fallback bool
}

func (c candidate) trial(p record.Pattern) Trial {
	return Trial{Check: c.Check, Objections: spoken(p), Judged: c.source >= fromTitle ||
		c.source == fromQuote && check.IsMoment(c.Check)}
}

// Prove returns, for each pattern, its check and that check's replay, or nils.
func Prove(patterns []record.Pattern, history History) ([]*record.Check, []*record.Replay, error) {
	survey, err := takeSurvey(patterns, history)
	if err != nil {
		return nil, nil, err
	}
	var trials []Trial
	candidates := make([][]candidate, len(patterns))
	for i, p := range patterns {
		candidates[i] = candidatesFor(p, survey)
		for _, c := range candidates[i] {
			trials = append(trials, c.trial(p))
		}
	}
	results, err := Run(trials, history)
	if err != nil {
		return nil, nil, err
	}
	checks, replays := make([]*record.Check, len(patterns)), make([]*record.Replay, len(patterns))
	for i, rivals := range candidates {
		own := results[:len(rivals)]
		results = results[len(rivals):]
		if best := choose(patterns[i], rivals, own); best >= 0 {
			c, r := &rivals[best], &own[best]
			if c.source == fromCalls && r.Rung == record.RungDeny {
				r.Rung, r.Why = record.RungAsk, "You objected to these calls, in words that may hold a condition."
			}
			c.Action = actionFor(patterns[i], *c, *r)
			if isGuess(patterns[i], *c) {
				c.Version = c.LeastVersion()
			}
			checks[i], replays[i] = &c.Check, r
		}
	}
	ration(checks, replays)
	return checks, replays, nil
}

// MatchEvidence reports, for each pattern, whether its own check is about a call in a session that it cites.
func MatchEvidence(patterns []record.Pattern, history History) ([]bool, error) {
	var trials []Trial
	var owners []int
	for i, p := range patterns {
		if p.Check == nil {
			continue
		}
		for _, c := range candidatesFor(p, nil) {
			trials, owners = append(trials, c.trial(p)), append(owners, i)
		}
	}
	results, err := Run(trials, history)
	matches := make([]bool, len(patterns))
	for i, result := range results {
		matches[owners[i]] = matches[owners[i]] || result.Matched > 0
	}
	return matches, err
}

func spoken(p record.Pattern) (refs []record.Ref) {
	for _, e := range p.Evidence {
		if e.Role == record.RoleHuman {
			refs = append(refs, e.Ref)
		}
	}
	return refs
}

func derivable(p record.Pattern) bool {
	if p.Check != nil || p.Form != "" || (p.Kind != record.PatternRule && p.Kind != record.PatternFact) {
		return false
	}
	// Most written rules are about judgement. Telling so from their words spares a pass over the history.
	return len(spoken(p)) >= enoughSessions || constrains(p.Title)
}

func constrains(text string) bool {
	return containsAny(text, "`", " -", " out of ") || slices.ContainsFunc(words.Phrases(text), func(c words.Phrase) bool {
		return c.Mood == words.Forbids || c.Mood == words.Misses || says(c.Words, "before after draft formatter") ||
			slices.ContainsFunc(c.Words, isTool)
	})
}

func candidatesFor(p record.Pattern, s *survey) []candidate {
	var found []candidate
	if p.Check != nil {
		found = []candidate{{Check: *p.Check, source: fromFinder}}
		if p.Origin == record.OriginModel && p.Check.EndOfTurn {
			found = append(found, atHandOver(*p.Check)...)
		}
	} else if derivable(p) {
		found = derive(p, s)
	}
	for i := range found {
		c := &found[i]
		c.Action, c.Name = cmp.Or(c.Action, record.CheckDeny), cmp.Or(c.Name, check.Name(p.Title))
		c.Version = max(c.Version, c.LeastVersion())
		if c.source != fromFinder || c.Reason == "" {
			c.Reason = reasonFor(p, c.Reason)
		}
		if isGuess(p, *c) && check.Validate(c.Check) == nil {
			c.Check = check.WithSpellings(c.Check)
		}
	}
	return slices.DeleteFunc(found, func(c candidate) bool { return check.Validate(c.Check) != nil })
}

// atHandOver moves a check from the end of every turn, which is often too often, to the rarer calls that hand work on.
func atHandOver(c record.Check) (found []candidate) {
	c.EndOfTurn = false
	if len(c.RunFirst) == 0 {
		c.Paths = nil // beside a command, they would be its arguments
	}
	for _, command := range []string{"git commit", "git push"} {
		c.Commands = []string{command}
		found = append(found, candidate{Check: c, source: fromFinder, fallback: true})
	}
	return found
}

// isGuess is false for a check that a person wrote or chose, which stays as it is.
func isGuess(p record.Pattern, c candidate) bool {
	return c.source != fromFinder || p.Origin == record.OriginModel
}

// reasonFor tells the model the rule. A title that nobody has worded yet is given as the quotation that it is.
func reasonFor(p record.Pattern, advice string) string {
	const maxReason = 600
	rule := p.Title
	if p.NeedsWording {
		rule = "The user has often had to say this, for instance: “" + strings.Trim(p.Title, "“”\" ") + "”."
	}
	return plain.Clip(strings.Join([]string{rule, advice, p.Reason}, " "), maxReason)
}

// choose prefers what history supports, then a fault to a mere moment,
// then what the person spoke for most against what they let pass. It returns -1 for none.
func choose(p record.Pattern, rivals []candidate, results []record.Replay) int {
	best, bestRank := -1, []int{}
	for i, c := range rivals {
		r := results[i]
		// One quote and one call agree by chance too often.
		fits := r.Matched >= min(enoughSessions, p.Occasions())
		switch {
		case c.aside:
			fits = fits && r.SupportsDenial()
		case c.source == fromCalls:
			fits = fits && 2*r.Matched >= p.Sessions() && (!r.Moment || r.Matched > enoughSessions)
		}
		proven := fits && r.SupportsHook()
		// One that only speaks too often is still the rule's check, for a person who wants a hook anyway.
		upheld := fits && r.TooOften() && !r.Moment && r.Objected+r.Prompted > r.Tolerated+r.AskedFor
		if !proven && (c.source < fromTitle && !upheld || c.fallback) {
			continue
		}
		rank := []int{0, 0, 2*(r.Objected+r.Redone+r.Prompted) - r.Tolerated, -i}
		if c.fallback {
			rank[0] = 1
		} else if proven {
			rank[0] = 2
		}
		if !r.Moment {
			rank[1] = 1
		}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank = i, rank
		}
	}
	return best
}

// actionFor gives a guessed check what history earns it. Where that is no hook, it is
// what the person gets who wants one anyway.
func actionFor(p record.Pattern, c candidate, r record.Replay) record.CheckAction {
	switch {
	case !isGuess(p, c) || c.Action == record.CheckRemind:
		return c.Action
	case r.SupportsHook():
		return record.CheckAction(r.Rung)
	case r.Stopped() == 0:
		return c.Action
	default:
		return record.CheckRemind
	}
}
