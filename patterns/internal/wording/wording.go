// Package wording turns a group of a person's sentences into an instruction, by rule.
package wording

import (
	"slices"

	"minectl/internal/record"
	"minectl/patterns/internal/grammar"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/recur"
)

// maxQuotes is how many of the latest quotes are read.
const maxQuotes = 40

// quote is a sentence with the words that put it in its group.
type quote struct {
	lexicon.Sentence
	core grammar.Span
}

// Describe fills in a pattern's title, kind, scope, reason and paths. The theme may be nil.
func Describe(reader *lexicon.Reader, said []recur.Quote, theme *lexicon.Theme) record.Pattern {
	var quotes []quote
	for _, q := range said[max(0, len(said)-maxQuotes):] {
		quotes = append(quotes, quote{reader.Read(q.Text), q.Words})
	}
	best := bestOption(quotes)
	p := record.Pattern{Title: best.text, Kind: kindOf(quotes, best), NeedsWording: best.form == remark, Reason: reasonIn(quotes)}
	if theme != nil {
		p.Kind = theme.Kind
		if !best.beatsDraft(theme) {
			p.Title, p.NeedsWording = theme.Draft+".", theme.Vague
		}
	}
	p.Scope = scopeOf(quotes, theme)
	if p.Kind == record.PatternRule {
		p.Paths = pathsIn(p.Title)
	}
	return p
}

func kindOf(quotes []quote, best option) record.PatternKind {
	ruling := lexicon.Cue("lasting", "reminder", "repeated", "custom", "ban", "contrast", "dissent", "blame", "ensure", "should")
	switch {
	case best.form == statement:
		return record.PatternFact
	case best.form == order && !most(quotes, func(q quote) bool { return q.Cues&ruling != 0 }) && best.steps > 1:
		return record.PatternWorkflow
	default:
		return record.PatternRule
	}
}

func scopeOf(quotes []quote, theme *lexicon.Theme) record.Scope {
	personal, shared := lexicon.Cue("personal"), lexicon.Cue("custom")
	switch {
	case most(quotes, func(q quote) bool { return q.Cues&personal != 0 || patterns().machine.MatchString(q.Text) }):
		return record.ScopePersonal
	case theme != nil:
		return theme.Scope
	case slices.ContainsFunc(quotes, func(q quote) bool { return q.Cues&shared != 0 }), most(quotes, isAboutCode):
		return record.ScopeProject
	default:
		return ""
	}
}

func isAboutCode(q quote) bool {
	for i, w := range q.Words {
		if q.core.Has(i) && len(lexicon.Rivals(w.Stem)) > 0 {
			return true
		}
	}
	return q.Cues&lexicon.Cue("internals", "craft") != 0 || patterns().code.MatchString(q.Text)
}

// most reports whether at least half of the quotes pass.
func most(quotes []quote, pass func(quote) bool) bool {
	n := 0
	for _, q := range quotes {
		if pass(q) {
			n++
		}
	}
	return 2*n >= len(quotes)
}

// reasonIn returns the latest "because…" that directly follows the instruction.
func reasonIn(quotes []quote) string {
	for _, q := range slices.Backward(quotes) {
		_, last := q.coreClauses()
		end := q.Words[q.Clauses[last].To-1].End
		start := q.Words[min(q.core.First(), len(q.Words)-1)].End
		at := patterns().reason.FindStringSubmatchIndex(q.Text[start:])
		if at != nil && start+at[0] <= end+len(", ") && !q.Question {
			return tidy(q.Text[start+at[2] : start+at[3]])
		}
	}
	return ""
}

// pathsIn returns globs when the title limits itself to a folder or a type of file.
func pathsIn(title string) []string {
	if patterns().placing.MatchString(title) {
		return nil // a rule on where new files go is needed before any is open
	}
	if m := patterns().folder.FindStringSubmatch(title); m != nil {
		return []string{m[1] + "/**"}
	}
	if m := patterns().fileType.FindStringSubmatch(title); m != nil {
		return []string{"**/*." + m[1] + m[2]}
	}
	return nil
}
