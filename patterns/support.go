package patterns

import (
	"slices"

	"minectl/internal/record"
)

// Support returns the turns that say what the text says, in any wording, oldest
// first. Resends, pasted text and turns that say the opposite are left out.
func Support(text string, turns []record.Event) []record.Evidence {
	support, _ := Stances([]string{text}, turns)
	slices.SortStableFunc(support[0], func(a, b record.Evidence) int { return a.Time.Compare(b.Time) })
	return support[0]
}
