package effects

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"minectl/internal/agents"
	"minectl/internal/record"
	"minectl/internal/shell"
)

// countUses counts what the exchange reached for. Each thing counts once in an exchange.
func (m *Meter) countUses(x exchange) {
	for _, g := range m.gauges {
		if !g.isOnDemand() {
			continue
		}
		at := slices.IndexFunc(x.events, g.usedBy)
		// An exchange that edits the file is work on it, not use of it.
		if at < 0 || x.events[at].Time.Before(g.Since) || slices.ContainsFunc(x.events, g.editedBy) {
			continue
		}
		g.uses = append(g.uses, moment{x.sitting, x.events[at].Time})
		g.countSkipped(x.events[at:])
	}
	for _, e := range x.events {
		name := memoryTool(e)
		if name == "" {
			continue
		}
		if m.tools[name] == nil {
			name = strings.Clone(name)
			m.tools[name] = &gauge{Written: record.Written{Key: "tool:" + name, Title: name, Artifact: record.ArtifactTool}}
		}
		m.tools[name].uses = append(m.tools[name].uses, moment{x.sitting, e.Time})
	}
}

// ending is how any spelling of the file's path ends, from whichever worktree or folder.
func (g *gauge) ending() string {
	file := filepath.ToSlash(g.Path)
	if base := path.Base(file); base != skillFile && len(base) > len("notes.md") {
		return base
	}
	return path.Join(path.Base(path.Dir(file)), path.Base(file))
}

func (g *gauge) isFile(file string) bool {
	return g.Path != "" && strings.HasSuffix("/"+file, "/"+g.ending())
}

func (g *gauge) editedBy(e record.Event) bool {
	return e.Call != nil && e.Call.Action == record.ActionEdit && slices.ContainsFunc(e.Call.Paths, g.isFile)
}

func (g *gauge) usedBy(e record.Event) bool {
	if e.Call == nil {
		return g.Artifact == record.ArtifactSkill && e.Kind.Role() == record.RoleHuman && g.isInvoked(e.Text)
	}
	switch e.Call.Action {
	case record.ActionSkill:
		return g.Artifact == record.ArtifactSkill && e.Text == skillName(g.Path)
	case record.ActionRead:
		return slices.ContainsFunc(e.Call.Paths, g.isFile)
	case record.ActionShell:
		return strings.Contains(e.Text, path.Base(g.Path)) && slices.ContainsFunc(shell.Commands(e.Text), g.printedBy)
	default:
		return false
	}
}

func (g *gauge) printedBy(c shell.Command) bool {
	return slices.Contains([]string{"cat", "sed", "head", "tail", "nl", "bat", "less"}, c.Program()) &&
		len(c.Writes) == 0 && slices.ContainsFunc(c.Args[1:], g.isFile)
}

// isInvoked reports whether a person called the skill by name: /name at the start, or Codex's $name anywhere.
func (g *gauge) isInvoked(text string) bool {
	name := skillName(g.Path)
	if !strings.Contains(text, name) {
		return false
	}
	for i, word := range strings.Fields(text) {
		word, _, _ = strings.Cut(strings.TrimPrefix(word, "["), "]")
		if word = strings.TrimRight(word, ".,:"); word == "$"+name || i == 0 && word == "/"+name {
			return true
		}
	}
	return false
}

const skillFile = "SKILL.md"

// skillName is the name of a skill's folder, or of a command's file.
func skillName(file string) string {
	if filepath.Base(file) == skillFile {
		return filepath.Base(filepath.Dir(file))
	}
	return strings.TrimSuffix(filepath.Base(file), ".md")
}

// memoryTool names the tool, if the call searches or reads a store of memories.
func memoryTool(e record.Event) string {
	if e.Call == nil {
		return ""
	}
	name := e.Call.Tool
	switch e.Call.Action {
	case record.ActionSkill:
		name = e.Text
	case record.ActionShell:
		return agents.MemoryCommand(e.Text)
	default:
	}
	if !agents.IsMemoryTool(name) {
		return ""
	}
	return name
}
