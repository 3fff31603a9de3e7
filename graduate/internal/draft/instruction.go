package draft

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"minectl/graduate/internal/edit"
	"minectl/graduate/internal/written"
	"minectl/internal/agents"
	"minectl/internal/loading"
	"minectl/internal/record"
	"minectl/internal/text/markdown"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

const emphasis = "**Important:** "

func (j *job) instruction() {
	if r := j.p.Replay; r != nil && !r.SupportsHook() && (r.Why != "" || r.Stopped() > 0) {
		j.say("Not offered as a hook: a check %s.%s", r.Summary(), strings.TrimRight(" "+r.Why, " "))
	}
	readers := j.audience()
	if w := j.p.Written; w != nil && w.Artifact == record.ArtifactInstruction && j.scopeOf(w.Path) == j.p.Scope &&
		j.p.Status != record.Retired {
		// An agent that does not load the entry needs no stronger words, only the entry.
		if unaware := j.unawareOf(w.Path); len(unaware) > 0 {
			readers = unaware
		} else if j.reword(*w) {
			return
		}
	}
	j.instruct(readers)
}

// unawareOf lists the agents that could load a file of the proposal's scope, and do not load this one.
func (j *job) unawareOf(path string) []record.Agent {
	return slices.DeleteFunc(slices.Clone(j.Agents), func(agent record.Agent) bool {
		return j.p.Scope == record.ScopePersonal ||
			slices.ContainsFunc(j.loads(agent), func(file loading.File) bool { return file.Path == resolved(path) })
	})
}

// instruct adds the proposal's line where these agents load it.
func (j *job) instruct(readers []record.Agent) {
	if j.p.Artifact != record.ArtifactInstruction && j.p.Pattern.NeedsWording && !j.p.Edited {
		return // its check says what to do, and its title does not
	}
	text, globs := Statement(j.p), j.globs()
	if text == "" {
		j.fail("it has no wording; give it one with `minectl proposals edit %s`", j.p.ID)
	}
	lacksRules := func(a record.Agent) bool { return len(j.settings(a).Rules) == 0 }
	if len(globs) > 0 && j.p.Scope == record.ScopeProject && !slices.ContainsFunc(readers, lacksRules) {
		var written []agents.Rules
		for _, agent := range readers {
			rules := j.settings(agent).Rules
			if !slices.ContainsFunc(rules, func(r agents.Rules) bool { return slices.Contains(written, r) }) {
				j.addRule(agent, globs, j.line(text))
				written = append(written, rules[0])
			}
			j.reach(agent)
		}
		return
	}
	if len(globs) > 0 {
		text = "In `" + strings.Join(globs, "`, `") + "`: " + text
	}
	if steps := j.commandsInLine(); steps != "" && !j.p.Edited {
		text += " Run " + steps + "."
	}
	paths := j.targets(readers)
	for _, path := range paths {
		// For a file that has the entry, the import that targets has added is enough.
		if w := j.p.Written; w == nil || j.p.Status == record.Retired || resolved(w.Path) != path ||
			len(j.unawareOf(path)) == 0 {
			j.addEntry(path, j.line(text))
		}
	}
	j.keepBudget(paths)
}

// commandsInLine spells out a short procedure that has not yet earned a skill.
func (j *job) commandsInLine() string {
	const most = 4
	var commands []string
	for _, step := range j.p.Pattern.Steps {
		if step.Command != "" && !strings.Contains(j.p.Title, step.Command) {
			commands = append(commands, markdown.Code(step.Command))
		}
	}
	if line := strings.Join(commands, ", then "); len(commands) == len(j.p.Pattern.Steps) && len(commands) <= most &&
		len(line) <= oneLine {
		return line
	}
	return ""
}

func (j *job) addEntry(path, entry string) {
	doc := markdown.Parse(j.tree.Read(path))
	section, ok := place(doc, j.p)
	if ok {
		j.tree.Need(edit.Lines, path, "## "+doc.Sections[section].Title)
	} else {
		var text string
		title := defaultHeading(j.p)
		if slices.ContainsFunc(doc.Sections, func(s markdown.Section) bool { return s.Title == title && !s.Generated }) {
			title = "Other " + strings.ToLower(title)
		}
		text, section = doc.AddHeading(title)
		j.tree.Share(edit.Lines, path, "## "+title, text)
		doc = markdown.Parse(text)
	}
	j.tree.Write(path, doc.AddEntry(min(section, len(doc.Sections)-1), entry, j.p.ID))
}

// globs returns the pattern's paths that are safe to write into front matter.
func (j *job) globs() []string {
	paths := slices.Clone(j.p.Pattern.Paths)
	if place := j.p.Pattern.Place; place != nil && len(paths) == 0 {
		paths = []string{place.Path}
	}
	return slices.DeleteFunc(paths, func(glob string) bool {
		return j.p.Scope == record.ScopeGlobal || !filepath.IsLocal(glob) || !doublestar.ValidatePattern(glob) ||
			glob != plain.Line(glob) || strings.ContainsAny(glob, "`\"'\\:#") || strings.Contains(glob, "---")
	})
}

// addRule adds the entry to the agent's rule file for exactly these paths.
func (j *job) addRule(agent record.Agent, globs []string, entry string) {
	rules := j.settings(agent).Rules[0]
	name := cmp.Or(plain.Slug(strings.Join(globs, " ")), "paths")
	path := j.unused(filepath.Join(j.inRoot(rules.Dir), name), rules.Suffix)
	for _, file := range j.loads(agent) {
		if file.Scope == record.ScopeProject && file.Importer == "" && slices.Equal(file.Globs, globs) {
			path = file.Path
		}
	}
	doc := markdown.Parse(j.tree.Ensure(path, fmt.Sprintf(rules.Header, strings.Join(globs, rules.Separator))))
	section, ok := place(doc, j.p)
	if !ok {
		section = len(doc.Sections) - 1
	}
	j.tree.Write(path, doc.AddEntry(section, entry, j.p.ID))
	j.say("It loads only once the agent works on %s.", strings.Join(globs, " or "))
}

// Rewordable reports whether there is still a stronger way to put the passage.
func Rewordable(w record.Passage) bool {
	return w.Artifact == record.ArtifactInstruction && !isStressed(w.Text)
}

func isStressed(entry string) bool { return strings.Contains(strings.ToUpper(entry), "IMPORTANT") }

// reword stresses an entry that is ignored, or puts the person's new wording in its place.
func (j *job) reword(w record.Passage) bool {
	if _, err := j.bounds().Resolve(w.Path); err != nil {
		return false // as for a file above the repository
	}
	doc := markdown.Parse(j.tree.Read(w.Path))
	i := slices.IndexFunc(doc.Entries, func(e markdown.Entry) bool { return e.Text == w.Text })
	if i < 0 || !j.p.Edited && !Rewordable(w) {
		return false
	}
	doc = markdown.Parse(j.tree.Ensure(w.Path, ""))
	entry := doc.Entries[i]
	lines := slices.Clone(doc.Lines[entry.Start:entry.End])
	first, _, _ := strings.Cut(entry.Text, " ")
	lead := lines[0][:max(strings.Index(lines[0], first+" "), 0)]
	if j.p.Edited {
		lines = []string{lead + replaced(entry, j.line(Statement(j.p)))}
	} else {
		lines[0] = lead + emphasis + lines[0][len(lead):]
		j.say("This stresses the entry as it stands. To word it anew, edit the proposal.")
	}
	// A marker would cut a nested list in two.
	if entry.Marker == "" && (entry.Alone || !entry.Item) {
		lines = append(lines, markdown.Comment(j.p.ID))
	}
	j.tree.Write(w.Path, doc.Splice(entry.Start, entry.End, lines...))
	j.reachAudience(0)
	return true
}

// replaced keeps those sentences of somebody's entry that are about something other than the new wording.
func replaced(entry markdown.Entry, wording string) string {
	sentences := words.Sentences(entry.Text)
	rule, _, _ := strings.Cut(wording, " Why: ")
	if entry.Marker != "" || len(sentences) < 2 || len(words.Sentences(rule)) > 1 {
		return wording
	}
	closest := slices.MaxFunc(sentences, func(a, b string) int {
		return cmp.Compare(words.Similarity(a, wording), words.Similarity(b, wording))
	})
	return strings.Replace(entry.Text, closest, wording, 1)
}

// point keeps one line, in what the agents always load, that leads them to a file or folder.
func (j *job) point(readers []record.Agent, to, purpose string) {
	name := j.Short(to)
	var unaware []record.Agent
	for _, agent := range readers {
		i := slices.IndexFunc(j.loads(agent), func(f loading.File) bool {
			return !f.OnDemand && (f.Scope == j.p.Scope || f.Scope == record.ScopeProject) &&
				strings.Contains(f.Text, name)
		})
		if i < 0 {
			unaware = append(unaware, agent)
			continue
		}
		j.tree.Need(edit.Lines, j.loads(agent)[i].Path, "pointer "+name)
		if importer := j.loads(agent)[i].Importer; importer != "" {
			j.tree.Need(edit.Lines, importer, "import")
		}
		j.reach(agent)
	}
	for _, path := range j.targets(unaware) {
		text := j.tree.Read(path)
		if !strings.Contains(text, name) {
			if blocks := markdown.Parse(text).Blocks; len(blocks) > 0 && written.Limit(blocks[len(blocks)-1]) != "" {
				text = document(text, "## See also")
			}
			text = document(text, purpose+" "+markdown.Code(name)+".")
		}
		j.tree.Share(edit.Lines, path, "pointer "+name, text)
	}
}
