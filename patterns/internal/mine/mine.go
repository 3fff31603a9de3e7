// Package mine puts the miner's parts together. Start with [Miner.Mine].
package mine

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"minectl/internal/config"
	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/activity"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/model"
	"minectl/patterns/internal/recur"
	"minectl/patterns/internal/speech"
)

const (
	// worthShowing is the score below which a pattern is not proposed.
	worthShowing = 0.35
	// worthWatching is the score below which it is not even near.
	worthWatching = 0.15
	// A pattern keeps its score for freshDays of the project's activity after it
	// was last said, and then loses half of it every halfLife such days.
	freshDays = 30
	halfLife  = 90
)

// Options is the façade's, which documents the fields.
type Options struct {
	Project    string
	Thresholds config.Mining
	Known      []record.Pattern
	Read       map[record.Ref]bool
	Verdicts   []record.Proposal
	Embed      func(string) []float32
}

// Result is the façade's, which documents the fields.
type Result struct {
	Patterns    []record.Pattern
	Near        []record.Pattern
	Corrections []record.Ref
}

// Miner mines one project.
type Miner struct {
	options     Options
	speech      *speech.Reader
	lexicon     *lexicon.Reader
	history     *recur.History
	activity    *activity.Finder
	corrections []record.Ref
	activeDays  map[int64]bool
}

// New returns a miner that judges by these weights.
func New(options Options, weights *model.Weights) *Miner {
	if options.Thresholds == (config.Mining{}) {
		options.Thresholds = config.Default().Mining
	}
	return &Miner{
		options: options, speech: speech.NewReader(), lexicon: lexicon.NewReader(),
		history: recur.NewHistory(weights), activity: activity.NewFinder(options.Thresholds),
		activeDays: map[int64]bool{},
	}
}

// Add digests a transcript.
func (m *Miner) Add(t record.Transcript) {
	var finding sync.WaitGroup
	defer finding.Wait()
	finding.Go(func() { m.activity.Add(t) })
	turns := m.speech.Read(t)
	for _, turn := range turns {
		m.activeDays[dayOf(turn.Event.Time)] = true
	}
	m.corrections = append(m.corrections, m.history.Add(turns)...)
}

// Mine returns what recurs in the transcripts added so far.
func (m *Miner) Mine() Result {
	result := Result{Corrections: slices.Clone(m.corrections)}
	for _, p := range m.withParaphrases(m.withKnown(m.spoken())) {
		p.Project = m.options.Project
		if p.Origin != record.OriginMiner && p.Kind == record.PatternWorkflow {
			m.fitWorkflow(&p)
		}
		recurs := p.Occasions() >= m.threshold(p)
		switch {
		case recurs && (p.Score >= worthShowing || p.Origin != record.OriginMiner):
			result.Patterns = append(result.Patterns, p)
		case !recurs && p.Score >= worthWatching:
			result.Near = append(result.Near, p)
		}
	}
	var found []record.Pattern
	for _, p := range m.activity.Patterns(result.Patterns) {
		p.Project, p.Origin, p.Score = m.options.Project, record.OriginMiner, round(p.Score*m.freshness(p))
		if p.Form == record.FormExplanation || !m.passedOver(p) { // no model is asked for comments
			found = append(found, p)
		}
	}
	result.Patterns = append(activity.Replace(result.Patterns, found), found...)
	slices.SortStableFunc(result.Patterns, bestFirst)
	slices.SortStableFunc(result.Near, bestFirst)
	return result
}

// fitWorkflow gives a model's workflow the steps that it lacks. Until it has earned a skill, one line will do.
func (m *Miner) fitWorkflow(p *record.Pattern) {
	n, t := p.Occasions(), m.options.Thresholds
	switch {
	case n < t.SkillSessions && n >= t.InstructionSessions && !words.GrantsPermission(p.Title) &&
		!words.IsErrand(p.Title):
		p.Kind, p.Steps = record.PatternRule, nil
	case len(p.Steps) == 0:
		m.activity.Procedure(p)
	}
}

func bestFirst(a, b record.Pattern) int { return cmp.Compare(b.Score, a.Score) }

func (m *Miner) threshold(p record.Pattern) int {
	t := m.options.Thresholds
	// Nobody should have to repeat that a rule no longer holds.
	overturns := len(p.Reverses) > 1 || len(p.Reverses) > 0 && p.Existing != nil && p.Existing.Relation == record.Contradicts
	switch {
	case p.Form == record.FormLesson, p.Form == record.FormFinding, p.Origin == record.OriginModel &&
		(p.Kind == record.PatternDecision || overturns):
		return 1
	case p.Kind == record.PatternWorkflow:
		return t.SkillSessions
	case p.Kind == record.PatternPitfall:
		return t.PitfallSessions
	case p.Kind == record.PatternDecision:
		return t.DecisionSessions
	default:
		return t.InstructionSessions
	}
}

// freshness falls with the days of work, not of the calendar, since a pattern was last seen.
func (m *Miner) freshness(p record.Pattern) float64 {
	last, since := dayOf(p.Evidence[len(p.Evidence)-1].Time), 0
	for day := range m.activeDays {
		if day > last {
			since++
		}
	}
	return math.Pow(0.5, float64(max(0, since-freshDays))/halfLife)
}

func dayOf(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

func round(score float64) float64 { return math.Round(score*1e4) / 1e4 }
