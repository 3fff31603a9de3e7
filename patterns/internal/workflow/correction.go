package workflow

import (
	"maps"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// maxCorrections bounds those of one run: the later ones are about the work, not the procedure.
const maxCorrections = 6

// latestRuns is how many runs are compared, which keeps the work linear.
const latestRuns = 50

// correction is a sentence with which the person put a run right.
type correction struct {
	record.Evidence
	text   string
	topic  []string
	orders bool // it says what to do, and not only what went wrong
	holds  bool // it is a ban, or says when: more than one day's errand
}

// corrects reports whether a turn objects to what was just done, or adds what was left out.
func corrects(move trace.Move) bool {
	if len(move.Said) == 0 || len(move.Said[0].Words) == 0 {
		return false
	}
	s := &move.Said[0]
	return s.Complains() || s.Words[0].Is("no nope wait stop dont never also actually hold hang remember always") ||
		s.Says("forgot|forget|missed|skipped|left out|is missing|are missing|too ,|as well ,|"+
			"first ,|again ,|wasnt|werent|next time")
}

func correctionsIn(move trace.Move) []correction {
	var found []correction
	for i := range move.Said {
		s := &move.Said[i]
		c := correction{Evidence: trace.Cite(move.Event, s.Text), text: trace.Gist(s)}
		gist := words.Read(c.text)
		c.orders = gist.Orders()
		if at := slices.IndexFunc(s.Words, func(w words.Word) bool { return w.Text == "forgot" }); at >= 0 &&
			s.Says("you forgot to|you forget to") {
			c.text, c.orders = strings.TrimSuffix(trace.From(s, at+2), " again"), true
		}
		c.topic = slices.DeleteFunc(trace.Topic(c.text), func(stem string) bool {
			return words.Among(stem, "forgot forget miss skip")
		})
		c.holds = s.Lasting() || words.Negated(c.text) || s.Says("before|first|you forgot|you forget")
		// A number ties a correction to one day's pull request or version.
		general := len(c.topic) > 0 && !s.Passing() && !strings.ContainsAny(c.text, "0123456789?")
		if general && !s.Sarcastic() && !s.Pleasantry() && !words.GrantsPermission(c.text) &&
			(c.holds || corrects(move)) {
			c.text = plain.Capital(c.text)
			found = append(found, c)
		}
	}
	return found
}

// grouped puts the corrections of these runs that say the same together.
func grouped(runs []*run) (groups [][]correction) {
	seen := map[record.Evidence]bool{}
	for _, r := range trace.Latest(runs, latestRuns) {
		for _, c := range r.corrections {
			if seen[c.Evidence] {
				continue
			}
			seen[c.Evidence] = true
			at := slices.IndexFunc(groups, func(group []correction) bool { return c.repeats(group[0]) })
			if at < 0 {
				at, groups = len(groups), append(groups, nil)
			}
			groups[at] = append(groups[at], c)
		}
	}
	return groups
}

func (c correction) repeats(other correction) bool {
	shared := len(trace.Shared(c.topic, other.topic))
	return 2*shared > min(len(c.topic), len(other.topic)) && 3*shared >= max(len(c.topic), len(other.topic))
}

// recurs reports whether a correction keeps following the runs. After very many, anything is said twice.
func recurs(group []correction, runs []*run, minSessions int) bool {
	n := trace.Occasions(cited(group))
	return n >= minSessions && 5*n >= min(len(runs), latestRuns)
}

func cited(group []correction) []record.Evidence {
	evidence := make([]record.Evidence, len(group))
	for i, c := range group {
		evidence[i] = c.Evidence
	}
	return trace.InOrder(evidence)
}

// clearest is the latest wording that says what to do, or else the latest.
func clearest(group []correction) correction {
	for _, c := range slices.Backward(group) {
		if c.orders {
			return c
		}
	}
	return group[len(group)-1]
}

// concerns reports whether something that was said once is a rule about one of the steps.
func (c correction) concerns(steps []record.Step) bool {
	const brief = 6
	return c.orders && c.holds && len(c.topic) <= brief && slices.ContainsFunc(steps, func(step record.Step) bool {
		return len(trace.Shared(c.topic, trace.Topic(step.Text+" "+step.Command))) > 0
	})
}

// Amendments returns a change to each skill or slash command that the same correction followed in that many sessions.
func (f *Finder) Amendments(minSessions int) []record.Pattern {
	scale := trace.Scale{Base: 0.35, PerOccasion: 0.08, Ceiling: 0.75}
	var found []record.Pattern
	for _, name := range slices.Sorted(maps.Keys(f.bySkill)) {
		runs := f.bySkill[name]
		for _, group := range grouped(runs) {
			if !recurs(group, runs, max(minSessions, 2)) {
				continue
			}
			best, evidence := clearest(group), cited(group)
			found = append(found, record.Pattern{
				Key: "amend:" + name + ":" + string(evidence[0].Ref), Kind: record.PatternWorkflow,
				Title: "Add to `/" + name + "`: " + best.text + ".", Evidence: evidence,
				Score: scale.Score(evidence),
				Skill: &record.Skill{Amends: name, Corrections: []record.Point{best.Point(best.text)}},
			})
		}
	}
	return found
}
