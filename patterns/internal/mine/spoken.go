package mine

import (
	"slices"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/model"
	"minectl/patterns/internal/recur"
	"minectl/patterns/internal/wording"
)

const (
	// doubtful is the most log odds for what may be no pattern at all. It is below worthShowing.
	doubtful = -1.5
	// habit is the number of occasions from which an errand with no steps to it is worth a look.
	habit = 6
	// What recurs is taken for no instruction from these probabilities. A long history's links have weeded out much.
	idleIfShort, idle = 0.6, 0.75
)

// spoken returns the patterns in the person's own words.
func (m *Miner) spoken() []record.Pattern {
	var found []record.Pattern
	taste, titles, reversing := newTaste(m.options.Verdicts), map[string]bool{}, map[record.Ref]bool{}
	for _, g := range m.history.Choose() {
		g = m.history.WithoutOpposites(g)
		w := m.describe(g)
		w.Origin, w.Evidence, w.Reverses = record.OriginMiner, m.history.Evidence(g), g.Reverses
		// The old way and the new may each have been a group, and both end as the new.
		fresh := slices.ContainsFunc(w.Evidence, func(e record.Evidence) bool { return !reversing[e.Ref] })
		// A question that a long history keeps asking points to a step that the agent leaves out.
		if w.Title == "" || w.Undecided || w.Unsettled && m.history.Short() || titles[w.Title] || !fresh {
			continue
		}
		for _, e := range w.Evidence {
			reversing[e.Ref] = reversing[e.Ref] || len(w.Reverses) > 0
		}
		logit := g.Logit
		if !m.chooseKind(&w) || len(g.Reverses) == 0 && m.isDoubtful(g, &w) {
			logit = min(logit, doubtful)
		}
		w.Score = round(model.Probability(logit+taste.shift(w.Pattern)) * m.freshness(w.Pattern))
		found, titles[w.Title] = append(found, w.Pattern), true
	}
	return found
}

func (m *Miner) describe(g recur.Group) wording.Wording {
	var caution float64
	switch {
	case len(g.Reverses) > 0:
		caution = -1 // what takes a rule's place is a rule
	case !m.history.Short():
		caution = 1.5 // most of what a long history repeats is a step of some routine
	}
	w := wording.Describe(m.lexicon, m.history.Quotes(g), g.Theme, caution)
	var lines []string
	var rules []wording.Wording
	for _, group := range m.history.Procedure(g) {
		part := wording.Describe(m.lexicon, m.history.Quotes(group), nil, 0)
		if part.Step != "" && !slices.Contains(lines, part.Step) {
			if lines = append(lines, part.Step); !words.IsErrand(part.Step) {
				rules = append(rules, part)
			}
		}
	}
	if len(lines) == 2 && len(rules) == 1 {
		if rule := words.Read(rules[0].Step); rule.Lasting() || words.Negated(rule.Text) {
			return rules[0] // it rides on one errand
		}
	}
	if len(lines) > 1 {
		w.Kind, w.Paths, w.NeedsWording, w.Suggested = record.PatternWorkflow, nil, false, false
		w.Title, w.Steps = wording.Procedure(lines)
	}
	return w
}

// chooseKind makes a skill of what is asked for often and has steps. The rest must do as an entry,
// which an errand or a leave to merge, deploy, publish or delete cannot: it reports false for those.
func (m *Miner) chooseKind(w *wording.Wording) bool {
	n, permits := w.Occasions(), words.GrantsPermission(w.Title)
	if w.Kind != record.PatternWorkflow && !permits && !w.Bare {
		return true
	}
	if n >= m.options.Thresholds.SkillSessions && !w.NeedsWording && (w.Kind == record.PatternWorkflow || permits) &&
		(m.activity.Procedure(&w.Pattern) || len(w.Steps) > 0) {
		w.Kind, w.Paths = record.PatternWorkflow, nil
		return true
	}
	w.Kind, w.Steps = record.PatternRule, nil
	if permits || w.Bare || w.Errand && n < habit {
		w.Title, w.NeedsWording, w.Suggested = w.Quote, true, false
	}
	return !permits && !w.Errand || n >= habit || n > 2 && !m.history.Short()
}

// isDoubtful recognises a chore such as "commit and push", idle talk, one feature's requirement and,
// in a short history, a stray remark.
func (m *Miner) isDoubtful(g recur.Group, w *wording.Wording) bool {
	bare := !slices.ContainsFunc(words.Parse(w.Title), func(word words.Word) bool {
		limits := word.Against || words.Among(word.Stem, "always before after first under below most least")
		return limits || !word.Stop && !word.Light && !lexicon.IsChore(word.Stem)
	})
	isIdle := w.Idle > idle || w.Idle > idleIfShort && m.history.Short()
	return bare && (g.Theme == nil || g.Theme.Worth == lexicon.Low) || isIdle && len(w.Steps) == 0 ||
		m.history.Specifies(g) ||
		m.history.Short() && w.NeedsWording && g.Theme == nil && w.Occasions() < 3
}
