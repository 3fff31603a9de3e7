// Package wording gives a group of a person's sentences its title. That is whole clauses of their own where one
// of them is a sound instruction; else the lexicon's suggestion, marked as such; else a quote that needs wording.
// Start with [Describe].
package wording

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"minectl/internal/record"
	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/model"
	"minectl/patterns/internal/recur"
)

// Wording is a pattern's title, kind, scope, reason and paths, and what kind of talk it comes from.
type Wording struct {
	record.Pattern
	// Quote is the best of the sentences as it was typed.
	Quote string
	// Step is the best of them as a step of a procedure, which need not say when it applies. It may be empty.
	Step string
	// Bare is true when the title says neither when nor how. It may name a skill, and is no entry.
	Bare bool
	// Errand is true when they only keep asking for a piece of work.
	Errand bool
	// Undecided is true when they mostly wonder what to do, or speak of the moment.
	Undecided bool
	// Unsettled is true then, and also when they only ask how things stand.
	Unsettled bool
	// Idle is the probability that they are no instruction that lasts, whatever their shape.
	Idle float64
}

// Describe words a group of sentences. The theme may be nil. Caution, in log odds, raises the bar for an entry.
func Describe(reader *lexicon.Reader, said []recur.Quote, theme *lexicon.Theme, caution float64) Wording {
	quotes := readQuotes(reader, said, caution)
	// A title without the exception that the person made would order too much.
	fit := slices.DeleteFunc(slices.Clone(quotes), func(q *quote) bool { return !q.piece.Says("unless|except") })
	var stock *lexicon.Theme
	if rare := 6*len(fit) < len(quotes); rare {
		fit, stock = quotes, theme
	}
	best := slices.MaxFunc(fit, func(a, b *quote) int { return cmp.Compare(a.merit(), b.merit()) })
	w := Wording{Quote: best.asQuoted(), Unsettled: isUnsettled(quotes, theme)}
	w.Undecided = w.Unsettled && most(quotes, func(q *quote) bool { return q.Passing() || q.Muses() })
	if !slices.ContainsFunc(quotes, (*quote).misses) { // beside which "it is missing" is a reproach too
		for _, q := range quotes {
			w.Idle += model.Probability(q.idle) / float64(len(quotes))
		}
	}
	w.Errand = !best.isEntry() && share(quotes, func(q *quote) bool { return q.errand && !q.urges }) > 0.6
	w.Title, w.Kind = best.title, kindOf(quotes, best, w.Errand || theme != nil && theme.Kind == record.PatternWorkflow)
	if best.isStep() {
		w.Step = best.title
	}
	switch suggestion := suggest(stock, quotes); {
	case best.isEntry():
		w.Reason = reasonIn(quotes, best)
	case suggestion != "" && (!w.Errand || theme.Kind == record.PatternWorkflow):
		timed := words.Read(suggestion)
		w.Title, w.Suggested = suggestion+".", true
		w.Bare = theme.Kind == record.PatternWorkflow && !timed.Says(timingPhrases)
		if !w.Errand {
			w.Kind = theme.Kind
		}
	case best.isStep() && w.Kind == record.PatternWorkflow:
		w.Bare = true // "Add tests" says too little as an entry, though it may name a skill
	default:
		w.Title, w.NeedsWording = w.Quote, true
	}
	w.Scope = scopeOf(quotes, theme, best)
	if w.Kind == record.PatternRule && !w.NeedsWording {
		w.Paths = pathsIn(w.Title)
	}
	return w
}

func isUnsettled(quotes []*quote, theme *lexicon.Theme) bool {
	wavers := func(q *quote) bool {
		return q.Passing() || q.Open() ||
			theme == nil && q.Tentative() && !q.Complains() && !q.Says("can you|could you")
	}
	last := quotes[len(quotes)-1]
	settled := last.insists() && !last.Tentative() && !strings.HasSuffix(last.Text, "?")
	return share(quotes, wavers) > 0.8 || !settled && share(quotes, (*quote).Open) > 0.6
}

func kindOf(quotes []*quote, best *quote, requested bool) record.PatternKind {
	switch {
	case best.form == statement && best.isEntry():
		return record.PatternFact
	case !best.bans && (requested || best.steps > 1 && !most(quotes, (*quote).insists)):
		return record.PatternWorkflow
	default:
		return record.PatternRule
	}
}

// reasonIn returns the reason that was given with the title, or else the latest for an instruction like it.
func reasonIn(quotes []*quote, best *quote) string {
	for _, q := range slices.Backward(append(slices.Clone(quotes), best)) {
		if q.reason != "" && (q == best || q.isEntry() && q.insists() && words.Similarity(q.title, best.title) >= 0.5) {
			return q.reason
		}
	}
	return ""
}

var (
	machine = regexp.MustCompile(`/(?:Users|home)/|~/|\b\d{1,3}(?:\.\d{1,3}){3}\b|` +
		`\w\.(?:local|lan|internal)\b|\b(?:this|my) (?:machine|laptop)\b`)
	placing = regexp.MustCompile(`(?i)\b(?:put|place|move|save|store|create|go|goes|belongs?|` +
		`lives?|template|read|see|look|commit)\b`)
	folder = regexp.MustCompile("(?i)\\b(?:in|under|inside|within) (?:the )?`?((?:\\w[\\w.-]*/)*\\w[\\w-]*)" +
		"(?:/`?(?:[\\s.,]|$)|`? (?:folder|directory)\\b)")
	fileType = regexp.MustCompile("(?i)\\b(?:in|for) (?:the |all )?`?(?:\\*\\.(\\w+(?:\\.\\w+)?)|\\.(\\w+)`? files)")
)

func scopeOf(quotes []*quote, theme *lexicon.Theme, best *quote) record.Scope {
	aboutCode := func(q *quote) bool { return q.Cues.Has("internals", "craft") || code.MatchString(q.Text) }
	switch {
	case machine.MatchString(best.title),
		most(quotes, func(q *quote) bool { return q.Cues.Has("personal") || machine.MatchString(q.Text) }):
		return record.ScopePersonal
	case theme != nil:
		return theme.Scope
	case slices.ContainsFunc(quotes, func(q *quote) bool { return q.Cues.Has("custom") }),
		most(quotes, aboutCode), most(quotes, (*quote).insists), best.form == norm:
		return record.ScopeProject
	default:
		return ""
	}
}

// most reports whether at least half of the quotes pass.
func most(quotes []*quote, pass func(*quote) bool) bool { return share(quotes, pass) >= 0.5 }

func share(quotes []*quote, pass func(*quote) bool) float64 {
	var n float64
	for _, q := range quotes {
		if pass(q) {
			n++
		}
	}
	return n / float64(len(quotes))
}

// Procedure turns the titles of things said in one breath, in their order, into one workflow.
func Procedure(titles []string) (title string, steps []record.Step) {
	var names []string
	for i, title := range titles {
		steps = append(steps, record.Step{Text: title})
		name := strings.TrimRight(title, ".。")
		if first, size := utf8.DecodeRuneInString(name); i > 0 {
			name = string(unicode.ToLower(first)) + name[size:]
		}
		names = append(names, name)
	}
	return finish(strings.Join(names, "; ")), steps
}

// pathsIn returns globs when the title limits itself to a folder or a type of file.
func pathsIn(title string) []string {
	if placing.MatchString(title) {
		return nil // a rule on where new files go is needed before any is open
	}
	if m := folder.FindStringSubmatch(title); m != nil {
		return []string{m[1] + "/**"}
	}
	if m := fileType.FindStringSubmatch(title); m != nil {
		return []string{"**/*." + m[1] + m[2]}
	}
	return nil
}
