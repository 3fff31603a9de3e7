// Package tui is the full-screen review of proposals, one key to a verdict. Start at [Run]; keys.go says what each
// does.
package tui

import (
	"context"
	"slices"

	"charm.land/bubbles/v2/textinput"
	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"

	"minectl/internal/app"
	"minectl/internal/app/review"
	"minectl/internal/record"
)

// Pane is one view of a proposal. Its text must be safe for a terminal.
type Pane struct{ Name, Text string }

// Options connect the screen to the command line, so that both show and edit a proposal alike.
type Options struct {
	Query  review.Query
	Colour bool
	// Warning stands on the screen until the first key.
	Warning string
	Panes   func(p record.Proposal, width int) ([]Pane, error)
	// Changes shows only what a draft would write.
	Changes func(p record.Proposal, width int) string
	// Editor has the terminal while the person edits a proposal.
	Editor func(id string, choice review.Choice) error
}

// Run shows the queue until the person quits, and returns the proposals that got a verdict.
func Run(ctx context.Context, a *app.App, queue []record.Proposal, options Options) ([]record.Proposal, error) {
	m := newModel(ctx, a, queue, options)
	_, err := tea.NewProgram(m, tea.WithContext(ctx)).Run()
	var decided []record.Proposal
	for _, it := range m.items {
		if it.Status != record.Pending {
			decided = append(decided, it.Proposal)
		}
	}
	return decided, err
}

// Opening is the screen as it first appears, at a size.
func Opening(ctx context.Context, a *app.App, queue []record.Proposal, options Options, width, height int) string {
	m, _ := newModel(ctx, a, queue, options).Update(tea.WindowSizeMsg{Width: width, Height: height})
	return m.View().Content
}

// item is a proposal as it is on the screen. Accepting writes exactly this draft.
type item struct {
	record.Proposal
	choice review.Choice
}

// mode is what the next key means.
type mode int

const (
	reviewing mode = iota
	rewording
	merging
	choosingCheckout
	choosingArtifact
	confirming
	helping
)

type model struct {
	ctx     context.Context
	app     *app.App
	options Options

	items   []item // a proposal keeps its row after a verdict, so that it can be undone
	current int
	decided []int // rows, in the order of their verdicts

	mode      mode
	mergeFrom int
	checkouts []string
	title     textinput.Model

	alternatives []record.Proposal // the selected proposal as each artifact
	alternative  int

	width, height int
	panes         []Pane
	pane          int
	body          viewport.Model
	message       string
	failed        bool
}

func newModel(ctx context.Context, a *app.App, queue []record.Proposal, options Options) *model {
	m := &model{ctx: ctx, app: a, options: options, title: textinput.New(), body: viewport.New(), width: 80, height: 24}
	m.title.Prompt = "Wording: "
	m.title.SetStyles(textinput.Styles{})
	for _, p := range queue {
		m.items = append(m.items, item{p, review.Choice{Dir: options.Query.Dir}})
	}
	if m.redraft(); options.Warning != "" {
		m.message, m.failed = options.Warning, true
	}
	return m
}

func (m *model) Init() tea.Cmd { return nil }

// Update acts on a key before it reads the next, so no key can accept a draft that was not on the screen.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = max(msg.Width, 20), max(msg.Height, 10)
		m.layOut()
	case edited:
		m.redraft()
		m.report("Edited.", msg.err)
	case tea.KeyPressMsg:
		return m, m.press(msg)
	case tea.PasteMsg:
		m.title, _ = m.title.Update(msg)
	}
	return m, nil
}

func (m *model) selected() *item { return &m.items[m.current] }

func (m *model) move(by int) {
	m.current = max(min(m.current+by, len(m.items)-1), 0)
	m.redraft()
}

// advance goes on to the next proposal without a verdict, if there is one.
func (m *model) advance() {
	for step := range m.items {
		if row := (m.current + step) % len(m.items); m.items[row].Status == record.Pending {
			m.current = row
			break
		}
	}
	m.pane = 0
	m.redraft()
}

// redraft draws the selected proposal from the files as they are now, which an earlier accept may have changed.
func (m *model) redraft() {
	it := m.selected()
	if p, err := review.Show(m.ctx, m.app, it.ID, it.choice); err != nil {
		m.report("", err)
	} else {
		it.Proposal = p
	}
	m.layOut()
}

func (m *model) layOut() {
	var err error
	if m.panes, err = m.options.Panes(m.selected().Proposal, m.width); err != nil {
		m.panes = []Pane{{}}
		m.report("", err)
	}
	m.title.SetWidth(m.width - len(m.title.Prompt) - 1)
	m.body.SetWidth(m.width)
	m.body.SetHeight(m.height - m.queueRows() - frameRows)
	if m.mode == choosingArtifact {
		m.showAlternative(0)
	} else {
		m.showPane(0)
	}
}

func (m *model) showPane(by int) {
	m.pane = (min(m.pane, len(m.panes)-1) + by + len(m.panes)) % len(m.panes)
	m.body.SetContent(m.panes[m.pane].Text)
	m.body.GotoTop()
}

func (m *model) report(done string, err error) {
	if m.message, m.failed = done, err != nil; m.failed {
		m.message = err.Error()
	}
}

func (m *model) waiting() int {
	return len(slices.DeleteFunc(slices.Clone(m.items), func(it item) bool { return it.Status != record.Pending }))
}
