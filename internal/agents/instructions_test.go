package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"minectl/internal/record"
)

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for _, variable := range Variables() {
		t.Setenv(variable, "")
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestInstructions(t *testing.T) {
	for name, c := range map[string]struct {
		agent record.Agent
		files map[string]string
		want  string // the files loaded; one that loads on demand has its globs after a colon
	}{
		"fallback":     {record.ClaudeCode, map[string]string{"r/AGENTS.md": "", "h/.claude/CLAUDE.md": ""}, "h/.claude/CLAUDE.md r/AGENTS.md"},
		"switched off": {record.ClaudeCode, map[string]string{"r/AGENTS.md": "", "r/CLAUDE.local.md": ""}, "r/CLAUDE.local.md"},
		"imports": {record.ClaudeCode, map[string]string{
			"r/CLAUDE.md": "\ufeff@d/a.md\r\n`@code.md`\r\n```\r\n@code.md\r\n```\r\n", "r/d/a.md": "See @b.md and @../CLAUDE.md", "r/d/b.md": "", "r/code.md": "",
		}, "r/CLAUDE.md r/d/a.md r/d/b.md"},
		"rules": {record.ClaudeCode, map[string]string{
			"r/.claude/rules/a.md": "", "r/.claude/rules/b.md": "---\npaths:\n  - \"*.{ts,js}\"\n  - db/**\n---\n",
		}, "r/.claude/rules/a.md r/.claude/rules/b.md:*.{ts,js}+db/**"},
		"override": {record.Codex, map[string]string{"r/AGENTS.md": "", "r/AGENTS.override.md": "@CLAUDE.md", "r/CLAUDE.md": ""}, "r/AGENTS.override.md"},
		"renamed": {record.Gemini, map[string]string{
			"r/GEMINI.md": "", "r/AGENTS.md": "", "r/.gemini/settings.json": `{"context":{"fileName":"AGENTS.md"}}`,
		}, "r/AGENTS.md"},
		"cursor": {record.Cursor, map[string]string{
			"r/.cursor/rules/a.mdc": "---\nalwaysApply: true\n---\n", "r/.cursor/rules/b.mdc": "---\nglobs: *.ts, *.js\n---\n",
		}, "r/.cursor/rules/a.mdc r/.cursor/rules/b.mdc:*.ts+*.js"},
		"copilot":  {record.Copilot, map[string]string{"r/.github/copilot-instructions.md": "", "r/AGENTS.md": ""}, "r/.github/copilot-instructions.md r/AGENTS.md"},
		"opencode": {record.OpenCode, map[string]string{"r/CLAUDE.md": "", "h/.claude/CLAUDE.md": ""}, "h/.claude/CLAUDE.md r/CLAUDE.md"},
		"pi":       {record.Pi, map[string]string{"r/CLAUDE.md": "", "r/AGENTS.md": ""}, "r/AGENTS.md"},
	} {
		dir := writeTree(t, c.files)
		var got []string
		for _, file := range Instructions(c.agent, dir+"/r", dir+"/h") {
			if file.OnDemand {
				file.Path += ":" + strings.Join(file.Globs, "+")
			}
			got = append(got, strings.TrimPrefix(file.Path, dir+"/"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestVisible(t *testing.T) {
	const text = "a\n<!-- gone\ntoo -->\nb <!-- stays -->\n```\n<!-- stays -->\n```\n"
	if got, want := Visible(record.ClaudeCode, text), "a\nb <!-- stays -->\n```\n<!-- stays -->\n```\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Visible(record.Codex, text); got != text {
		t.Errorf("Codex sees %q", got)
	}
}

func TestPersonalTextIsWhatTheAgentDoesNotLoad(t *testing.T) {
	dir := writeTree(t, map[string]string{
		"main/" + ClaudeLocalFile: "@AGENTS.md\n- For Claude alone.\n- Graduated.\n<!-- minectl:0a1b2c3d -->\n",
		"main/" + PersonalFile:    "- For the others.\n<!-- minectl:ffffffff -->\n",
	})
	for _, c := range []struct {
		agent      record.Agent
		root, want string
	}{
		{record.ClaudeCode, "/main", ""},
		{record.ClaudeCode, "/main/.claude/worktrees/a", ""},
		{record.ClaudeCode, "/side", "- Graduated."},
		{record.Codex, "/main", "- For the others.\n- Graduated."},
	} {
		if got := PersonalText(c.agent, dir+c.root, dir+"/main"); got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.agent, c.root, got, c.want)
		}
	}
}
