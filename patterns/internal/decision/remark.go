package decision

import (
	"regexp"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

// stance is what a remark does to a decision.
type stance int

const (
	weighs  stance = iota + 1 // it is open
	reopens                   // it asks why it was so decided
	prefers                   // it chooses in words that also give everyday orders: "let's use X"
	settles
)

// The turns of phrase, for [words.Sentence.Says].
const (
	reopening = "why did we|why didnt we|why do we|why dont we|why are we|why arent we|why have we|why were we|" +
		"why we|why was it|how come we|remind me|what made us|reason we|reason for|reasoning behind|rationale|" +
		"what did we decide|didnt we decide|didnt we agree|thought we decided|thought we agreed|" +
		"thought we had decided"
	weighing = "should we|shall we|should i|should this|should it|do we|whether|versus|vs|between|torn|undecided|" +
		"unsure|not sure|back and forth|on the fence|leaning|wondering|wonder|thinking about|think about|" +
		"thinking of|considering|pros and cons|tradeoff|tradeoffs|trade off|trade offs|revisit|reconsider|" +
		"rethink|second thoughts|debate|debating|question|back to|decide|settle|would it be better|be better|" +
		"better off|worth|makes sense to|make sense to|maybe we|what if|what about|how about|case for|weigh|" +
		"weighing|compare|which is|keep coming back|go back"
	settling = "decided|decision ,|decision is|decision made|final answer|final call|final decision|verdict|" +
		"settled|settles it|we agreed|we chose|we picked|go with|going with|went with|go for|going for|" +
		"stick with|sticking with|stick to|sticking to|stay with|staying with|stay on|staying on|settle on|" +
		"it is ,|it is then|it is because|wins|made up my mind|my call|call it|commit to|committing to|" +
		"standardise on|standardize on"
	preferring = "lets|let us|we will|well|were|we are|ill|i choose|i pick|stays|we keep|we stay|we use|we go|, use"

	agreeing = "because|since|instead of|rather than|ok ,|okay ,|fine ,|alright ,|agreed ,|right ,|yes ,|yeah ,|then ,"
)

// A plain case is put in few words.
const longestQuestion, longestChoice, longestName = 28, 14, 4

// remark is a sentence of the person's about a decision.
type remark struct {
	record.Evidence
	stance   stance
	turn     int      // counts the person's turns through the history
	topic    []string // the stems of what it asks or chooses
	options  []option // of a choice or a reopening, the first is the one chosen
	paired   bool     // it sets two options against each other
	choice   string
	reason   record.Point
	question string            // that the agent asked through its tool
	offered  []record.Reason   // what it said there of each option
	heard    []record.Evidence // the sentences with which the agent answered
}

// remarkIn reads the sentence at position i of a turn, or returns nil when it is about no decision.
func remarkIn(turn trace.Move, i int) *remark {
	s := &turn.Said[i]
	r := &remark{stance: stanceOf(s)}
	if r.stance == 0 || r.stance < prefers && len(s.Words) > longestQuestion {
		return nil
	}
	r.Evidence = trace.Cite(turn.Event, s.Text)
	if r.stance >= prefers {
		return r.chosen(turn, i)
	}
	r.topic = nameStems(s.Words)
	r.options, r.paired = optionsIn(s)
	return r
}

func stanceOf(s *words.Sentence) stance {
	asks := strings.Contains(s.Text, "?") || s.Question && !s.Says("were")
	hedged := s.Says("maybe|perhaps|might|could|if|whether|leaning|not sure|" +
		"havent|not decided|not settled|not yet|should we|shouldnt we|dont we|i want to|need to")
	switch {
	case s.Sarcastic():
		return 0
	case s.Says(reopening) && (asks || s.Says("remind me|forget|forgot|remember")):
		return reopens
	case !asks && !s.Says("for the moment|temporarily") && s.Says(settling) && (!hedged || s.Says("because|since")):
		return settles
	case s.Says(weighing) && (asks || hedged || !s.Says(preferring+"|because")),
		asks && s.Says("or|instead of|rather than|would|better"),
		s.Says("question ,|debate ,|lets revisit|lets reconsider|talk about|discuss|need to pick|need to choose"):
		return weighs
	case !asks && !hedged && (s.Says(preferring) || s.Says(agreeing) || len(s.Words) <= longestName && !s.Orders()):
		return prefers
	default:
		return 0
	}
}

// chosen fills in what a sentence chooses and why. "That settles it." leaves the choice to the next one.
func (r *remark) chosen(turn trace.Move, i int) *remark {
	choice, reason := choiceIn(&turn.Said[i])
	if choice == "" && r.stance == settles && i+1 < len(turn.Said) && !strings.Contains(turn.Said[i+1].Text, "?") {
		i++
		r.Evidence = trace.Cite(turn.Event, turn.Said[i].Text)
		choice, reason = choiceIn(&turn.Said[i])
	}
	if choice == "" || len(strings.Fields(choice)) > longestChoice {
		return nil
	}
	s := words.Read(choice)
	r.choice, r.topic = plain.Capital(choice), nameStems(s.Words)
	if r.options, r.paired = optionsIn(&s); r.paired && s.Says("or") {
		return nil // it leaves the choice open
	}
	if reason != "" {
		r.reason = r.Point(reason)
	} else if i+1 < len(turn.Said) {
		if next := &turn.Said[i+1]; explains(next) {
			r.reason = trace.Cite(turn.Event, next.Text).Point(trace.Gist(next))
		}
	}
	return r
}

// explains reports whether a sentence that follows a choice gives its reason, and not the next task.
func explains(s *words.Sentence) bool {
	const shortest = 4
	return len(s.Words) >= shortest && !s.Question && !s.Pleasantry() &&
		!s.Says(", also|, now|, next|, then|, lets|please|can you") &&
		(!s.Orders() || s.Says(", we need|, i want|, we have|, i dont want|, we dont"))
}

// choiceIn parts a sentence into the clause that chooses, from its verb on, and the reason.
func choiceIn(s *words.Sentence) (choice, reason string) {
	claim, reason := words.SplitReason(s.Text)
	for claim != "" {
		part, next := cutAtPause(claim)
		clause := words.Read(part)
		start := 0
		for i, w := range clause.Words {
			if w.Opens && len(nameStems(clause.Words[:i])) == 0 {
				start = i
			}
		}
		if len(nameStems(clause.Words[start:])) == 0 {
			claim = next
			continue
		}
		for i := start + 1; i < len(clause.Words); i++ {
			if clause.Words[i].Text == "to" && clause.Words[i-1].Is("decided agreed is") &&
				len(nameStems(clause.Words[:i])) == 0 {
				start = i + 1
			}
		}
		start = trace.Skip(clause.Words, start, "ok okay so and then lets let us well will ill just")
		if rest := trace.Tidy(claim[len(part):]); reason == "" && len(strings.Fields(rest)) > 2 {
			reason = reasonLead.ReplaceAllString(rest, "")
		}
		if choice = trace.From(&clause, start); strings.HasPrefix(choice, "not ") {
			choice = "do " + choice
		}
		return strings.TrimSuffix(strings.TrimSuffix(choice, " then"), " it is"), trace.Tidy(reason)
	}
	return "", ""
}

var (
	reasonLead = regexp.MustCompile(`^[- ]*(?:as |the reason (?:is|being) (?:that )?)?`)
	pause      = regexp.MustCompile(`[:;] | (?:--?|–) |—|, (?:we |it|the |they|our |i |as the )`)
)

// cutAtPause cuts a sentence at its first colon, semicolon or dash, or comma before a subject.
func cutAtPause(text string) (before, after string) {
	at := pause.FindStringIndex(text)
	if at == nil {
		return text, ""
	}
	if text[at[0]] == ',' { // the subject stays
		at[1] = at[0] + len(", ")
	}
	return text[:at[0]], text[at[1]:]
}
