// Package written finds what a checkout and the person's own files already say. Start at [Survey] and [Index.Match].
package written

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"minectl/internal/agents"
	"minectl/internal/check"
	"minectl/internal/config"
	"minectl/internal/loading"
	"minectl/internal/record"
	"minectl/internal/repo"
	"minectl/internal/text/markdown"
	"minectl/internal/text/plain"
	"minectl/internal/text/textfile"
	"minectl/internal/text/words"
)

// Index holds the passages of the instruction files, skills, records, notes and checks.
// It lists the files at once, and reads them only when asked a question.
type Index struct {
	unread []source
	seen   map[string]bool
	state  []byte // the name, size and time of every file
	checks []check.File

	always   func() []stated // the files that are in every session
	passages []record.Passage
	claims   []claim
	byStem   map[string][]int // indexes of claims
}

type stated struct {
	path       string
	statements []Statement
}

type source struct {
	path     string
	artifact record.Artifact
	headOnly bool
	nested   bool // it holds only in its own folder
}

// claim is one or two sentences of a passage.
type claim struct {
	saying
	passage int
	// leans is true when it is not meant as it stands, so that it can be no more than a doubtful match.
	leans bool
}

// Folder holds documents of one kind.
type Folder struct {
	Path     string
	Artifact record.Artifact
}

// Survey lists the files. loaded is what the project's agents load, and nested the instruction files of subfolders.
func Survey(paths config.Paths, checkout repo.Checkout, loaded []loading.File, folders []Folder, nested ...string) *Index {
	x := &Index{
		byStem: map[string][]int{}, seen: map[string]bool{}, checks: check.Load(paths, checkout.Root, checkout.Project),
	}
	instructions := []string{
		filepath.Join(checkout.Project, agents.PersonalFile), filepath.Join(checkout.Project, agents.ClaudeLocalFile),
	}
	x.always = sync.OnceValue(func() (files []stated) {
		for _, file := range loaded {
			if !file.OnDemand && !slices.ContainsFunc(files, func(s stated) bool { return s.path == file.Path }) {
				files = append(files, stated{file.Path, Statements(markdown.Parse(file.Text))})
			}
		}
		return files
	})
	for _, file := range loaded {
		x.list(source{path: file.Path, artifact: record.ArtifactInstruction})
	}
	for _, agent := range agents.All() {
		// What the repository tells an agent that this person does not use is still written down.
		instructions = append(instructions, filepath.Join(checkout.Root, agents.ProjectFile(agent)))
	}
	hookRules, _ := doublestar.Glob(os.DirFS(checkout.Root), ".claude/hookify.*.md") // the pattern is valid
	for _, path := range instructions {
		x.list(source{path: path, artifact: record.ArtifactInstruction})
	}
	for _, agent := range agents.All() {
		for _, dir := range agents.SkillDirs(agent) {
			x.listSkills(filepath.Join(checkout.Root, dir), false)
		}
		for _, dir := range agents.UserSkillDirs(agent, paths.Home) {
			x.listSkills(dir, true)
		}
	}
	for _, path := range agents.CommandFiles(checkout.Root, paths.Home) {
		x.list(source{path: path, artifact: record.ArtifactSkill, headOnly: true})
	}
	for _, name := range hookRules {
		x.list(source{path: filepath.Join(checkout.Root, name), artifact: record.ArtifactHook, headOnly: true})
	}
	for _, agent := range agents.HookAgents() {
		x.list(source{path: filepath.Join(checkout.Root, agents.HooksOf(agent).Shared), artifact: record.ArtifactHook})
	}
	for _, folder := range folders {
		for _, path := range Documents(folder.Path) {
			x.list(source{path: path, artifact: folder.Artifact, headOnly: folder.Artifact == record.ArtifactPlan})
		}
	}
	for _, path := range nested {
		x.list(source{path: path, artifact: record.ArtifactInstruction, nested: true})
	}
	for _, file := range x.checks {
		x.state = fmt.Appendln(x.state, file.Path, file.Check, file.Trusted)
	}
	return x
}

func (x *Index) list(s source) {
	if x.seen[s.path] {
		return
	}
	x.seen[s.path] = true
	if info, err := os.Stat(s.path); err == nil {
		x.unread = append(x.unread, s)
		x.state = fmt.Appendln(x.state, s.path, info.Size(), info.ModTime().UnixNano())
	}
}

func (x *Index) listSkills(dir string, headOnly bool) {
	if x.seen[dir] {
		return
	}
	x.seen[dir] = true
	skills, _ := os.ReadDir(dir) // an unreadable folder says nothing
	for _, skill := range skills[:min(len(skills), maxFiles)] {
		x.list(source{path: filepath.Join(dir, skill.Name(), "SKILL.md"), artifact: record.ArtifactSkill, headOnly: headOnly})
	}
}

// Stamp changes whenever the answer of [Index.Find] may, and costs no reading.
func (x *Index) Stamp(p record.Proposal) string {
	sum := sha256.Sum256(fmt.Appendln(slices.Clip(x.state), p.Title, p.Pattern.Kind, p.Pattern.Check,
		wordings(p.Pattern),
		p.Edited, p.Pattern.Existing))
	return hex.EncodeToString(sum[:8])
}

func (x *Index) load() {
	for _, s := range x.unread {
		x.loadSource(s)
	}
	x.unread = nil
}

func (x *Index) loadSource(s source) {
	if s.artifact == record.ArtifactHook && filepath.Ext(s.path) == ".json" {
		data, _ := textfile.ReadBytes(s.path, agents.MaxInstructionBytes) // an unreadable file says nothing
		for _, hook := range agents.OtherHooks(data) {
			x.add(record.Passage{Path: s.path, Line: 1, Text: hook, Artifact: s.artifact}, "", true)
		}
		return
	}
	doc := Read(s.path)
	head, blocks := doc.Title(), doc.Blocks
	switch s.artifact {
	case record.ArtifactInstruction:
	case record.ArtifactSkill:
		head = skillHead(s.path, doc)
	case record.ArtifactHook:
		if doc.Field("enabled") == "false" {
			return
		}
		head = opening(doc)
	default:
		if !InForce(doc) {
			return
		}
		// The rest of a record may argue for what was not chosen.
		blocks = nil
		if decision, ok := doc.Under("decision outcome", "decision", "solution"); ok {
			blocks = []*markdown.Block{{Entry: decision, Kind: markdown.Paragraph}}
		}
	}
	if s.artifact != record.ArtifactInstruction {
		text := strings.TrimSpace(head + "\n" + doc.Field("description"))
		x.add(record.Passage{Path: s.path, Line: 1, Text: text, Artifact: s.artifact, Marker: doc.Marker}, "", false)
	}
	for _, b := range blocks {
		if !s.headOnly && (b.IsProse() || b.Kind == markdown.TableRow && b.Parent != nil) {
			x.add(record.Passage{
				Path: s.path, Line: b.Start + 1, Text: b.Text, Artifact: s.artifact,
				Marker: cmp.Or(b.Marker, doc.Marker),
			}, governing(b), s.nested || strings.Contains(b.Text, "~~"))
		}
	}
}

// add shows a passage behind the lead that governs it, if there is one.
func (x *Index) add(passage record.Passage, lead string, leans bool) {
	leans = leans || lead != ""
	sentences := words.Sentences(passage.Text)
	for i := range sentences {
		said, _ := words.SplitReason(withoutLabel(sentences[i]))
		x.addClaim(said, leans)
		if i > 0 && passage.Artifact == record.ArtifactInstruction {
			x.addClaim(sentences[i-1]+" "+sentences[i], leans)
		}
	}
	if lead != "" {
		passage.Text = lead + ": " + passage.Text
	}
	x.passages = append(x.passages, passage)
}

func (x *Index) addClaim(text string, leans bool) {
	c := claim{read(text), len(x.passages), leans}
	for _, word := range c.Terms() {
		if !word.Light {
			x.byStem[word.Stem] = append(x.byStem[word.Stem], len(x.claims))
		}
	}
	x.claims = append(x.claims, c)
}

// skillHead is a skill's name, or a slash command's with its opening words when it has no description.
func skillHead(path string, doc *markdown.Doc) string {
	name := filepath.Base(path)
	if name == "SKILL.md" {
		return strings.ReplaceAll(filepath.Base(filepath.Dir(path)), "-", " ")
	}
	if name, _, _ = strings.Cut("/"+name, "."); doc.Field("description") == "" {
		return name + "\n" + opening(doc)
	}
	return name
}

func opening(doc *markdown.Doc) string {
	const longest = 300
	if len(doc.Entries) == 0 {
		return doc.Title()
	}
	return plain.Clip(doc.Entries[0].Text, longest)
}

// Outline lists each check, then each entry of the instruction files and every other document by its head.
// Nested files come last, so that a list which is cut short loses those.
func (x *Index) Outline() (outline []record.Passage) {
	x.load()
	for _, file := range x.checks {
		if file.Err == nil {
			text := check.Describe(file.Check) + "\n" + file.Check.Reason
			outline = append(outline, record.Passage{
				Path: file.Path, Line: 1, Text: text, Artifact: record.ArtifactHook,
			})
		}
	}
	return append(outline, slices.DeleteFunc(slices.Clone(x.passages), func(p record.Passage) bool {
		return p.Artifact != record.ArtifactInstruction && p.Line > 1
	})...)
}

// withoutLabel drops a bold label such as "**Important:**" from the start of a sentence.
func withoutLabel(sentence string) string {
	for _, end := range []string{":** ", "**: "} {
		if label, rest, ok := strings.Cut(sentence, end); ok && strings.HasPrefix(label, "**") &&
			!strings.Contains(label, " ") {
			return rest
		}
	}
	return sentence
}
