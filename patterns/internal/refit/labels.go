package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/speech"
)

type labelledTurn struct {
	File       string   `json:"file"`
	Line       int      `json:"line"`
	Text       string   `json:"text"`
	Resend     bool     `json:"resend"`
	Correction bool     `json:"correction"`
	Standing   bool     `json:"standing"`
	Patterns   []string `json:"patterns"`
}

type labelledPattern struct {
	ID        string `json:"id"`
	Worth     string `json:"worth"` // high or marginal
	Statement string `json:"statement"`

	files map[string]bool
}

// project is one project's transcripts, with their labels.
type project struct {
	name        string
	transcripts []record.Transcript
	sessions    [][]speech.Turn
	labels      map[record.Ref]*labelledTurn
	patterns    map[string]labelledPattern
	carriers    map[record.Ref]map[string]string // by turn and pattern: the sentence that says it
}

// high reports whether a pattern is worth an artifact.
func (p *project) high(id string) bool { return p.patterns[id].Worth == "high" }

// target is how much finding a pattern counts.
func (p *project) target(id string) float64 {
	return map[string]float64{"high": 1, "marginal": marginalTarget}[p.patterns[id].Worth]
}

func (p *project) patternsOf(turn record.Ref) []string {
	if label := p.labels[turn]; label != nil {
		return label.Patterns
	}
	return nil
}

// carriersIn takes a pattern to be carried by the sentence of the turn that is most like its statement.
func (p *project) carriersIn(t *speech.Turn) map[string]string {
	carriers := map[string]string{}
	for _, id := range p.patternsOf(t.Event.Ref) {
		likeness := 0.0
		for _, s := range t.Sentences {
			if like := words.Similarity(s.Text, p.patterns[id].Statement); like > likeness || len(t.Sentences) == 1 {
				carriers[id], likeness = s.Text, like
			}
		}
	}
	return carriers
}

func loadProject(labelsFile string, transcripts []record.Transcript) (*project, error) {
	data, err := os.ReadFile(labelsFile)
	if err != nil {
		return nil, fmt.Errorf("read labels: %w", err)
	}
	var file struct {
		Turns    []*labelledTurn   `json:"turns"`
		Patterns []labelledPattern `json:"patterns"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("parse %s: %w", labelsFile, err)
	}
	p := &project{name: stemOf(labelsFile), transcripts: transcripts, labels: map[record.Ref]*labelledTurn{},
		patterns: map[string]labelledPattern{}, carriers: map[record.Ref]map[string]string{}}
	for _, pattern := range file.Patterns {
		pattern.files = map[string]bool{}
		p.patterns[pattern.ID] = pattern
	}
	byFile := map[string][]*labelledTurn{}
	for _, turn := range file.Turns {
		turn.Text = squeeze(turn.Text)
		byFile[turn.File] = append(byFile[turn.File], turn)
		for _, id := range turn.Patterns {
			if files := p.patterns[id].files; files != nil {
				files[turn.File] = true
			}
		}
	}
	reader := speech.NewReader()
	for _, t := range transcripts {
		session := reader.Read(t)
		p.sessions = append(p.sessions, session)
		for _, turn := range session {
			if label := nearest(byFile[stemOf(turn.Event.File)], turn.Event); label != nil {
				p.labels[turn.Event.Ref] = label
				p.carriers[turn.Event.Ref] = p.carriersIn(&turn)
			}
		}
	}
	return p, nil
}

// nearest returns the label with the event's words that stands closest to its line.
func nearest(labels []*labelledTurn, e record.Event) *labelledTurn {
	const enough = 30 // bytes that must agree; the rest may be redacted differently
	text := squeeze(e.Text)
	distance := func(l *labelledTurn) int { return max(l.Line-e.Line, e.Line-l.Line) }
	var best *labelledTurn
	for _, l := range labels {
		agrees := strings.Contains(l.Text, text[:min(len(text), enough)]) ||
			l.Line == e.Line && strings.Contains(text, l.Text[:min(len(l.Text), enough)])
		if agrees && (best == nil || distance(l) < distance(best)) {
			best = l
		}
	}
	return best
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func stemOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// match returns the untaken pattern that at least half of the evidence, in two sessions or more, belongs to.
func (p *project) match(evidence []record.Evidence, taken map[string]bool) (pattern string) {
	turns, sessions := map[string]int{}, map[string]map[string]bool{}
	for _, e := range evidence {
		for _, id := range p.patternsOf(e.Ref) {
			if sessions[id] == nil {
				sessions[id] = map[string]bool{}
			}
			turns[id]++
			sessions[id][p.labels[e.Ref].File] = true
			if !taken[id] && len(sessions[id]) >= 2 && 2*turns[id] >= len(evidence) && turns[id] > turns[pattern] {
				pattern = id
			}
		}
	}
	return pattern
}
