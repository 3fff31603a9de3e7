package words

import (
	"slices"
	"strings"
)

// The lists of this file are for [Sentence.Says].
const (
	lastingPhrases = "always|never|from now|from here on|going forward|in future|in the future|next time|every time|" +
		"each time|whenever|by default|as a rule|rule of thumb|as usual|convention|policy|at all times|dont ever|" +
		"henceforth|in general|under no circumstances|house rule|house style|standing rule|no exceptions|" +
		"any time you|anymore|any more|no longer|we use|we prefer|we follow|we keep|we only|we dont use|i prefer|" +
		"in this repo|in this project|in this codebase|around here|, new rule ,|, rule ,"
	reproachPhrases = "did you|have you|didnt you|are you|where is|wheres|where are|shouldnt|dont we|" +
		"didnt we|are there any|do we have|is there a|are we|did we|why is|why are|why isnt|why no"
)

var (
	mocks     = tone("sarcasm")
	warns     = tone("warning")
	pleases   = tone("pleasantry")
	reports   = tone("report")
	complains = tone("complaint")
	muses     = tone("musing")
	passes    = tone("momentary")
	changes   = logOdds("change")
	specifies = logOdds("requirement")
	idles     = logOdds("idle")
	enters    = logOdds("entry")
)

// Lasting reports whether the sentence says that it holds beyond the task at hand.
func (s *Sentence) Lasting() bool {
	return s.Says(lastingPhrases) && !s.Tentative() && !s.Says("never mind|can we use|if we use") &&
		!s.Passing() && !s.Sarcastic() && !s.Recounts()
}

// Recounts reports whether the sentence only tells what was done once, is done elsewhere, or keeps happening.
func (s *Sentence) Recounts() bool { return reports(s) }

// RequirementOdds is the log odds that the sentence, however firm, is about the one feature that is being built.
func (s *Sentence) RequirementOdds() float64 { return specifies(s) }

// IdleOdds is the log odds that the text, however like a rule, is none: it jokes, quotes somebody, reports a
// fault, or is about one day or one feature. A reproach is not idle.
func (s *Sentence) IdleOdds() float64 { return idles(s) }

// EntryOdds is the log odds that the sentence can stand in an instruction file as it is.
func (s *Sentence) EntryOdds() float64 { return enters(s) }

// ChangeOdds is the log odds that the sentence tells that a way of doing things has changed.
func (s *Sentence) ChangeOdds() float64 { return changes(s) }

// Warns reports whether what looks like an order is a threat: "touch it and the build breaks".
func (s *Sentence) Warns() bool { return s.Says("and|or") && warns(s) }

// Passing reports whether the sentence says that it holds for the moment only. In a long one, the
// rest outweighs a "for now" for the model.
func (s *Sentence) Passing() bool {
	return passes(s) || s.Says("for now|for the moment|for the time being|temporarily") && !s.Says("not just|not only")
}

// Complains reports whether the sentence objects to something that was done.
func (s *Sentence) Complains() bool {
	return complains(s) || strings.Contains(s.Text, "?!") || strings.Contains(s.Text, "!?")
}

// Sarcastic reports whether the sentence seems to mean the opposite of what it says.
func (s *Sentence) Sarcastic() bool {
	return mocks(s) || strings.ContainsAny(s.Text, "🙄🙃") || strings.HasSuffix(s.Text, " /s")
}

// Muses reports whether the sentence wonders what to do. A question of fact does not.
func (s *Sentence) Muses() bool { return muses(s) }

// Tentative reports whether the sentence asks or wonders, where an order would tell. "Can you…?" tells.
func (s *Sentence) Tentative() bool {
	return s.Question || s.Muses() ||
		strings.ContainsAny(s.Text, "?？") &&
			!s.Says("can you|could you|would you|will you|can u|please|, ok ,|, okay ,|remember|understood|got it|"+
				"we clear|, yeah ,|, alright ,") && (!s.Says(", right ,") || !s.Says("always|never"))
}

// Open reports whether the sentence leaves a matter undecided. A reproach in the form of a question does not.
func (s *Sentence) Open() bool {
	return s.Tentative() && !s.Complains() && (!s.Says(reproachPhrases) || s.Says(", how|, which")) &&
		(!s.Orders() || s.Muses() || s.Says("or|should we"))
}

// Pleasantry reports whether the sentence only thanks, agrees, reassures or says to go on.
func (s *Sentence) Pleasantry() bool {
	namesTool := slices.ContainsFunc(s.Words, func(w Word) bool { return !w.Stop && Rivals(w.Text) != nil })
	return !namesTool && pleases(s) || !slices.ContainsFunc(s.Words, func(w Word) bool { return !w.Stop })
}
