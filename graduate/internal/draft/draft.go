package draft

import (
	"fmt"
	"slices"
	"strings"

	"minectl/graduate/internal/edit"
	"minectl/internal/loading"
	"minectl/internal/record"
	"minectl/internal/redact"
	"minectl/internal/repo"
	"minectl/internal/text/plain"
)

// job is the drafting of one proposal.
type job struct {
	*Site
	p        record.Proposal
	tree     *edit.Tree
	notes    []string
	cautions []string
	// pointedTo holds the files that a new one switches off for some agent, and so tells it to read.
	pointedTo []string
	// inherited holds the shared layers and the needs of the artifact that this one replaces.
	inherited record.Draft
	// reached holds the files that each agent will load in every session, and extra what else it will, in tokens.
	reached map[record.Agent][]string
	extra   map[record.Agent]int
}

// Result is a draft, and what accepting it does besides writing files.
type Result struct {
	record.Draft
	Removal Removal // of the artifact that the proposal retires
	Main    string  // the artifact's own file
}

// Draft works out what accepting p would write now. all is the project's proposals.
func (s *Site) Draft(p record.Proposal, all []record.Proposal) Result {
	j := &job{Site: s, p: p, tree: s.Tree(), reached: map[record.Agent][]string{}, extra: map[record.Agent]int{}}
	removal := j.upkeep(all)
	own := len(j.tree.Layers())
	switch kind := KindOf(p.Artifact); {
	case !HasArtifact(p):
	case kind.draft == nil:
		j.fail("unknown artifact %q", p.Artifact)
	case !kind.Allows(p.Scope):
		j.fail("the artifact %s belongs in the repository, so it cannot be %s", p.Artifact, p.Scope)
	case kind.Standing && grantsPermission(p):
		j.fail("%s; make it a skill, or word it yourself", noStandingPermission)
	default:
		if kind.draft(j); len(j.reached) == 0 {
			j.fail("no agent would load it. %s", strings.Join(j.notes, " "))
		}
	}
	j.refuseLosses()
	j.cautionAboutFiles()
	j.cautionAboutSecrets()
	result := Result{Draft: j.result(), Removal: removal}
	laid := j.tree.Layers()[own:]
	if i := slices.IndexFunc(laid, func(l record.Layer) bool { return l.Shared == "" }); i >= 0 {
		result.Main = laid[i].Path
	}
	if i := slices.IndexFunc(result.Changes, func(c record.Change) bool { return c.Path == result.Main }); i > 0 {
		result.Changes = slices.Concat(result.Changes[i:i+1], result.Changes[:i], result.Changes[i+1:])
	}
	return result
}

// HasArtifact is false for upkeep that only edits or retires.
func HasArtifact(p record.Proposal) bool {
	u := p.Pattern.Upkeep
	if u != nil && len(u.Edits) > 0 {
		return false
	}
	return p.Pattern.Kind != record.PatternUpkeep || p.Pattern.Check != nil
}

func (j *job) result() record.Draft {
	d := record.Draft{Checkout: j.Checkout.Root, Branch: j.Checkout.Branch}
	if err := j.tree.Err(); err != nil {
		d.Obstacle = err.Error()
		return d
	}
	d.Changes = j.tree.Changes()
	d.Layers, d.Needs = slices.Concat(j.inherited.Layers, j.tree.Layers()),
		slices.Concat(j.inherited.Needs, j.tree.Needs())
	for _, agent := range j.Everywhere {
		if _, ok := j.reached[agent]; ok {
			d.Readers = append(d.Readers, agent)
		}
	}
	for _, agent := range j.audience() {
		if cost := j.cost(agent); cost*cost > d.Tokens*d.Tokens {
			d.Tokens = cost
		}
	}
	d.Notes, d.Cautions = slices.Concat(j.background(), j.notes, j.cautions), j.cautions
	if j.p.NeedsWording() {
		d.Obstacle = "it needs wording, since its title is only a quote or a symptom; " +
			"give it with `minectl proposals edit " + j.p.ID + "`"
	}
	if !j.Exists() && j.p.Scope != record.ScopeGlobal {
		d.Obstacle = j.Paths.Abbreviate(j.Checkout.Root) +
			" is not on this machine; name a checkout of it with --checkout"
	}
	return d
}

// background is what the person should know whatever the artifact.
func (j *job) background() []string {
	var notes []string
	if j.p.Remark != "" && j.p.Status != record.Retired {
		notes = append(notes, j.p.Remark)
	}
	// A skill that is amended, or a record that is superseded, speaks for itself in the diff.
	worthNaming := func(w *record.Passage) bool {
		return w != nil && w.Marker != j.p.ID && (w.Artifact == record.ArtifactInstruction ||
			!slices.ContainsFunc(j.tree.Changes(), func(c record.Change) bool { return c.Path == resolved(w.Path) }))
	}
	if w := j.p.Written; worthNaming(w) {
		place := fmt.Sprintf("%s:%d", j.Short(w.Path), w.Line)
		if since := SaidSince(j.p); since > 0 {
			notes = append(notes, fmt.Sprintf("Written down and still ignored: %s says it, and it came up in %s since.",
				place, plain.Count(since, "session")))
		} else {
			notes = append(notes, "Already written down in "+place+".")
		}
	}
	if w := j.p.Resembles; worthNaming(w) {
		notes = append(notes, fmt.Sprintf("It may be written down already. %s:%d says: “%s”",
			j.Short(w.Path), w.Line, redact.Text(plain.Clip(w.Text, oneLine))))
		if file := j.Written().CheckAt(w.Path); file.Path != "" && !file.Trusted {
			notes = append(notes, "That check is silent until you run `minectl checks trust`, which may be all it takes.")
		}
	}
	w, opposite := j.Written().Judged(j.p, record.Contradicts)
	if !opposite && KindOf(j.p.Artifact).Standing && HasArtifact(j.p) {
		w, opposite = j.Written().Contradiction(j.p.Title)
	}
	if u := j.p.Pattern.Upkeep; opposite && worthNaming(&w) && (u == nil || u.Retires != w.Marker) {
		notes = append(notes,
			fmt.Sprintf("%s:%d says the opposite; remove that if this replaces it.", j.Short(w.Path), w.Line))
	}
	if j.p.Suggested() {
		notes = append(notes, "The wording is minectl's suggestion, not your own words. Check it against the quotes.")
	}
	if note := j.taskNote(); note != "" {
		notes = append(notes, note)
	}
	if j.p.Family != "" && j.p.Scope == record.ScopeGlobal {
		notes = append(notes, "You say this in several projects, so it goes where all of them load it.")
	}
	return notes
}

// audience is the agents that the artifact should reach.
func (j *job) audience() []record.Agent {
	if j.p.Scope == record.ScopeGlobal {
		return j.Everywhere
	}
	return j.Agents
}

// reach records that the agent gets the artifact, and which files it will load in every session.
func (j *job) reach(agent record.Agent, alwaysLoaded ...string) {
	paths := j.reached[agent]
	for _, path := range alwaysLoaded {
		paths = append(paths, resolved(path))
	}
	j.reached[agent] = paths
}

// reachAudience records that every agent gets the artifact, at so many extra tokens in each session.
func (j *job) reachAudience(tokens int) {
	for _, agent := range j.audience() {
		j.reach(agent)
		j.extra[agent] += tokens
	}
}

// cost is the change in the tokens that the agent loads in every session.
func (j *job) cost(agent record.Agent) int {
	total := j.extra[agent]
	for _, c := range j.tree.Changes() {
		if _, loaded := j.alwaysLoads(agent, c.Path); loaded || slices.Contains(j.reached[agent], c.Path) {
			total += visibleTokens(agent, edit.Text(c.After)) - visibleTokens(agent, edit.Text(c.Before))
		}
	}
	return total
}

func visibleTokens(agent record.Agent, text string) int {
	return plain.Tokens(loading.Visible(agent, text))
}

func (j *job) say(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(j.notes, note) {
		j.notes = append(j.notes, note)
	}
}

func (j *job) fail(format string, args ...any) { j.tree.Fail(fmt.Errorf(format, args...)) }

// unused numbers a file name, given as its two ends, until nothing has it.
func (j *job) unused(stem, ending string) string {
	path := stem + ending
	for n := 2; j.tree.Exists(path); n++ {
		path = fmt.Sprintf("%s-%d%s", stem, n, ending)
	}
	return path
}

// exclude keeps an untracked file or folder of a checkout out of git, in every worktree.
func (j *job) exclude(name string) {
	file := j.Git.ExcludeFile()
	if file == "" {
		return
	}
	pattern := "/" + strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
	j.tree.Need(edit.Lines, file, pattern)
	if !slices.Contains(strings.Fields(j.tree.Read(file)), pattern) {
		j.tree.Share(edit.Lines, file, pattern, j.tree.Ensure(file, "")+pattern+"\n")
	}
}

// Warnings names the files of a shared artifact that git would leave out.
func (s *Site) Warnings(p record.Proposal) []string {
	var warnings []string
	for _, c := range p.Changes {
		name, inside := repo.Within(s.Checkout.Root, c.Path)
		shared := inside && p.Scope == record.ScopeProject && !strings.HasPrefix(name, ".git/") &&
			!strings.Contains(name, ".local.")
		if shared && !c.Deletes && s.Git.Ignores(c.Path) {
			warnings = append(warnings, name+" is git-ignored, so your team will not get it.")
		}
	}
	return warnings
}
