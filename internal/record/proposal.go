package record

import (
	"strings"
	"time"
)

// Status is where a proposal stands.
type Status string

// The statuses.
const (
	Pending  Status = "pending"
	Snoozed  Status = "snoozed"
	Accepted Status = "accepted"
	Rejected Status = "rejected"
	Retired  Status = "retired"
)

// Statuses lists every status.
func Statuses() []Status { return []Status{Pending, Snoozed, Accepted, Rejected, Retired} }

// Artifact is what a pattern becomes.
type Artifact string

// The artifacts. Their table is in graduate/internal/draft/artifacts.go.
const (
	ArtifactInstruction Artifact = "instruction"
	ArtifactHook        Artifact = "hook"
	ArtifactSkill       Artifact = "skill"
	ArtifactADR         Artifact = "adr"
	ArtifactPlan        Artifact = "plan"
	ArtifactNote        Artifact = "note"
	ArtifactComment     Artifact = "comment"
)

// Scope says whom an artifact is for.
type Scope string

// The scopes.
const (
	ScopeProject  Scope = "project"
	ScopePersonal Scope = "personal"
	ScopeGlobal   Scope = "global"
)

// Scopes lists every scope.
func Scopes() []Scope { return []Scope{ScopeProject, ScopePersonal, ScopeGlobal} }

// Proposal is a pattern drafted as an artifact, with the person's verdict.
type Proposal struct {
	ID       string   `json:"id"`
	Project  string   `json:"project"`
	Status   Status   `json:"status"`
	Title    string   `json:"title"`
	Edited   bool     `json:"edited,omitempty"` // the person worded it, so mining leaves the wording alone
	Pattern  Pattern  `json:"pattern"`
	Artifact Artifact `json:"artifact"`
	Scope    Scope    `json:"scope"`
	Chosen   bool     `json:"chosen,omitempty"` // the person picked the artifact or scope, so routing leaves them alone
	// Text is the person's own version of the artifact's main file.
	Text   string  `json:"text,omitempty"`
	Replay *Replay `json:"replay,omitempty"`
	// Errand is true when the title is a quote that adds nothing to the moment at which it was said.
	Errand bool `json:"errand,omitempty"`
	// Written is where the files already say it.
	Written *Passage `json:"written,omitempty"`
	// Resembles is a passage that may say it already. It is only shown, and retires nothing.
	Resembles *Passage `json:"resembles,omitempty"`
	// Surveyed is the state of the files when that was last looked for.
	Surveyed string `json:"surveyed,omitempty"`
	// Family is shared by the proposals that make the same point in several projects.
	Family string `json:"family,omitempty"`
	// Remark says why minectl itself retired the proposal, or offers it again.
	Remark string `json:"remark,omitempty"`
	// Successor is the proposal that this one was merged into, or that retired it.
	Successor string `json:"successor,omitempty"`

	// The draft is made afresh from the files whenever it is shown, and stored only once accepted.
	Draft

	Created      time.Time `json:"created"`
	Decided      time.Time `json:"decided,omitzero"`
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
}

// NeedsWording reports whether the title is still only a quote or a symptom, which cannot be accepted.
// A hook is worded by its check, unless that only names a moment. Then the quote is all that
// the agent is told, so history must bear it out, and it must add something to that moment.
func (p Proposal) NeedsWording() bool {
	proved := p.Artifact == ArtifactHook && p.Pattern.Check != nil && p.Replay != nil &&
		(!p.Replay.Moment || p.Replay.SupportsHook() && !p.Errand)
	return p.Pattern.NeedsWording && !p.Edited && p.Text == "" && !proved
}

// Suggested reports whether the title is minectl's sentence, and not the person's.
func (p Proposal) Suggested() bool { return p.Pattern.Suggested && !p.Edited }

// Sessions counts the sessions behind the pattern.
func (p Pattern) Sessions() int {
	seen := map[string]bool{}
	for _, e := range p.Evidence {
		seen[e.Session] = true
	}
	return len(seen)
}

// Draft is what accepting a proposal writes, or wrote.
type Draft struct {
	Checkout string   `json:"checkout,omitempty"`
	Branch   string   `json:"branch,omitempty"`
	Changes  []Change `json:"changes,omitempty"` // one for each file, the artifact's own first
	Readers  []Agent  `json:"readers,omitempty"` // who will load it
	Tokens   int      `json:"tokens,omitempty"`  // the change in always-loaded tokens
	Notes    []string `json:"notes,omitempty"`   // what the person should know before accepting
	// Obstacle says why it cannot be accepted as it is.
	Obstacle string `json:"obstacle,omitempty"`
	// Cautions are the notes that the person must answer themselves: agreeing in advance does not cover them.
	Cautions []string `json:"cautions,omitempty"`

	// Layers are the changes step by step, which undo takes off in reverse.
	Layers []Layer `json:"layers,omitempty"`
	// Needs names the shared layers that the artifact relies on, whichever proposal laid them.
	Needs []string `json:"needs,omitempty"`
}

// Change is one file before and after, byte for byte.
type Change struct {
	Path    string `json:"path"` // absolute
	Before  []byte `json:"before,omitempty"`
	After   []byte `json:"after,omitempty"`
	Creates bool   `json:"creates,omitempty"`
	Deletes bool   `json:"deletes,omitempty"`
	Mode    uint32 `json:"mode,omitempty"` // for a new or deleted file; 0 is 0644
}

// Layer is one step of an accepted proposal.
type Layer struct {
	Change
	// Shared names a step that other artifacts may come to rely on: a folder, a
	// heading, an import, a hook's registration. It goes with the last of them.
	Shared string `json:"shared,omitempty"`
}

// Passage is a piece of an instruction file, skill, record or check.
type Passage struct {
	Path     string    `json:"path"` // absolute
	Line     int       `json:"line"` // from 1
	Text     string    `json:"text"`
	Artifact Artifact  `json:"artifact"`
	Marker   string    `json:"marker,omitempty"` // the id of the proposal that wrote it
	Since    time.Time `json:"since,omitzero"`   // it has been there at least since then
}

// Relation is how a pattern stands to something that is already written down.
type Relation string

// The relations.
const (
	AlreadyThere Relation = "already there"
	Ignored      Relation = "ignored" // it is there, and the agent does not follow it
	Contradicts  Relation = "contradicts"
)

// Existing is a model's finding about a passage. It holds for as long as the passage has that text.
type Existing struct {
	Passage
	Relation Relation `json:"relation"`
}

const markerPrefix = "minectl:"

// Marker is the text, inside a comment, that ties an artifact to its proposal.
func Marker(id string) string { return markerPrefix + id }

// MarkerID returns the id in the first marker that a line holds, or "".
func MarkerID(line string) string {
	const shortestID = 6
	for {
		_, rest, found := strings.Cut(line, markerPrefix)
		if !found {
			return ""
		}
		line = strings.TrimLeft(rest, "0123456789abcdef")
		if id := rest[:len(rest)-len(line)]; len(id) >= shortestID {
			return id
		}
	}
}

// Digest is one week's summary, as it was sent.
type Digest struct {
	Time      time.Time `json:"time"`
	Project   string    `json:"project,omitempty"` // empty when it covers all
	Markdown  string    `json:"markdown"`
	Proposals []string  `json:"proposals"` // the ids it offered, which no later digest repeats
}
