// Package written finds what a checkout and the person's own files already say.
package written

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"minectl/graduate/internal/markdown"
	"minectl/internal/agents"
	"minectl/internal/check"
	"minectl/internal/config"
	"minectl/internal/record"
	"minectl/internal/repo"
	"minectl/internal/textfile"
	"minectl/internal/words"
)

// Index holds the passages of the instruction files, skills, records, notes and checks.
type Index struct {
	parser   words.Parser
	passages []record.Passage
	claims   []claim
	byStem   map[string][]int // indexes of claims
	checks   []check.File
	seen     map[string]bool
}

// claim is one or two sentences of a passage.
type claim struct {
	statement
	passage int
}

// Survey reads the files. loaded is what the project's agents load.
func Survey(paths config.Paths, checkout repo.Checkout, loaded []agents.Instruction) *Index {
	x := &Index{byStem: map[string][]int{}, seen: map[string]bool{}, checks: check.Load(paths, checkout.Root, checkout.Project)}
	for _, file := range loaded {
		if x.isNew(file.Path) {
			doc := markdown.Parse(file.Text)
			x.addEntries(file.Path, record.ArtifactInstruction, doc, doc.Entries)
		}
	}
	x.addFile(filepath.Join(checkout.Project, agents.PersonalFile))
	x.addFile(filepath.Join(checkout.Project, agents.ClaudeLocalFile))
	for _, agent := range record.Agents() {
		// What the repository tells an agent that this person does not use is still written down.
		x.addFile(filepath.Join(checkout.Root, agents.ProjectFile(agent)))
		for _, dir := range agents.SkillDirs(agent) {
			x.addSkills(filepath.Join(checkout.Root, dir), true)
		}
		for _, dir := range agents.UserSkillDirs(agent, paths.Home) {
			x.addSkills(dir, false)
		}
	}
	x.addDocuments(DecisionDir(checkout.Root), record.ArtifactADR)
	x.addDocuments(PlanDir(checkout.Root), record.ArtifactPlan)
	x.addDocuments(NoteDir(checkout.Root), record.ArtifactNote)
	x.addDocuments(agents.MemoryDir(checkout.Project, paths.Home), record.ArtifactNote)
	return x
}

func (x *Index) isNew(path string) bool {
	if x.seen[path] {
		return false
	}
	x.seen[path] = true
	_, err := os.Stat(path)
	return err == nil
}

func (x *Index) addFile(path string) {
	if x.isNew(path) {
		doc := Read(path)
		x.addEntries(path, record.ArtifactInstruction, doc, doc.Entries)
	}
}

func (x *Index) addSkills(dir string, withBody bool) {
	if !x.isNew(dir) {
		return
	}
	skills, _ := os.ReadDir(dir) // an unreadable folder says nothing
	for _, skill := range skills[:min(len(skills), maxFiles)] {
		path := filepath.Join(dir, skill.Name(), "SKILL.md")
		doc := Read(path)
		if len(doc.Lines) == 0 {
			continue
		}
		x.addHead(path, record.ArtifactSkill, doc, strings.ReplaceAll(skill.Name(), "-", " ")+"\n"+doc.Field("description"))
		if withBody {
			x.addEntries(path, record.ArtifactSkill, doc, doc.Entries)
		}
	}
}

func (x *Index) addDocuments(dir string, artifact record.Artifact) {
	if dir == "" {
		return
	}
	for _, path := range Documents(dir) {
		doc := Read(path)
		if !InForce(doc) {
			continue
		}
		x.addHead(path, artifact, doc, doc.Title()+"\n"+doc.Field("description"))
		if decision, ok := doc.Under("decision outcome", "decision", "solution"); ok && artifact != record.ArtifactPlan {
			x.addEntries(path, artifact, doc, []markdown.Entry{decision})
		}
	}
}

func (x *Index) addHead(path string, artifact record.Artifact, doc *markdown.Doc, text string) {
	x.add(record.Passage{Path: path, Line: 1, Text: strings.TrimSpace(text), Artifact: artifact, Marker: doc.Marker})
}

func (x *Index) addEntries(path string, artifact record.Artifact, doc *markdown.Doc, entries []markdown.Entry) {
	for _, e := range entries {
		x.add(record.Passage{Path: path, Line: e.Start + 1, Text: e.Text, Artifact: artifact, Marker: cmp.Or(e.Marker, doc.Marker)})
	}
}

func (x *Index) add(passage record.Passage) {
	sentences := words.Sentences(passage.Text)
	for i := range sentences {
		x.addClaim(sentences[i])
		if i > 0 {
			x.addClaim(sentences[i-1] + " " + sentences[i])
		}
	}
	x.passages = append(x.passages, passage)
}

func (x *Index) addClaim(text string) {
	c := claim{x.read(text), len(x.passages)}
	for stem, word := range c.terms {
		if !word.Light {
			x.byStem[stem] = append(x.byStem[stem], len(x.claims))
		}
	}
	x.claims = append(x.claims, c)
}

// Find returns the passage that already says what the proposal would, if there is one.
func (x *Index) Find(p record.Proposal) (record.Passage, bool) {
	if passage, ok := x.findCheck(p.Pattern.Check); ok {
		return passage, true
	}
	if i := slices.IndexFunc(x.passages, func(w record.Passage) bool { return w.Marker == p.ID }); i >= 0 {
		return x.passages[i], true
	}
	// The title alone can decide, and so can most of the person's own wordings.
	quotes := wordings(p.Pattern)
	votes := x.echoesOfCore(p.Title, quotes)
	for passage, likeness := range x.echoes(x.read(p.Title)) {
		votes[passage] += likeness
	}
	for _, quote := range quotes {
		for passage, likeness := range x.echoes(x.read(quote)) {
			votes[passage] += likeness / float64(len(quotes))
		}
	}
	best, most := -1, minLikeness
	for passage, vote := range votes {
		// A procedure is written down by a skill's description, not by a step of another skill.
		if w := x.passages[passage]; p.Pattern.Kind == record.PatternWorkflow && w.Artifact == record.ArtifactSkill && w.Line > 1 {
			continue
		}
		if vote > most || vote == most && passage < best {
			best, most = passage, vote
		}
	}
	if best < 0 {
		return record.Passage{}, false
	}
	return x.passages[best], true
}

// wordings returns the person's latest quotes.
func wordings(p record.Pattern) []string {
	const enough = 8
	var quotes []string
	for _, e := range slices.Backward(p.Evidence) {
		if e.Role == record.RoleHuman && len(quotes) < enough {
			quotes = append(quotes, e.Quote)
		}
	}
	return quotes
}

func (x *Index) findCheck(want *record.Check) (record.Passage, bool) {
	substance := func(c record.Check) record.Check {
		c.Version, c.Name, c.Action, c.Reason, c.AgentOnly = 0, "", "", "", false
		return c
	}
	for _, file := range x.checks {
		if want != nil && file.Err == nil && reflect.DeepEqual(substance(file.Check), substance(*want)) {
			text, _, _ := textfile.Read(file.Path, agents.MaxInstructionBytes)
			return record.Passage{
				Path: file.Path, Line: 1, Text: file.Check.Reason, Artifact: record.ArtifactHook, Marker: record.MarkerID(text),
			}, true
		}
	}
	return record.Passage{}, false
}
