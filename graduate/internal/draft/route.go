package draft

import (
	"cmp"
	"slices"

	"minectl/graduate/internal/written"
	"minectl/internal/agents"
	"minectl/internal/record"
	"minectl/internal/repo"
	"minectl/internal/text/words"
)

// oneLine is the most characters that still read as one instruction.
const oneLine = 240

// Route says what a proposal becomes, and for whom, when the person has not chosen.
func (s *Site) Route(p record.Proposal) (record.Artifact, record.Scope) {
	artifact := s.artifactFor(p)
	return artifact, s.ScopeFor(p, artifact)
}

func (s *Site) artifactFor(p record.Proposal) record.Artifact {
	if u := p.Pattern.Upkeep; u != nil && u.Artifact != "" {
		return u.Artifact
	}
	for _, kind := range Kinds() {
		if kind.suits != nil && kind.suits(s, p) && (!kind.Standing || !grantsPermission(p)) {
			return kind.Artifact
		}
	}
	return record.ArtifactInstruction
}

// SaidSince counts the occasions on which the person still had to say what was already written down.
func SaidSince(p record.Proposal) int {
	if p.Written == nil {
		return 0
	}
	later := slices.DeleteFunc(slices.Clone(p.Pattern.Evidence), func(e record.Evidence) bool {
		return !e.Time.After(p.Written.Since)
	})
	return record.Pattern{Evidence: later}.Occasions()
}

// ScopeFor is the scope that an artifact gets unless the person picks one.
func (s *Site) ScopeFor(p record.Proposal, artifact record.Artifact) record.Scope {
	switch {
	case KindOf(artifact).TeamOnly:
		return record.ScopeProject
	case artifact == record.ArtifactSkill && s.Amended(p) != "":
		return s.scopeOf(s.Amended(p))
	case p.Pattern.Origin == record.OriginRemember && p.Pattern.Scope != "" && p.Written == nil:
		return p.Pattern.Scope
	case artifact == record.ArtifactHook && s.heldByTool(p):
		return record.ScopeProject
	case p.Family != "" && artifact != record.ArtifactHook:
		return record.ScopeGlobal
	case p.Written != nil && p.Pattern.Scope == "":
		return s.scopeOf(p.Written.Path)
	case p.Pattern.Kind == record.PatternUpkeep && p.Pattern.Upkeep != nil && len(p.Pattern.Upkeep.Edits) > 0:
		return s.scopeOf(s.editPath(p.Pattern.Upkeep.Edits[0]))
	case p.Pattern.Scope != record.ScopeGlobal && artifact != record.ArtifactSkill &&
		!slices.ContainsFunc(s.Agents, takesPersonal):
		return record.ScopeProject
	case slices.Contains(record.Scopes(), p.Pattern.Scope):
		return p.Pattern.Scope
	case artifact == record.ArtifactNote && written.NoteDir(s.Checkout.Root) != "", len(p.Pattern.Paths) > 0:
		return record.ScopeProject
	default:
		return record.ScopePersonal
	}
}

// scopeOf says whom an existing file is for.
func (s *Site) scopeOf(path string) record.Scope {
	for _, agent := range s.Agents {
		if file, ok := s.alwaysLoads(agent, path); ok {
			return file.Scope
		}
	}
	switch _, inside := repo.Within(s.Checkout.Root, path); {
	case path == s.inMain(agents.PersonalFile) || path == s.inMain(agents.ClaudeLocalFile):
		return record.ScopePersonal
	case !inside || s.bounds().InConfig(path):
		return record.ScopeGlobal
	default:
		return record.ScopeProject
	}
}

// Moot says why the artifact has no place in this checkout, or returns "".
func (s *Site) Moot(p record.Proposal) string {
	switch {
	case (p.Artifact == record.ArtifactInstruction || ByAgent(p)) && !p.Chosen && grantsPermission(p):
		return noStandingPermission
	case !s.Exists() || p.Pattern.Kind == record.PatternUpkeep:
		return ""
	case p.Pattern.Skill != nil && p.Pattern.Skill.Amends != "" && s.Amended(p) == "":
		return "no skill or slash command here has that name"
	case p.Artifact == record.ArtifactPlan && !p.Chosen && written.PlanDir(s.Checkout.Root) == "":
		return "this repository keeps no plans"
	case p.Artifact == record.ArtifactComment && p.Pattern.Place != nil && !s.HasCode(*p.Pattern.Place):
		return cmp.Or(p.Pattern.Place.Symbol, p.Pattern.Place.Path) + " is gone"
	default:
		return ""
	}
}

const noStandingPermission = "a request to merge, deploy, publish or delete is no standing permission"

// grantsPermission reports whether a title that the person did not write would have an agent do such things unasked.
func grantsPermission(p record.Proposal) bool {
	return (wasMined(p) || ByAgent(p)) && words.GrantsPermission(p.Title)
}

// ByAgent reports whether the words are those that an agent passed on to be remembered.
func ByAgent(p record.Proposal) bool {
	return p.Pattern.Origin == record.OriginRemember && !p.Edited && p.Text == ""
}

// IsErrand reports whether a title that the person did not write only asks for a piece of work.
func IsErrand(p record.Proposal) bool { return wasMined(p) && words.IsErrand(p.Title) }

func wasMined(p record.Proposal) bool {
	mined := p.Pattern.Origin == record.OriginMiner || p.Pattern.Origin == record.OriginModel
	return mined && !p.Edited && p.Text == ""
}
