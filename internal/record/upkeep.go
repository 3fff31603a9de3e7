package record

// Upkeep is a change to something that is already written down.
type Upkeep struct {
	// Edits are applied to the files as they are when the proposal is drafted.
	Edits []Edit `json:"edits,omitempty"`
	// Retires is the accepted proposal whose artifact this takes out.
	Retires string `json:"retires,omitempty"`
	// Artifact is what the change produces or concerns, where routing should not decide.
	Artifact Artifact `json:"artifact,omitempty"`
}

// Edit replaces the first occurrence of Old, with LF line ends, by New. With
// no Old, New is appended, and the file is created if need be.
type Edit struct {
	Path   string `json:"path"` // relative to the checkout, or absolute in an agent's config folder
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
	Delete bool   `json:"delete,omitempty"` // remove the file, whose whole text is Old
}
