package pitfall

import (
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// The turns of phrase, for [words.Sentence.Says].
const (
	settings = "config|configs|configuration|setting|settings|env|environment variable|environment variables|" +
		"variable|var|vars|values|yaml|yml|toml|tfvars|flag|secret|timeout|configmap"
	environments = "staging|prod|production|dev|development|environments|locally|local|qa|preview|server|servers|ci"
	differing    = "drift|drifted|drifting|drifts|out of sync|diverged|mismatch|mismatched|differ|differs|" +
		"differed|different|doesnt match|didnt match|did not match|no longer matches|never copied|never added|" +
		"never made it|never got|never set|never updated|not copied|wasnt copied|wasnt updated|only set|only in|" +
		"set only|but not|missing from|missing in|is missing|was missing|lacks|lacked|still had|still has|" +
		"still points|by hand|stale"
	breaking = "broke|broken|breaks|down|outage|incident|fail|fails|failed|failing|failure|crash|crashes|crashed|" +
		"crashing|500|500s|502|503|errors|erroring|times out|timing out|timed out|not working|doesnt work|" +
		"stopped working|bit us|bitten|bites|bounce|bouncing|wrong"
)

// Drift collects the incidents that came from settings which differ between environments. The zero value is ready.
type Drift struct{ incidents []record.Evidence }

// Add reads one session for a failure that the person reports, and its diagnosis by either of them.
func (d *Drift) Add(t trace.Trace) {
	var report *record.Event
	var quote string
	placed := false // an environment was named
	explains := func(s words.Sentence) bool { return report != nil && diagnoses(s, placed) }
	for _, move := range t.Moves {
		said := move.Said
		if at := slices.IndexFunc(said, reports); at >= 0 {
			report, quote = move.Event, said[at].Text
			placed = slices.ContainsFunc(said, func(s words.Sentence) bool { return s.Says(environments) })
		} else if move.Kind == record.KindReply && report != nil && placed {
			for _, sentence := range words.Own(move.Text) {
				said = append(said, words.Read(sentence))
			}
		} else if move.Kind.IsTurn() && !slices.ContainsFunc(said, explains) {
			report = nil
		}
		if at := slices.IndexFunc(said, explains); at >= 0 {
			d.incidents = append(d.incidents, trace.Cite(move.Event, said[at].Text), trace.Cite(report, quote))
			return
		}
	}
}

func reports(s words.Sentence) bool {
	return s.Says(breaking) || s.Says(environments) && s.Says("cant|cannot|wont|doesnt|isnt|arent|why|again") ||
		s.Says("drift again|drifted again")
}

func diagnoses(s words.Sentence, placed bool) bool {
	if s.Question || !s.Says(differing) {
		return false
	}
	variable := slices.ContainsFunc(trace.Identifiers(s.Text), func(name string) bool {
		return name == strings.ToUpper(name)
	})
	return (variable || s.Says(settings)) &&
		(s.Says(environments+"|config drift|configuration drift") ||
			placed && s.Says("drift|drifted|out of sync|diverged"))
}

// Patterns returns one note about the incidents, once they fill that many sessions.
func (d *Drift) Patterns(minSessions int) []record.Pattern {
	const score = 0.5
	if trace.Occasions(d.incidents) < max(minSessions, 2) {
		return nil
	}
	return []record.Pattern{{
		Key: "incident:drift", Kind: record.PatternPitfall, Form: record.FormIncident, Score: score, Suggested: true,
		Title: "Config drift between environments keeps causing failures.", Evidence: trace.InOrder(d.incidents),
		Pitfall: &record.Pitfall{
			Cause: "A setting differed from one environment to another.",
			Fix:   "When something fails in one environment only, compare its configuration with the others first.",
		},
	}}
}
