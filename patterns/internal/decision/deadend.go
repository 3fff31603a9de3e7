package decision

import (
	"regexp"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// The ways to say that an approach was dropped. The first group is the approach, and the second why.
var (
	tried = regexp.MustCompile(`(?i)\b(?:we|i)(?:['’]ve| have| had)? (?:already |once )?` +
		`(?:tried|attempted|experimented with) (.{3,80}?)` +
		`(?: before| already| earlier| last \w+| yesterday| in \w+ber)?(?:(?:,? but|,? and|[:;,]| [-—–]) (.{8,})|\.$)`)
	dropped = regexp.MustCompile(`(?i)^(?:let['’]?s |we(?:['’]re| are)? )?` +
		`(?:abandon|scrap|give up on|back out(?: of)?|roll back|revert)` +
		`(?:ed|ing)? (.{4,80}?)(?:,? because |,? since |: | - )(.{8,})`)
	futile = regexp.MustCompile(`(?i)^((?:\w+ing|the) .{3,80}?) ` +
		`(?:(?:did|does|wo)(?:n['’]?t| not) (?:work|help|converge)|failed|(?:was|is) a dead end)` +
		`(?: here)?(?:,? because|,? since|:) (.{8,})`)
)

// failing says that an approach was no good, for [words.Sentence.Says].
const failing = "didnt work|doesnt work|did not work|didnt help|did not help|doesnt help|didnt scale|" +
	"did not scale|couldnt handle|cant handle|too|slower|worse|broke|breaks|deadlocks|deadlocked|leaks|leaked|" +
	"flaky|unreliable|failed|diverged|diverges|overfit|overfitted|overfits|collapsed|hurt|no improvement|no gain|" +
	"no better|no difference|dead end|never converged|didnt converge|did not converge|went stale|unstable|ran out"

// deadEnd is one mention of an approach that was dropped.
type deadEnd struct {
	record.Evidence
	approach, why string
}

// addDeadEnd keeps the first sentence if it names an approach, drops it and says why, which the next may do for it.
// Without all three there is nothing that a later reader could use.
func (f *Finder) addDeadEnd(turn *record.Event, said []words.Sentence) {
	s := &said[0]
	approach, why := droppedIn(s)
	if why == "" && approach != "" && len(said) > 1 && !said[1].Question {
		why = said[1].Text
	}
	if approach == "" || s.Question || s.Says("just tried") || !namesApproach(approach) {
		return
	}
	if verdict := words.Read(why); !verdict.Says(failing) && !futile.MatchString(s.Text) ||
		len(trace.Topic(why)) < 2 && !verdict.Says("too") {
		return
	}
	if first, _, _ := strings.Cut(approach, " "); first == "The" || strings.HasSuffix(first, "ing") {
		approach = strings.ToLower(approach[:1]) + approach[1:]
	}
	approach = trace.Tidy(approach)
	f.deadEnds.Add(trace.Topic(approach), deadEnd{trace.Cite(turn, s.Text), approach, trace.Tidy(why)})
}

func droppedIn(s *words.Sentence) (approach, why string) {
	if !s.Says("tried|attempted|experimented|abandon|abandoned|abandoning|scrap|give up|back out|rollback|revert|" +
		"reverted|because|since|failed|dead end|didnt") {
		return "", ""
	}
	for _, form := range []*regexp.Regexp{tried, dropped, futile} {
		match := form.FindStringSubmatch(trace.Gist(s) + ".")
		// "The export doesn't work because..." reports a bug, unless the subject is a way of doing something.
		if match != nil && (form != futile || !strings.EqualFold(match[1][:4], "the ") ||
			s.Says("approach|experiment|idea|dead end")) {
			return match[1], match[2]
		}
	}
	return "", ""
}

// deadEndPatterns words each dead end as it was first told, and puts higher one that had to be pointed out again.
func (f *Finder) deadEndPatterns() []record.Pattern {
	const once, again = 0.35, 0.6
	var found []record.Pattern
	for _, g := range f.deadEnds.All {
		first := g.Members[0]
		p := record.Pattern{
			Key: "dead-end:" + strings.Join(g.Topic, " "), Kind: record.PatternDecision, Form: record.FormDeadEnd,
			Title: "Do not try " + first.approach + " again.", Reason: first.why, Score: once,
			Decision: &record.Decision{Options: []string{first.approach}},
		}
		for _, told := range g.Members {
			p.Evidence = append(p.Evidence, told.Evidence)
		}
		if p.Evidence = trace.InOrder(p.Evidence); p.Occasions() > 1 {
			p.Score = again
		}
		found = append(found, p)
	}
	return found
}

// addRetreats keeps what the agent says has failed, but only when its next call takes the work back.
func (f *Finder) addRetreats(t trace.Trace) {
	for i := 1; i < len(t.Moves); i++ {
		reply, next := t.Moves[i-1], t.Moves[i]
		if reply.Kind == record.KindReply && next.Outcome() == record.OutcomeOK &&
			slices.ContainsFunc(next.Commands, takesBack) {
			for _, sentence := range words.Own(reply.Text) {
				f.addDeadEnd(reply.Event, []words.Sentence{words.Read(sentence)})
			}
		}
	}
}

func takesBack(c shell.Command) bool {
	job := c.Job()
	return job == "git revert" || job == "git restore" || job == "git checkout" && slices.Contains(c.Args, "--") ||
		job == "git reset" && slices.Contains(c.Args, "--hard")
}

// namesApproach rules out "that", "the last change", and the "it again" or "to log in" of a person reporting a bug.
func namesApproach(phrase string) bool {
	said := strings.Fields(strings.ToLower(phrase))
	return len(trace.Topic(phrase)) > 0 && !words.Among(said[0], "to running clicking") &&
		!trace.AnyAmong(said, "it this that these those your last again commit branch pr")
}
