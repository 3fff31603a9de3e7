package record

// Step is one step of a workflow: a command, or a judgement in words.
type Step struct {
	Text    string `json:"text,omitempty"`
	Command string `json:"command,omitempty"` // varying arguments stand as <slots>
	Fixed   bool   `json:"fixed,omitempty"`   // the same every time
	Seen    int    `json:"seen,omitempty"`    // in how many episodes
	Of      int    `json:"of,omitempty"`      // out of how many
	Caution string `json:"caution,omitempty"` // why it needs care
}

// Pitfall is something that keeps going wrong, and the way round it.
type Pitfall struct {
	// Trigger is the words that a failing command starts with, then any option that is
	// at fault, wherever the command has it. It is empty when words alone do not tell.
	Trigger string `json:"trigger,omitempty"`
	Symptom string `json:"symptom,omitempty"`
	Cause   string `json:"cause,omitempty"`
	Fix     string `json:"fix,omitempty"`
	Test    string `json:"test,omitempty"` // what guards against it
}

// Decision holds only what was said. An empty field was not recorded.
type Decision struct {
	Question     string   `json:"question,omitempty"`
	Options      []string `json:"options,omitempty"`
	Choice       string   `json:"choice,omitempty"`
	Consequences string   `json:"consequences,omitempty"`
	Area         string   `json:"area,omitempty"`
}

// Place is a spot in the code, found again by its name because lines move.
type Place struct {
	Path   string `json:"path"` // relative to the checkout
	Symbol string `json:"symbol,omitempty"`
}
