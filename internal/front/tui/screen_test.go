package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"minectl/internal/app/review"
	"minectl/internal/dev/apptest"
	"minectl/internal/record"
	"minectl/internal/text/plain"
)

type session struct {
	*testing.T
	*model
	repo string
}

func start(t *testing.T, adjust ...func(first *record.Pattern)) session {
	t.Helper()
	a, repo := apptest.New(t), apptest.Repo(t, map[string]string{"CLAUDE.md": "# Shop\n"})
	var patterns []record.Pattern
	for i, title := range []string{"Use tabs.", "Squash before merging.", "Quote \x1b]0;owned\a every 引用 path."} {
		pattern := record.Pattern{Kind: record.PatternRule, Title: title, Score: 0.9 - float64(i)/10, Scope: record.ScopeProject}
		for j := range 2 {
			transcript := apptest.Session(repo, fmt.Sprint(i, j), time.Now().AddDate(0, 0, j-5), apptest.Prompt(title))
			apptest.Seed(t, a, transcript)
			pattern.Evidence = append(pattern.Evidence, transcript.Events[0].Cite(title))
		}
		patterns = append(patterns, pattern)
	}
	for _, change := range adjust {
		change(&patterns[0])
	}
	projects, err := a.Store.Projects(t.Context())
	if err == nil {
		err = a.Store.MarkMined(t.Context(), repo, projects[0].Revision, nil)
	}
	if err == nil {
		err = review.Queue(t.Context(), a, repo, record.OriginMiner, patterns)
	}
	query := review.Query{Dir: repo}
	queue, _, listErr := review.List(t.Context(), a, query)
	if err != nil || listErr != nil || len(queue) != 3 {
		t.Fatal(err, listErr, len(queue))
	}
	changes := func(p record.Proposal, _ int) string { return plain.Text(string(p.Changes[0].After)) }
	return session{t, newModel(t.Context(), a, queue, Options{Query: query, Changes: changes, Panes: func(p record.Proposal, _ int) ([]Pane, error) {
		return []Pane{{"Change", fmt.Sprintf("%s %s", p.Scope, p.Artifact)}, {"Evidence", strings.Repeat("a line\n", 40) + "the end"}}, nil
	}}), repo}
}

// keys presses each character, then checks that the screen fits 80×24, has no colour, and shows want.
func (s session) keys(typed, want string) {
	s.Helper()
	for _, r := range typed {
		key := tea.KeyPressMsg{Code: r}
		if r == '\x01' {
			key.Code = tea.KeyHome
		} else if r > ' ' {
			key.Text = string(r)
		}
		s.Update(key)
	}
	text := s.View().Content
	rows := strings.Split(text, "\n")
	for _, row := range rows {
		if ansi.StringWidth(row) > 80 || s.mode != rewording && strings.ContainsAny(row, "\x1b\a") {
			s.Errorf("after %q, the row %q", typed, row)
		}
	}
	if len(rows) != 24 || !strings.Contains(text, want) {
		s.Errorf("after %q, want %q in 24 rows:\n%s", typed, want, text)
	}
}

func (s session) file() string {
	data, _ := os.ReadFile(filepath.Join(s.repo, "CLAUDE.md"))
	return string(data)
}

func TestVerdictsAndUndo(t *testing.T) {
	s := start(t)
	s.keys("", "3 of 3 waiting")
	s.keys("a", "Written to CLAUDE.md on main.")
	s.keys("a", "> Quote")
	if file := s.file(); !strings.Contains(file, "- Use tabs.") || !strings.Contains(file, "- Squash before merging.") {
		t.Errorf("after two accepts:\n%s", file)
	}
	s.keys("r", "That was the last one")
	s.keys("u", "1 of 3 waiting")
	s.keys("s", "snoozed")
	s.keys("uuu", "3 of 3 waiting")
	if s.file() != "# Shop\n" {
		t.Errorf("after undoing all:\n%s", s.file())
	}
}

func TestChangingAProposal(t *testing.T) {
	s := start(t)
	s.keys("c", "personal instruction")
	s.keys("cc", "project instruction")
	s.keys("jt", "> 1  instruction  CLAUDE.md")
	s.keys("", "- Squash before merging.")
	s.keys("tt", "> 3  skill        .")
	s.keys("", "description: ")
	s.keys("\x1b", "project instruction")
	s.keys("t3", "project skill")
	s.keys("ke\x01Always:\r", "> Always:Use tabs.")
	s.keys("exyz\x1b", "> Always:Use tabs. ")
	s.keys("jmk", "+ Squash")
	s.keys("m", "instruction  4×")
	s.keys("u", "3 of 3 waiting")
	s.keys("\t", "space for more")
	s.keys("  ", "the end")
	s.keys("?", "merge it into another")
}

func TestAChangedFileIsShownAgainBeforeItIsWritten(t *testing.T) {
	s := start(t)
	if err := os.WriteFile(filepath.Join(s.repo, "CLAUDE.md"), []byte("# Store\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	s.keys("a", "this is a new draft")
	if s.file() != "# Store\n" {
		t.Errorf("written unseen:\n%s", s.file())
	}
	s.keys("a", "Written")
}

func TestAQuoteIsWordedBeforeItCanBeAccepted(t *testing.T) {
	s := start(t, func(first *record.Pattern) { first.NeedsWording = true })
	s.current = slices.IndexFunc(s.items, func(it item) bool { return it.NeedsWording() })
	s.keys("", "needs wording · instruction")
	if strings.Contains(s.View().Content, "a accept") {
		t.Error("it offers to accept a quote")
	}
	s.keys("a", "Wording: Use tabs.")
	s.keys("\x01Go:\r", "a accept")
	s.keys("a", "Written to CLAUDE.md")
}

func TestOurSentenceIsMarked(t *testing.T) {
	start(t, func(first *record.Pattern) { first.Suggested = true }).keys("", "our suggestion · instruction")
}

func TestAWarningStandsUntilTheFirstKey(t *testing.T) {
	s := start(t)
	s.options.Warning = "The model pass failed"
	s.model = newModel(t.Context(), s.app, []record.Proposal{s.items[0].Proposal}, s.options)
	s.keys("", "The model pass failed")
	if s.keys("j", "Use tabs."); strings.Contains(s.View().Content, "failed") {
		t.Error("it outlasts a key")
	}
}

func TestACautionTakesASecondKey(t *testing.T) {
	s := start(t)
	const generated = "<!-- Generated by a tool. DO NOT EDIT. -->\n# Shop\n"
	if err := os.WriteFile(filepath.Join(s.repo, "CLAUDE.md"), []byte(generated), 0o644); err != nil {
		t.Fatal(err)
	}
	s.keys("jka", "Press y to write it all the same")
	if s.keys("a", "3 of 3 waiting"); s.file() != generated {
		t.Errorf("written without a yes:\n%s", s.file())
	}
	s.keys("ay", "Written")
}
