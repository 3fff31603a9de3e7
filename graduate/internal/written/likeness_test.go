package written

import (
	"os"
	"path/filepath"
	"testing"

	"minectl/internal/config"
	"minectl/internal/record"
	"minectl/internal/repo"
)

func TestAnEntryIsReadInItsPlace(t *testing.T) {
	for _, c := range []struct{ file, said, sure, doubtful string }{
		{"## Testing\n\n- Mock the database.", "Always mock the database.", "Mock the database.", ""},
		{"## Don't\n\n- Mock the database.", "Always mock the database.", "", "Don't: Mock the database."},
		{"## Don't\n\n- Never mock the database.", "Don't mock the database.", "Never mock the database.", ""},
		{"Avoid these:\n\n- Default exports.", "Never use default exports.", "", "Avoid these: Default exports."},
		{"## Deprecated\n\n- Use double quotes.", "Use double quotes.", "", "Deprecated: Use double quotes."},
		{"| Task | Command |\n|-|-|\n| Lint | make lint |", "Lint with make lint.", "", "Task | Command: Lint | make lint"},
		{"- Use Python 3.11.", "Always use Python 3.12.", "", ""},
	} {
		sure, doubtful := match(t, c.file, c.said)
		if textOf(sure) != c.sure || textOf(doubtful) != c.doubtful {
			t.Errorf("%q beside %q: sure %q, doubtful %q", c.said, c.file, textOf(sure), textOf(doubtful))
		}
	}
}

func TestADoubtfulEntryIsOnlyShown(t *testing.T) {
	for file, wantSure := range map[string]bool{
		"- Keep files under 40 kilobytes.":                                 true,
		"- Important: keep files under 40 kilobytes.":                      true,
		"## Code style\n\n- Keep files under 40 kilobytes.":                true,
		"- Keep migration files under 40 kilobytes.":                       false,
		"- Keep files under 40 kilobytes for plugins.":                     false,
		"- Size: keep files under 40 kilobytes.":                           true,
		"- We used to keep files under 40 kilobytes.":                      false,
		"- Keep files under 40 kilobytes (TBD).":                           false,
		"- Should we keep files under 40 kilobytes?":                       false,
		"- ~~Be brief. Keep files under 40 kilobytes. Be kind.~~":          false,
		"## Plugins only\n\n- Keep files under 40 kilobytes.":              false,
		"## Rust\n\n### Style\n\n- Keep files under 40 kilobytes.":         false,
		"## Conventions in `plugins/`\n\n- Keep files under 40 kilobytes.": false,
	} {
		sure, doubtful := match(t, file, "Always keep files under 40 kilobytes.")
		if (sure != nil) != wantSure || sure == nil && doubtful == nil {
			t.Errorf("%q: sure %q, doubtful %q", file, textOf(sure), textOf(doubtful))
		}
	}
}

func match(t *testing.T, file, title string) (sure, doubtful *record.Passage) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "CLAUDE.md"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	said := record.Evidence{Role: record.RoleHuman, Quote: title}
	p := record.Proposal{ID: "1", Title: title, Pattern: record.Pattern{Evidence: []record.Evidence{said, said, said}}}
	return Survey(config.Paths{Home: t.TempDir()}, repo.Checkout{Root: root, Project: root}, nil, nil).Match(p)
}

func textOf(p *record.Passage) string {
	if p == nil {
		return ""
	}
	return p.Text
}

func TestSays(t *testing.T) {
	for _, c := range []struct {
		entry, proposal string
		want            bool
	}{
		{"Always use pnpm for package management.", "Use pnpm, not npm", true},
		{"Use uv, never pip.", "no, don't use pip here, use uv", true},
		{"Never commit directly to main.", "Don't commit to main", true},
		{"Run the tests before every commit.", "always run the tests before committing", true},
		{"Keep commit messages short.", "Please keep the commit messages short", true},
		{"Run the tests before you push.", "Run the tests before you finish", false},
		{"Run the unit tests before every commit.", "Run the integration tests before every commit", false},
		{"Run the unit tests before every commit.", "Run the tests before every commit", false},
		{"Run the tests before a merge.", "Run the tests after a merge", false},
		{"Wrap lines at 80 columns.", "Wrap lines at 120 columns", false},
		{"Use pnpm for the web app.", "Use pnpm for the docs site", false},
		{"Use pnpm if there is a lock file.", "Use pnpm", false},
		{"Never log passwords.", "Never log passwords or email addresses", false},
		{"Squash commits.", "Never squash commits", false},
		{"Never push to main.", "Never force push to main", false},
		{"Never force push to main.", "Never push to main", false},
		{"Never drop a table without a backup.", "Never drop a table", false},
		{"Titles must have at least 10 characters.", "Titles must have at most 10 characters", false},
		{"Merge the release branch into the trunk.", "Merge the trunk into the release branch", false},
		{"In legacy/, always use double quotes.", "Always use double quotes", false},
		{"Do not use global state in the workers.", "Never use global state", false},
		{"Never use global state in this repo.", "Never use global state", true},
		{"In this repo, squash commits.", "Squash commits", true},
		{"Keep secrets out of logs.", "Always keep secrets out of the logs", true},
		{"We used to keep secrets out of logs.", "Keep secrets out of logs", false},
		{"Use guard clauses for readability.", "Use guard clauses", true},
		{"Use guard clauses for handlers.", "Use guard clauses", false},
		{"Report critical bugs.", "Report bugs", false},
		{"Use npm.", "Use pnpm, not npm", false},
	} {
		if got := Says(c.entry, c.proposal); got != c.want {
			t.Errorf("Says(%q, %q) = %v", c.entry, c.proposal, got)
		}
	}
}
