package agents

import (
	"os"
	"os/exec"
	"path/filepath"

	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/version"
)

// HookProgram is the name of the command that agents' hooks call.
const HookProgram = "minehook"

// HookFile is a settings file in which minehook is registered.
type HookFile struct {
	Path    string
	Program string // how this file should spell minehook
	// Untracked marks a file in the repo that is one person's, which git should ignore.
	Untracked bool
}

// HookAgents lists the agents whose real clients were seen to obey minehook.
func HookAgents() []record.Agent {
	return []record.Agent{record.ClaudeCode, record.Codex, record.Gemini, record.Copilot}
}

// HookFiles returns where minehook is registered for checks of a scope: in the
// checkout, in the project's main checkout, or under home. It is empty for an agent without hooks.
func HookFiles(agent record.Agent, scope record.Scope, checkout, project, home string) []HookFile {
	var shared, user string
	switch agent {
	case record.ClaudeCode:
		shared, user = ".claude/settings.json", "settings.json"
	case record.Codex:
		shared, user = ".codex/hooks.json", "hooks.json"
	case record.Gemini:
		shared, user = ".gemini/settings.json", "settings.json"
	case record.Copilot:
		shared, user = ".github/hooks/minectl.json", "hooks/minectl.json"
	default:
		return nil
	}
	var files []HookFile
	if scope == record.ScopeProject {
		files = append(files, HookFile{Path: filepath.Join(checkout, shared), Program: HookProgram})
	}
	switch {
	case agent == record.ClaudeCode && scope != record.ScopeGlobal:
		// Started in a subfolder, Claude Code reads this file and not the shared one.
		local := filepath.Join(project, ".claude", "settings.local.json")
		return append(files, HookFile{Path: local, Program: ownHookProgram(), Untracked: true})
	case scope != record.ScopeProject:
		return []HookFile{{Path: filepath.Join(ConfigDir(agent, home), user), Program: ownHookProgram()}}
	default:
		return files
	}
}

// ownHookProgram spells minehook for this machine alone: by its path only when it is not on the PATH.
func ownHookProgram() string {
	self, err := os.Executable()
	if _, missing := exec.LookPath(HookProgram); missing == nil || err != nil {
		return HookProgram
	}
	beside := filepath.Join(filepath.Dir(self), HookProgram)
	if _, err := exec.LookPath(beside); err != nil {
		return HookProgram
	}
	return beside
}

// HooksCannotRun reports whether minectl is only being tried out, with `go run`, so that no agent could call minehook.
func HooksCannotRun() bool {
	self, err := os.Executable()
	if err != nil || !version.BuiltByGoRun(self) {
		return false
	}
	_, missing := exec.LookPath(HookProgram)
	return missing != nil
}

// HookNote says what the person must still do before the agent calls a newly registered hook.
func HookNote(agent record.Agent) string {
	switch agent {
	case record.Codex:
		return "Codex runs a new hook only after you approve it: start codex in this repo and trust the hooks that it lists."
	case record.Gemini:
		return "Gemini CLI reads a repo's hooks only when it is started at the top of the repo; minectl setup covers subfolders too."
	default:
		return ""
	}
}

// hookEvents is every event that minehook answers. Registering them all at once, for every
// tool, keeps the registration stable: Codex asks for approval again whenever it changes.
func hookEvents(agent record.Agent) []string {
	switch agent {
	case record.Gemini:
		return []string{"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"}
	case record.Copilot:
		// Spelled this way, its events come with payloads like Claude Code's.
		return []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"}
	default:
		return []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "SubagentStart", "Stop"}
	}
}

const hookTimeoutSeconds = 5

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"`
	Seconds int    `json:"timeoutSec,omitempty"`
}

func hookEntry(agent record.Agent, program string) any {
	command := shell.Quote(program)
	if agent != record.ClaudeCode {
		command += " --agent " + string(agent)
	}
	// Some clients block the call on a failed hook, as when a teammate lacks minehook.
	handler := hookHandler{Type: "command", Command: command + " 2>/dev/null || true"}
	switch agent {
	case record.Copilot:
		handler.Seconds = hookTimeoutSeconds
		return handler
	case record.Gemini:
		handler.Timeout = hookTimeoutSeconds * 1000
	default:
		handler.Timeout = hookTimeoutSeconds
	}
	return map[string][]hookHandler{"hooks": {handler}}
}

// isHookCommand reports whether a command line does nothing but call minehook.
func isHookCommand(line string) bool {
	commands := shell.Commands(line)
	return len(commands) > 0 && commands[0].Program() == HookProgram &&
		(len(commands) == 1 || (len(commands) == 2 && commands[1].Program() == "true"))
}
