package draft

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"minectl/graduate/internal/edit"
	"minectl/internal/agents"
	"minectl/internal/check"
	"minectl/internal/record"
	"minectl/internal/repo"
	"minectl/internal/repotools"
	"minectl/internal/text/markdown"
	"minectl/internal/text/plain"
	"minectl/internal/text/textfile"
)

// earnsHook reports whether a check is both possible and earned.
func (s *Site) earnsHook(p record.Proposal) bool {
	recurs := p.Pattern.Occasions() >= s.Mining.HookSessions || SaidSince(p) > 0
	switch {
	case p.Pattern.Check != nil && check.Validate(completeCheck(p)) != nil:
		return false
	case recurs && s.heldByTool(p):
		return true
	case p.Pattern.Check == nil || !slices.ContainsFunc(s.Agents, hasHooks):
		return false
	case p.Pattern.Origin == record.OriginEffects:
		return true
	case p.Replay == nil || !p.Replay.SupportsHook():
		return false
	case p.Written == nil && agents.HooksCannotRun():
		return false // a written line works at once
	default:
		return recurs
	}
}

// heldByTool reports whether the repository's own linter or commit hooks can hold the proposal's rule.
func (s *Site) heldByTool(p record.Proposal) bool {
	_, held := s.toolSetting(p)
	return held
}

func (s *Site) toolSetting(p record.Proposal) (repotools.Setting, bool) {
	switch {
	case p.Text != "" || p.Pattern.Check == nil && p.Pattern.Kind != record.PatternRule:
		return repotools.Setting{}, false
	case p.Pattern.Check == nil:
		return repotools.HoldingStyle(s.Checkout.Root, p.Title, record.Marker(p.ID))
	default:
		return repotools.Holding(s.Checkout.Root, *p.Pattern.Check, record.Marker(p.ID))
	}
}

func (j *job) hook() {
	if setting, held := j.toolSetting(j.p); held && j.p.Scope == record.ScopeProject {
		j.tree.Write(j.inRoot(setting.File), setting.Text)
		j.say("The repository's own %s holds everyone to this, so no agent needs a hook. "+
			"For one of your own, accept it with `--scope personal`.", setting.Tool)
		j.reachAudience(0)
		return
	}
	c := j.checkToWrite()
	dir := map[record.Scope]string{
		record.ScopeProject:  check.Dir(j.Checkout.Root),
		record.ScopePersonal: check.Dir(j.Checkout.Project),
		record.ScopeGlobal:   check.GlobalDir(j.Paths),
	}[j.p.Scope]
	path := j.unused(filepath.Join(dir, c.Name), ".toml")
	text := cmp.Or(j.p.Text, string(check.Marshal(c)))
	if record.MarkerID(text) != j.p.ID {
		text = "# " + record.Marker(j.p.ID) + "\n" + text
	}
	if _, err := check.Parse(c.Name, text); err != nil {
		j.fail("its check is not valid: %w", err)
	}
	j.tree.Write(path, text)
	if name, ok := repo.Within(j.Checkout.Project, path); ok && j.p.Scope == record.ScopePersonal {
		j.exclude(name)
	}
	var unhooked []record.Agent
	for _, agent := range j.audience() {
		if j.registerFor(agent, agents.MomentsFor(agent, c)) {
			j.reach(agent)
		} else {
			unhooked = append(unhooked, agent)
			j.say("minehook cannot stop %s, which can only be told.", agents.Name(agent))
		}
	}
	if len(unhooked) > 0 && j.p.Written == nil && j.p.Scope != record.ScopePersonal {
		j.instruct(unhooked)
	}
	j.adviseOn(c)
}

// completeCheck fills in what a finder may leave out.
func completeCheck(p record.Proposal) record.Check {
	// Any rule can be a hook: with no moment of its own, it is recalled once the agent has edited.
	c := *cmp.Or(p.Pattern.Check, &record.Check{Action: record.CheckRemind, EndOfTurn: true, Paths: p.Pattern.Paths})
	c.Version = max(c.Version, c.LeastVersion())
	c.Action = cmp.Or(c.Action, record.CheckAsk)
	c.Name = check.Name(cmp.Or(c.Name, p.Title))
	if c.Reason == "" || p.Edited && p.Text == "" {
		c.Reason = Statement(p)
	}
	return c
}

func (j *job) checkToWrite() record.Check {
	c := completeCheck(j.p)
	c.Reason = markdown.Defuse(plain.Line(j.scrub(c.Reason)))
	switch r := j.p.Replay; {
	case j.p.Pattern.Check == nil:
		j.say("No call marks the moment of this rule, so it is recalled at the end of every turn with edits. "+
			"Give it a better one with `minectl proposals edit %s --as hook`.", j.p.ID)
	case r == nil:
	case r.TooOften():
		j.say("It would speak on more than one call in fifty.")
	case r.Stopped() > 0 && !r.SupportsDenial() && (c.Action == record.CheckDeny || !r.SupportsHook()):
		if c.Action == record.CheckDeny && j.p.Text == "" {
			c.Action = record.CheckRemind
			c.Version = c.LeastVersion()
		}
		j.say("History argues against stopping this: you let most of its hits pass, or asked for them.")
	}
	return c
}

var hooksOff = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"disableAllHooks"\s*:\s*true`) })

// register makes the agent call minehook for its personal instructions.
func (j *job) register(agent record.Agent) {
	if d := agents.HooksOf(agent); d != nil && !d.OwnPersonalFile {
		j.registerFor(agent, []agents.Moment{agents.SessionStart})
	}
}

// registerFor makes the agent call minehook at these moments, from one file, and is false for an agent that cannot.
func (j *job) registerFor(agent record.Agent, moments []agents.Moment) bool {
	files := agents.HookFiles(agent, j.p.Scope, j.Checkout.Root, j.Checkout.Project, j.Paths.Home)
	if len(files) == 0 {
		return false
	}
	file := files[max(0, slices.IndexFunc(files, func(file agents.HookFile) bool {
		settings, _ := textfile.ReadBytes(file.Path, agents.MaxInstructionBytes) // what cannot be read calls nothing
		return agents.HookRegistered(agent, settings, moments...)
	}))]
	before := j.tree.Read(file.Path)
	after, err := agents.RegisterHook(agent, []byte(before), cmp.Or(agents.HookProgramIn([]byte(before)), file.Program),
		moments...)
	if err != nil {
		j.fail("%s: %w", j.Short(file.Path), err)
	}
	if !j.tree.Exists(file.Path) {
		j.tree.Ensure(file.Path, "{}\n")
	}
	// What widens a registration is a layer of its own. Both stay until the last hook has gone.
	layer, other := string(agent), "wider "+string(agent)
	if agents.HookRegistered(agent, []byte(before)) {
		layer, other = other, layer
	}
	j.tree.Need(edit.Registration, file.Path, other)
	j.tree.Share(edit.Registration, file.Path, layer, string(after))
	if name, ok := repo.Within(j.Checkout.Project, file.Path); ok && file.Untracked {
		j.exclude(name)
	}
	if before != string(after) {
		j.explainRegistration(agents.HooksOf(agent))
	}
	if _, err := exec.LookPath(file.Program); err != nil {
		j.say("%s is not on your PATH, and until it is the hook does nothing; `minectl setup` installs it.",
			agents.HookProgram)
		if j.p.Artifact == record.ArtifactHook && j.p.Written == nil {
			j.say("For a written rule, which needs nothing installed, accept it with `--as instruction`.")
		}
	}
	if hooksOff().MatchString(before) {
		j.say("%s sets disableAllHooks, and while it does the hook does nothing.", j.Short(file.Path))
	}
	return true
}

func (j *job) explainRegistration(d *agents.HookDialect) {
	if d.Note != "" {
		j.say("%s", d.Note)
	}
	if d.SharedNote != "" && j.p.Scope == record.ScopeProject {
		j.say("%s", d.SharedNote)
	}
}

// adviseOn names the stronger guards that a path or text check can have.
func (j *job) adviseOn(c record.Check) {
	if check.GuardsCommits(c) && j.p.Scope == record.ScopeProject {
		j.say("To guard commits too, run `minectl checks run --install`.")
	}
}

// taskNote gives the command that hands the writing of a test to the agent, or "" if no test would guard the rule.
func (j *job) taskNote() string {
	if check.TestTask(j.p) == "" || j.heldByTool(j.p) {
		return ""
	}
	start := "minectl checks task " + j.p.ID
	for _, agent := range j.Agents {
		if command := agents.Of(agent).Start; command != "" {
			return "A test would catch this from everyone. To have your agent write it: " + command + ` "$(` + start + `)"`
		}
	}
	return "A test would catch this from everyone. `" + start + "` prints the task for your agent."
}
