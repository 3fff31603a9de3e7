package patterns

import (
	"slices"

	"minectl/internal/record"
	"minectl/patterns/internal/echo"
	"minectl/patterns/internal/speech"
)

// Support returns the turns that say what the text says, in any wording, oldest
// first. Resends, pasted text and turns that say the opposite are left out.
func Support(text string, turns []record.Event) []record.Evidence {
	claim := echo.NewClaim(text)
	var sessions []string
	bySession := map[string][]record.Event{}
	for _, e := range turns {
		if _, ok := bySession[e.Session]; !ok {
			sessions = append(sessions, e.Session)
		}
		bySession[e.Session] = append(bySession[e.Session], e)
	}
	var evidence []record.Evidence
	reader := speech.NewReader()
	for _, session := range sessions {
		for _, turn := range reader.Read(record.Transcript{Events: bySession[session]}).Turns {
			if quote := claim.EchoIn(turn.Sentences); quote != "" && !turn.Resend {
				evidence = append(evidence, turn.Event.Cite(quote))
			}
		}
	}
	slices.SortStableFunc(evidence, func(a, b record.Evidence) int { return a.Time.Compare(b.Time) })
	return evidence
}
