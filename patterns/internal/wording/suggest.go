package wording

import (
	"slices"
	"strings"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
)

// suggest returns the theme's sentence, if it is about the very thing that the quotes name and takes their side.
func suggest(theme *lexicon.Theme, quotes []*quote) string {
	// What takes several sentences to say has a limit that the theme lacks.
	if theme == nil || len(quotes) < 3 || most(quotes, func(q *quote) bool { return len(words.Sentences(q.Text)) > 1 }) {
		return ""
	}
	said, bans := map[string]bool{}, words.Negated(theme.Suggestion(nil))
	if bans && most(quotes, func(q *quote) bool { return words.GrantsPermission(q.Text) }) {
		return "" // "deploy, don't wait" has a negation, and bans no deployment
	}
	for _, q := range quotes {
		for i, w := range q.Words {
			said[w.Stem] = said[w.Stem] || !bans || q.core.Has(i) || w.Against // a ban names only what was objected to
		}
	}
	suggestion := theme.Suggestion(said)
	stock, named := words.Read(suggestion), map[string]bool{}
	for _, w := range stock.Words {
		named[spelling(suggestion, w)] = true
	}
	uses := map[string]int{}
	for _, q := range quotes {
		for _, name := range q.names() {
			if uses[name]++; 3*uses[name] > 2*len(quotes) && !named[name] {
				return ""
			}
		}
	}
	if !slices.ContainsFunc(stock.Words, func(w words.Word) bool { return !w.Stop && said[w.Stem] }) ||
		share(quotes, func(q *quote) bool { return q.disputes(&stock) }) > 0.25 {
		return ""
	}
	return suggestion
}

// The turns of phrase that ask for more of what they name, and for less, whatever their negations.
const (
	missing = "didnt you|did you not|havent you|arent you|are you not|wont you|you never|you didnt|you havent|" +
		"forgot|you skipped|you broke|there no"
	waiving = "didnt need|didnt have to|dont always|not to ,|shouldnt have|let me|, forget|, ignore|, skip|slow"
)

// disputes reports whether the quote is about another deed than the suggestion, or takes the other side.
func (q *quote) disputes(suggestion *words.Sentence) bool {
	other := false
	for i, w := range q.Words {
		other = other || w.Against && !w.Light && !q.core.Has(i) &&
			!slices.ContainsFunc(suggestion.Words, func(ours words.Word) bool { return !ours.Stop && ours.Stem == w.Stem })
	}
	asksWhy := q.Says("why did you")
	if other && asksWhy || q.Passing() && !words.Negated(suggestion.Text) ||
		q.Says(", i|ill|, im") && !q.Says("you|want|need|prefer") && !q.Orders() {
		return true
	}
	misses := q.Says(missing) && !q.Says(waiving) || q.Says(", no") && strings.HasSuffix(q.Text, "?")
	blames := q.Says(waiving) || q.Complains() && q.Says(", you|, youre") && !q.Clauses[0].Order && !q.Says("dont|not")
	aside := false // it says when
	for _, ours := range suggestion.Words {
		aside = aside && !ours.Opens || ours.Is("before after until unless")
		at := slices.IndexFunc(q.piece.Words, func(w words.Word) bool { return w.Stem == ours.Stem })
		if at < 0 || ours.Stop || aside {
			continue
		}
		unwanted := !misses && q.piece.Words[at].Against != blames
		if ours.Against && !unwanted && (misses || blames || asksWhy || q.Orders()) ||
			!ours.Against && unwanted && (q.Orders() || !strings.Contains(suggestion.Text, " only ")) {
			return true
		}
	}
	return false
}

// spelling is a word's stem with no synonym folded in, so that "release notes" is not "changelog".
func spelling(text string, w words.Word) string {
	if w.Stem == "pr" || w.Stem == "doc" {
		return w.Stem
	}
	return words.Snowball(strings.TrimSuffix(strings.ToLower(text[w.Start:w.End]), "er"))
}

// names returns the things that the quote's piece names, leaving out what it says of them.
func (q *quote) names() (names []string) {
	const verdicts = "fail broken break red error miss stale outdat pass green"
	for _, w := range q.piece.Words {
		name := spelling(q.piece.Text, w)
		if !w.Stop && !w.Light && !words.IsVerb(w) && !words.Among(w.Stem, verdicts) &&
			!slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
