package record

import "time"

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

// Artifact is what a pattern becomes.
type Artifact string

// The artifacts.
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
	// Changes is the draft; once accepted, what was written, which undo reverses.
	Changes []Change `json:"changes,omitempty"`
	Replay  *Replay  `json:"replay,omitempty"`
	Tokens  int      `json:"tokens,omitempty"` // the change in always-loaded tokens
	Notes   []string `json:"notes,omitempty"`  // what the person should know before accepting

	Created      time.Time `json:"created"`
	Decided      time.Time `json:"decided,omitzero"`
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
}

// Change is one file before and after, byte for byte.
type Change struct {
	Path    string `json:"path"` // absolute
	Before  []byte `json:"before,omitempty"`
	After   []byte `json:"after,omitempty"`
	Creates bool   `json:"creates,omitempty"`
	Deletes bool   `json:"deletes,omitempty"`
	Mode    uint32 `json:"mode,omitempty"` // for a new file; 0 is 0644
}

// Digest is one week's summary, as it was sent.
type Digest struct {
	Time      time.Time `json:"time"`
	Markdown  string    `json:"markdown"`
	Proposals []string  `json:"proposals"` // the ids it offered, which no later digest repeats
}
