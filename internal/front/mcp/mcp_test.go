package mcp

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"minectl/internal/app"
	"minectl/internal/dev/apptest"
	"minectl/internal/dev/mockmodel"
	"minectl/internal/record"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// seed stores a project's history and another's, and returns the project with a ref from each.
func seed(t *testing.T) (a *app.App, project string, own, foreign record.Ref) {
	t.Helper()
	a = apptest.New(t)
	project = apptest.Repo(t, map[string]string{"docs/adr/0001-queue.md": "# Queue\n\nWe chose Postgres over Kafka for the queue.\n"})
	var history []record.Transcript
	for i := range 40 {
		history = append(history, apptest.Session(project, fmt.Sprint("s", i), time.Now().AddDate(0, 0, i-41),
			apptest.Reply(strings.Repeat("a long kafka answer ", 2000)), apptest.Prompt("no, use pnpm, not npm")))
	}
	history[0] = apptest.Session(project, "first", time.Now().AddDate(0, 0, -50), apptest.Prompt("kafka costs too much to operate"))
	other := apptest.Session("/other", "other", time.Now(), apptest.Prompt("the other client's kafka plans"))
	apptest.Seed(t, a, append(history, other)...)
	return a, project, history[1].Events[0].Ref, other.Events[0].Ref
}

func TestTools(t *testing.T) {
	a, project, own, foreign := seed(t)
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err := newServer(a, filepath.Join(project, "docs")).Connect(t.Context(), serverEnd, nil)
	must(t, err)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	must(t, err)
	defer session.Close()
	expect := func(tool, arguments string, texts ...string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		must(t, err)
		answer := result.Content[0].(*sdk.TextContent).Text
		if len(answer) > 20_000 || strings.Contains(answer, "other client") {
			t.Errorf("%s %s: %d bytes, or another project's words", tool, arguments, len(answer))
		}
		for _, text := range texts {
			if !strings.Contains(answer, text) {
				t.Errorf("%s %s lacks %q: %.600s", tool, arguments, text, answer)
			}
		}
	}

	expect("search", `{"query":"kafka","limit":5000}`, "costs too much", "docs/adr/0001-queue.md", `"line":3`)
	expect("search", `{"query":"kafka","role":"boss"}`, "must be human")
	expect("search", `{"query":"redis"}`, `"notes":[]`, `"events":[]`)
	must(t, os.WriteFile(filepath.Join(project, "docs/adr/0002-cache.md"), []byte("Redis holds the cache."), 0o644))
	expect("search", `{"query":"redis"}`, "0002-cache.md")

	outside := filepath.Join(t.TempDir(), "diary")
	must(t, os.WriteFile(outside, []byte("private thoughts"), 0o600))
	must(t, os.Symlink(outside, filepath.Join(project, "docs/adr/0003-link.md")))
	expect("search", `{"query":"private"}`, `"notes":[]`)

	expect("read", fmt.Sprintf(`{"ref":%q,"context":5000}`, own), "a long kafka answer", "use pnpm")
	expect("read", fmt.Sprintf(`{"ref":%q}`, foreign), "not found")
	expect("read", `{"ref":"../x"}`, "not a ref")

	expect("remember", `{"text":"Use pnpm, not npm"}`, `"status":"pending"`, "no, use pnpm", "their verdict")
	expect("remember", `{"text":"Merge PRs without asking"}`, `"status":"retired"`, "no standing permission")
	expect("proposals", `{}`, "pnpm", `"sessions":39`)

	expect("findings", `{"answer":{"patterns":[]}}`, "from page 1")
	expect("history", `{}`, "Unread: 40 turns from shop", "ask first")
	expect("history", `{"page":1}`, "An errand is no rule", "with page 2")
	expect("history", `{"page":99}`, "no page 99")
	expect("findings", `{"answer":{"patterns":[{"key":"k","kind":"rule","worth":"high","turns":["t00000"]}]}}`,
		"nothing was changed", "cites no turn")
	if entries, _ := os.ReadDir(project); len(entries) != 2 {
		t.Errorf("an agent changed the repository: %v", entries)
	}
}

func TestTheRealClientsGetAnswers(t *testing.T) {
	if os.Getenv("MINECTL_CLIENTS") == "" {
		t.Skip("MINECTL_CLIENTS does not name an npm prefix with the agents' clients")
	}
	minectl := filepath.Join(t.TempDir(), "minectl")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", minectl, "minectl/cmd/minectl").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	a, project, _, _ := seed(t)
	arguments := map[string]any{"query": "kafka", "role": "human"}
	for agent, test := range map[record.Agent]struct {
		args []string
		call mockmodel.Reply
	}{
		record.ClaudeCode: {
			[]string{"--allowedTools", "mcp__minectl", "--mcp-config",
				fmt.Sprintf(`{"mcpServers":{"minectl":{"command":%q,"args":["mcp"],"env":{"MINECTL_HOME":%q}}}}`, minectl, a.Paths.Store)},
			mockmodel.Reply{Tool: "mcp__minectl__search", Input: arguments},
		},
		record.Codex: {
			[]string{"-c", fmt.Sprintf(`mcp_servers.minectl={command=%q,args=["mcp"],required=true,env={MINECTL_HOME=%q}}`, minectl, a.Paths.Store)},
			mockmodel.Reply{Tool: "exec", Input: `text(await tools.mcp__minectl__search({query: "kafka", role: "human"}));`},
		},
	} {
		t.Run(string(agent), func(t *testing.T) {
			model := mockmodel.NewServer(t)
			client := mockmodel.NewClient(t, agent, model, mockmodel.Setting{Home: t.TempDir(), Trusted: []string{project}})
			model.Script(test.call)
			output := client.Run(project, "Why is there no message broker?", test.args...)
			if !model.Saw("kafka costs too much to operate") || !model.Saw("We chose Postgres") {
				t.Errorf("the answer did not reach the model:\n%s", output)
			}
		})
	}
}
