package written

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"minectl/internal/agents"
	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/redact"
	"minectl/internal/text/markdown"
	"minectl/internal/text/textfile"
	"minectl/internal/text/words"
)

// resembling is the similarity from which a passage is worth showing beside a proposal.
const resembling = 0.55

// Find returns the passage that surely says what the proposal would, if there is one.
func (x *Index) Find(p record.Proposal) (record.Passage, bool) {
	if sure, _ := x.Match(p); sure != nil {
		return *sure, true
	}
	return record.Passage{}, false
}

// Match is Find, and without a sure passage returns the closest doubtful one, if any is close.
func (x *Index) Match(p record.Proposal) (sure, doubtful *record.Passage) {
	// A hook that is ignored does not do the job. Only a trusted check is followed up by its effects.
	if w, ok := x.Judged(p, record.Ignored); ok && w.Artifact == record.ArtifactHook && !x.CheckAt(w.Path).Trusted {
		return nil, &w
	}
	if passage, ok := x.findCheck(p.Pattern.Check); ok {
		return &passage, nil
	}
	x.load()
	if i := slices.IndexFunc(x.passages, func(w record.Passage) bool { return w.Marker == p.ID }); i >= 0 {
		return new(x.passages[i]), nil
	}
	if passage, ok := x.Judged(p, record.AlreadyThere, record.Ignored); ok {
		return &passage, nil
	}
	title, core := read(p.Title), read(sharedWords(p))
	closest, bans := resembling, words.Negated(p.Title)
	contradicted, _ := x.Judged(p, record.Contradicts)
	for _, c := range x.near(title, core) {
		w := x.passages[c.passage]
		if w == contradicted || w.Path == contradicted.Path && w.Artifact == record.ArtifactSkill {
			continue
		}
		// A procedure is written down by a skill's description, not by a step of another skill.
		if p.Pattern.Kind == record.PatternWorkflow && w.Artifact == record.ArtifactSkill && w.Line > 1 {
			continue
		}
		opposed := c.Opposed(title.Claim)
		saysCore := len(core.Terms()) > 1 && c.says(core) && core.says(c.saying) && !bans && !opposed
		if !c.leans && (c.says(title) || saysCore) {
			return &w, nil
		}
		// A few shared words are alike more easily, so they count for less.
		if alike := max(c.Similarity(title.Claim), 0.7*c.Similarity(core.Claim)); alike > closest &&
			(!opposed || c.leans && bans && !strings.Contains(w.Text, " | ")) {
			doubtful, closest = &w, alike
		}
	}
	return nil, doubtful
}

// Judged returns the passage that a model found in one of these relations to the proposal, if it is still there.
func (x *Index) Judged(p record.Proposal, relations ...record.Relation) (record.Passage, bool) {
	if judged := p.Pattern.Existing; judged != nil && !p.Edited && slices.Contains(relations, judged.Relation) {
		for _, w := range x.Outline() {
			// The model was given the text without its secrets, and a worktree has the file under another path.
			if filepath.Base(w.Path) == filepath.Base(judged.Path) &&
				(w.Text == judged.Text || redact.Text(w.Text) == judged.Text) {
				return w, true
			}
		}
	}
	return record.Passage{}, false
}

// near returns the claims that share a word of substance with one of the texts, in the order of the files.
func (x *Index) near(texts ...saying) []claim {
	var found []int
	for _, text := range texts {
		for _, w := range text.Terms() {
			found = append(found, x.byStem[w.Stem]...)
		}
	}
	slices.Sort(found)
	claims := make([]claim, 0, len(found))
	for _, i := range slices.Compact(found) {
		claims = append(claims, x.claims[i])
	}
	return claims
}

// sharedWords is what most of the quotes have in common: a rule that the person tacks onto other requests.
func sharedWords(p record.Proposal) string {
	const fewest = 3
	if p.Edited {
		return ""
	}
	quotes, uses := wordings(p.Pattern), map[string]int{}
	var shared []string
	for _, quote := range quotes {
		seen := map[string]bool{}
		for _, w := range words.Parse(quote) { // "after" and "5" count too
			if seen[w.Stem] {
				continue
			}
			seen[w.Stem] = true
			if uses[w.Stem]++; uses[w.Stem] == max(2*len(quotes)/3+1, fewest) && !w.Against {
				shared = append(shared, w.Text)
			}
		}
	}
	return strings.Join(shared, " ")
}

// Contradiction returns an always-loaded entry that cannot be followed along with text, if there is one.
func (x *Index) Contradiction(text string) (record.Passage, bool) {
	for _, said := range Statements(markdown.Parse(markdown.Inline(text))) {
		for _, file := range x.always() {
			if i := slices.IndexFunc(file.statements, said.Contradicts); i >= 0 {
				b := file.statements[i].Block
				return record.Passage{
					Path: file.path, Line: b.Start + 1, Text: b.Text, Artifact: record.ArtifactInstruction,
					Marker: b.Marker,
				}, true
			}
		}
	}
	return record.Passage{}, false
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

// CheckAt returns the check file at a path, or the zero value.
func (x *Index) CheckAt(path string) check.File {
	if i := slices.IndexFunc(x.checks, func(file check.File) bool { return file.Path == path }); i >= 0 {
		return x.checks[i]
	}
	return check.File{}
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
				Path: file.Path, Line: 1, Text: file.Check.Reason, Artifact: record.ArtifactHook,
				Marker: record.MarkerID(text),
			}, true
		}
	}
	return record.Passage{}, false
}
