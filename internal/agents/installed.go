package agents

import (
	"os"
	"os/exec"

	"github.com/tailscale/hujson"

	"minectl/internal/record"
	"minectl/internal/shell"
)

// Installed lists the agents that have a settings folder, or a command on PATH. It starts none of them.
func Installed(home string) []record.Agent {
	var found []record.Agent
	for _, known := range []struct {
		agent   record.Agent
		command string
	}{
		{record.ClaudeCode, "claude"},
		{record.Codex, "codex"},
		{record.Gemini, "gemini"},
		{record.Copilot, ""}, // an AWS tool has its name
		{record.Cursor, "cursor-agent"},
		{record.OpenCode, "opencode"},
		{record.Pi, ""}, // so has a calculator
	} {
		_, missing := exec.LookPath(known.command)
		if info, err := os.Stat(ConfigDir(known.agent, home)); missing == nil || err == nil && info.IsDir() {
			found = append(found, known.agent)
		}
	}
	return found
}

// RegisteredProgram is how the bytes of a settings file spell minehook; empty if they do not call it.
func RegisteredProgram(settings []byte) string {
	doc, _, err := readSettings(settings)
	if err != nil {
		return ""
	}
	path := pathToHook(member(&doc.root, "hooks"))
	if path == nil {
		return ""
	}
	line, _ := member(path[len(path)-1], "command").Value.(hujson.Literal)
	return shell.Commands(line.String())[0].Args[0]
}
