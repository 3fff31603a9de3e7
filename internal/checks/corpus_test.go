package checks_test

import (
	"os"
	"path/filepath"
	"testing"

	"minectl/internal/apptest"
	"minectl/internal/checks"
	"minectl/internal/keeper"
	"minectl/internal/record"
	"minectl/internal/scan"
)

// The checks come with no turns that state them, so objections are told from people's words alone.
func TestReplayOnRealHistory(t *testing.T) {
	corpus := os.Getenv("MINECTL_CORPUS")
	if corpus == "" {
		t.Skip("MINECTL_CORPUS does not name a folder of transcripts")
	}
	for project, c := range map[string]struct {
		check     record.Check
		supported bool
	}{
		"cipher-box":        {record.Check{Commands: []string{"docker"}}, true},
		"lock_code_manager": {record.Check{Commands: []string{"gh pr create"}, RequireArgs: []string{"--draft"}}, false},
	} {
		t.Run(project, func(t *testing.T) {
			a := apptest.New(t)
			request := scan.NewRequest(a)
			request.Roots, request.Project = []string{filepath.Join(corpus, project)}, apptest.Repo(t, nil)
			if _, err := keeper.Scan(t.Context(), a, request, keeper.Watcher{}); err != nil {
				t.Fatal(err)
			}
			c.check.Name, c.check.Reason = "trial", "A trial."
			replays, err := checks.Replay(t.Context(), a, request.Project, []record.Check{c.check})
			if err != nil {
				t.Fatal(err)
			}
			t.Log(replays[0].Summary())
			if replays[0].Stopped() == 0 || replays[0].SupportsDenial() != c.supported {
				t.Errorf("supports a denial is %v", !c.supported)
			}
		})
	}
}
