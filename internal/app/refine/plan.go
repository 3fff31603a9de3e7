// Package refine is the model pass: a language model reads what the person
// typed, and groups and words the patterns. It only ever points at turns; counts
// and quotes come from the store. Start with [NewPlan], then [Plan.Run] or [Plan.Export].
package refine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"minectl/internal/app"
	"minectl/internal/app/review"
	"minectl/internal/config"
	"minectl/internal/record"
	"minectl/internal/text/plain"
)

// How much history one request holds, unless refine.request_tokens says. Local servers often have short contexts.
const (
	strongRequestTokens = 80_000
	serverRequestTokens = 6_000
	leastRequestTokens  = 500
)

// Plan is everything that a pass would send. Making one sends nothing.
type Plan struct {
	Requests []Request

	app    *app.App
	config config.Refine
	narrow bool // see hasAgreed
}

// Request is one stretch of a project's history that no model has read.
type Request struct {
	Project string
	Part    int // from 1
	Parts   int
	Turns   int
	Tokens  int // an estimate of all that is sent

	first   bool // no model has read any of the project
	entries []entry
	page    page
	known   []record.Pattern
}

// NewPlan covers one project, or with "" all that are not excluded, the most recently used first.
func NewPlan(ctx context.Context, a *app.App, cfg config.Refine, project string) (*Plan, error) {
	return (&Plan{app: a, config: cfg}).cover(ctx, project, math.MaxInt)
}

// cover adds the requests, and takes no further project once they would cost more than enough tokens.
func (p *Plan) cover(ctx context.Context, only string, enough int) (*Plan, error) {
	projects, err := p.app.Store.Projects(ctx)
	if err != nil {
		return nil, err
	}
	for _, project := range projects {
		if only != "" && project.Path != only || project.Turns == 0 || p.app.Config.Excludes(project.Path) {
			continue
		}
		planned := len(p.Requests)
		if err := p.add(ctx, project.Path); err != nil {
			return nil, fmt.Errorf("plan %s: %w", project.Path, err)
		}
		for _, r := range p.Requests[planned:] {
			if !r.isSmall() {
				enough -= r.cost()
			}
		}
		if enough < 0 {
			break
		}
	}
	return p, nil
}

// load reads all that a project's requests are made from.
func (p *Plan) load(ctx context.Context, project string) (page, state, []entry, error) {
	page := page{project: project, home: p.app.Paths.Home}
	state, err := loadState(ctx, p.app, project)
	if err != nil {
		return page, state, nil, err
	}
	history, err := loadHistory(ctx, p.app, project)
	if err != nil {
		return page, state, nil, err
	}
	if p.narrow {
		return page, state, slices.DeleteFunc(history.entries, func(e entry) bool {
			return !e.isTurn() && e.aside != asideBug
		}), nil
	}
	written, err := review.Existing(ctx, p.app, project)
	page.setting = page.describe(history.habits, written, p.requestTokens())
	return page, state, history.entries, err
}

// unread leaves out what a model has read, and what only explains a turn that it has read.
func (s state) unread(entries []entry) []entry {
	var unread []entry
	passed := "" // the session in which a later entry has been read
	for _, e := range slices.Backward(entries) {
		if s.read[e.Ref] {
			passed = e.Session
		} else if e.isTurn() && !e.bare || e.Session != passed {
			unread = append(unread, e)
		}
	}
	slices.Reverse(unread)
	if !slices.ContainsFunc(unread, func(e entry) bool { return e.isTurn() || e.aside == asideBug }) {
		return nil
	}
	return unread
}

func (p *Plan) add(ctx context.Context, project string) error {
	page, state, entries, err := p.load(ctx, project)
	if err != nil {
		return err
	}
	unread := state.unread(entries)
	parts := split(page, unread, p.requestTokens())
	if len(parts) == 0 && state.answeredApart && len(state.known) > 1 {
		parts = [][]entry{nil}
	}
	for i, entries := range parts {
		request := Request{Project: project, Part: i + 1, Parts: len(parts), entries: entries, page: page}
		request.first = len(state.read) == 0
		for _, e := range entries {
			if e.isTurn() {
				request.Turns++
			}
		}
		p.Requests = append(p.Requests, p.knowing(request, state.known))
	}
	return nil
}

// knowing lists in the request as many known patterns as suit its size, the best first.
func (p *Plan) knowing(r Request, known []record.Pattern) Request {
	room, n := p.requestTokens()/2, 0
	for ; n < len(known) && room > 0; n++ {
		room -= plain.Tokens(r.page.known(known[n : n+1]))
	}
	r.known = known[:n]
	r.Tokens = plain.Tokens(instructions) + plain.Tokens(string(schema())) + plain.Tokens(r.prompt())
	return r
}

func (r Request) prompt() string { return r.page.prompt(r.known, r.entries) }

// Text is the request as a person can read it: the instructions, then the history.
func (r Request) Text() string { return strings.TrimSpace(instructions) + "\n\n" + r.prompt() }

// cost is what a request is expected to spend, with its answer.
func (r Request) cost() int { return r.Tokens + max(500, r.Tokens/5) }

func (p *Plan) requestTokens() int {
	size := strongRequestTokens
	if p.config.Backend == "url" {
		size = serverRequestTokens
	}
	// A low cap makes smaller requests, so that every run gets some way.
	return max(leastRequestTokens, min(cmp.Or(p.config.RequestTokens, size), p.config.MaxTokens*2/5))
}

// isSmall reports a request that is not worth a call which the person did not come for.
func (r Request) isSmall() bool { return r.Parts == 1 && r.Turns < leastNewTurns }

// WithinCap drops the requests that one run's token cap leaves for later, and returns how many turns they hold.
func (p *Plan) WithinCap() (left int) {
	room, n := p.config.MaxTokens, 0
	for ; n < len(p.Requests) && p.Requests[n].cost() <= room; n++ {
		room -= p.Requests[n].cost()
	}
	for _, r := range p.Requests[n:] {
		left += r.Turns
	}
	p.Requests = p.Requests[:n]
	return left
}

// split cuts the history into parts of about equal size, between sessions where it can.
func split(page page, entries []entry, limit int) [][]entry {
	sizes, total := make([]int, len(entries)), 0
	for i, e := range entries {
		sizes[i] = plain.Tokens(page.entry("00000", e))
		if i == 0 || e.Session != entries[i-1].Session {
			sizes[i] += plain.Tokens(sessionHeading(i, e.Time))
		}
		total += sizes[i]
	}
	even := total / (total/limit + 1)
	var parts [][]entry
	start, size := 0, 0
	for i, e := range entries {
		if i > start && (size+sizes[i] > limit || size > even && e.Session != entries[i-1].Session) {
			parts, start, size = append(parts, entries[start:i]), i, 0
		}
		size += sizes[i]
	}
	if start < len(entries) {
		parts = append(parts, entries[start:])
	}
	return parts
}
