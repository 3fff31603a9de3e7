package written

import "testing"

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
		{"Use npm.", "Use pnpm, not npm", false},
	} {
		if got := Says(c.entry, c.proposal); got != c.want {
			t.Errorf("Says(%q, %q) = %v", c.entry, c.proposal, got)
		}
	}
}
