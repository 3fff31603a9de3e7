package words

import "slices"

var sends = logOdds("errand")

// IsErrand reports whether a text only asks for a piece of work, as "File the issue" and "Commit and push" do.
// A rule also says when it applies, how the thing is done, or what not to do.
func IsErrand(text string) bool {
	sentences := Sentences(text)
	return len(sentences) > 0 && !slices.ContainsFunc(sentences, func(text string) bool {
		s := Read(text)
		return !s.errand()
	})
}

// errand must be sure, since a model's finding is dropped for it.
func (s *Sentence) errand() bool {
	const whenOrHow = "when|where|before|after|unless|first|in|with|via|through|yourself"
	if !s.Orders() {
		return false
	}
	bar := 1.0 // log odds
	if s.Says(whenOrHow) {
		if !slices.ContainsFunc(s.Words, isNumber) {
			return false
		}
		bar = 4 // "review PR 412 with the checklist"
	}
	return s.ErrandOdds() > bar && !s.Lasting()
}

// ErrandOdds is the log odds that the sentence is an errand, and not a rule.
func (s *Sentence) ErrandOdds() float64 { return sends(s) }
