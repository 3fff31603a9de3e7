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

// Survey lists the files. loaded is what the project's agents load.
func Survey(paths config.Paths, checkout repo.Checkout, loaded []loading.File, folders []Folder) *Index {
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
		x.list(source{path, record.ArtifactSkill, true})
	}
	for _, name := range hookRules {
		x.list(source{filepath.Join(checkout.Root, name), record.ArtifactHook, true})
	}
	for _, folder := range folders {
		for _, path := range Documents(folder.Path) {
			x.list(source{path, folder.Artifact, folder.Artifact == record.ArtifactPlan})
		}
	}
	for _, file := range x.checks {
		x.state = fmt.Appendln(x.state, file.Path, file.Check)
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
		x.list(source{filepath.Join(dir, skill.Name(), "SKILL.md"), record.ArtifactSkill, headOnly})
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
		x.add(record.Passage{Path: s.path, Line: 1, Text: text, Artifact: s.artifact, Marker: doc.Marker}, "")
	}
	for _, b := range blocks {
		if !s.headOnly && (b.IsProse() || b.Kind == markdown.TableRow && b.Parent != nil) {
			x.add(record.Passage{
				Path: s.path, Line: b.Start + 1, Text: b.Text, Artifact: s.artifact,
				Marker: cmp.Or(b.Marker, doc.Marker),
			}, governing(b))
		}
	}
}

// add shows a passage behind the lead that governs it, if there is one.
func (x *Index) add(passage record.Passage, lead string) {
	sentences := words.Sentences(passage.Text)
	for i := range sentences {
		said, _ := words.SplitReason(withoutLabel(sentences[i]))
		x.addClaim(said, lead != "")
		if i > 0 && passage.Artifact == record.ArtifactInstruction {
			x.addClaim(sentences[i-1]+" "+sentences[i], lead != "")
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

// Outline lists each entry of the instruction files and each check, and every other document by its head.
func (x *Index) Outline() []record.Passage {
	x.load()
	outline := slices.DeleteFunc(slices.Clone(x.passages), func(p record.Passage) bool {
		return p.Artifact != record.ArtifactInstruction && p.Line > 1
	})
	for _, file := range x.checks {
		if file.Err == nil {
			text := check.Describe(file.Check) + "\n" + file.Check.Reason
			outline = append(outline, record.Passage{
				Path: file.Path, Line: 1, Text: text, Artifact: record.ArtifactHook,
			})
		}
	}
	return outline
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
