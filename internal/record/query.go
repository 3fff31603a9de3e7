package record

import (
	"iter"
	"time"
)

// Filter narrows a listing or a search. Zero fields match everything.
type Filter struct {
	Project string    `json:"project,omitempty"`
	Agent   Agent     `json:"agent,omitempty"`
	Role    Role      `json:"role,omitempty"`
	Session string    `json:"session,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	Until   time.Time `json:"until,omitzero"` // exclusive
	Limit   int       `json:"limit,omitempty"`
}

// Query is a search: words, "phrases", -exclusions and prefix*.
type Query struct {
	Text   string `json:"text"`
	Filter Filter `json:"filter"`
}

// Hit is one search result.
type Hit struct {
	Event   Event
	Score   float64
	Snippet string
	Matches []Span // within Snippet
}

// Pieces yields the snippet piece by piece, each with whether it is a match.
func (h Hit) Pieces() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		at := 0
		for _, m := range h.Matches {
			if !yield(h.Snippet[at:m.Start], false) || !yield(h.Snippet[m.Start:m.End], true) {
				return
			}
			at = m.End
		}
		yield(h.Snippet[at:], false)
	}
}

// Span is a range of bytes.
type Span struct{ Start, End int }

// Forgetting names what to erase. Exactly one field is set.
type Forgetting struct {
	Session string    `json:"session,omitempty"`
	Project string    `json:"project,omitempty"`
	Text    string    `json:"text,omitempty"`
	Before  time.Time `json:"before,omitzero"` // sessions that ended earlier
}

// Forgotten counts what a [Forgetting] erased.
type Forgotten struct {
	Sessions int `json:"sessions"`
	Events   int `json:"events"`
	Frames   int `json:"frames"`
}
