package words

import (
	"slices"
	"strings"
)

// markAgainst marks the words inside the reach of a negation.
func markAgainst(list []Word) {
	against, interrupted := false, false
	for i := range list {
		w := &list[i]
		if w.Opens && against && !interrupted && !continuesList(list[i:]) {
			against = false
		}
		// IsVerb cannot serve here, since its lists are made by parsing.
		resumes := interrupted && w.Is(verbWords) && (w.Opens || stemAt(list, i-1) == "ever")
		interrupted = interrupted && !resumes || isInterruptedBan(list, i)
		switch {
		case w.Stem == "mustnt" && !isASCII(w.Text):
			markBackwards(list[:i+1]) // Japanese and Korean negate what came before
			against = false
		case w.Stem == "without":
			against = !against // "never push without testing" asks for tests
		case negates(list, i):
			against = true
		case endsNegation(w.Stem) && !strings.HasPrefix(w.Text, "exception"):
			against = false
		case !w.Stop || isNumber(*w):
			w.Against = against
		}
	}
}

// isInterruptedBan reports whether punctuation parts the word from what it forbids: "never, even in tests, log it".
func isInterruptedBan(list []Word, i int) bool {
	stem, before := list[i].Stem, stemAt(list, i-1)
	if !Among(stem, "never dont cant mustnt shouldnt wont avoid") && (stem != "not" || !Among(before, "may will to")) {
		return false
	}
	rest := list[i+1:]
	for len(rest) > 0 && !rest[0].Opens && rest[0].Is("ever want you to") {
		rest = rest[1:]
	}
	// "If you don't, …" and "it can't, …" forbid nothing.
	tells := len(rest) == len(list[i+1:]) && stem != "never" && !list[i].Opens && Among(before, "i it that this they") ||
		stemAt(list, i-2) == "if"
	if tells || len(rest) == 0 || !rest[0].Opens || rest[0].Is("use just so but") {
		return false
	}
	return stem == "never" || rest[0].Is("ever under") || slices.ContainsFunc(rest[1:], func(w Word) bool { return w.Opens })
}

// continuesList reports whether the words go on with a list such as "never print, log or email it".
func continuesList(list []Word) bool {
	const longestItem = 3
	item := 0
	for i, w := range list {
		if w.Opens {
			item = 0
		}
		if w.Text == "or" || w.Text == "nor" {
			return true
		}
		if item++; item > longestItem ||
			i == 0 && (answersNo(w.Text) && w.Text != "the" && w.Text != "a" || w.Stem == "instead") {
			return false
		}
	}
	return false
}

const (
	portugueseWords = `o os do da dos das na nas ao aos um uma em com isso esse essa pra pelo pela seu sua meu minha
		tem mais arquivo projeto banco teste testes topo fim começo início código lugar caso formulário aplicativo
		ficheiro rota tela erro é você ` + portugueseVerbs
	notPortugueseWords = `the is it to and you in of for we i this that not please here with dont on just el la los
		las un una y en con del es sin lo hay`
)

// markPortuguese reads "no" before another word as "in the" when the text is in Portuguese, or
// has letters of some other language in which it denies nothing.
func markPortuguese(list []Word) {
	isForeign := func(w Word) bool {
		return w.Is(portugueseWords) || strings.ContainsAny(w.Text, "ãõçâêôäěřščžąęłżńśćź")
	}
	if !slices.ContainsFunc(list, func(w Word) bool { return w.Text == "no" }) || !slices.ContainsFunc(list, isForeign) ||
		slices.ContainsFunc(list, func(w Word) bool { return w.Is(notPortugueseWords) }) {
		return
	}
	for i := range list[1:] {
		if list[i].Text == "no" && !list[i+1].Opens && !Among(list[i+1].Text, portugueseVerbs) {
			list[i].Text, list[i].Stem = "em", "em"
		}
	}
}

// markBackwards marks the clause that ends the list.
func markBackwards(list []Word) {
	for i := len(list) - 1; i > 0 && !list[i].Opens; i-- {
		list[i-1].Against = !list[i-1].Stop
	}
}

func negates(list []Word, i int) bool {
	before, after := stemAt(list, i-1), stemAt(list, i+1)
	if i+1 < len(list) && list[i+1].Opens {
		after = ""
	}
	switch list[i].Stem {
	case "never":
		return after != "mind"
	case "avoid", "nor", "forbid", "cant", "mustnt":
		return true
	case "stop", "quit", "refrain":
		return list[i].Opens || before == "please" || before == "and" || before == "to" || before == "just" ||
			before == "you"
	case "no":
		return after != "" && !onlyAnswers(list[i].Text) &&
			!answersNo(list[i+1].Text) // by spelling, since a Spanish "no" negates its verb
	case "not", "dont", "doesnt", "isnt", "arent", "shouldnt", "wont":
		// "why not X", "shouldn't we X" and "you did not X" all ask for X.
		asks := before == "why" || isSubject(after) || before == "did" || before == "you" && stemAt(list, i-2) == "did"
		return !asks && after != "sure" && after != "onli" && before != "if" && before != "or"
	case "but":
		return Among(before, "anyth anything")
	case "of":
		return before == "instead"
	case "than":
		return before == "rather"
	case "you":
		return stemAt(list, i-2) == "why" && (before == "did" || before == "are" || before == "would" || before == "do")
	default:
		return false
	}
}

// onlyAnswers reports whether a language's "no" is one that never negates the next word.
func onlyAnswers(no string) bool {
	switch no {
	case "nein", "いいえ", "いや", "아니", "아니요", "아니야":
		return true
	default:
		return false
	}
}

// answersNo reports whether a "no" before this word is an answer whose comma was left out.
func answersNo(next string) bool {
	switch next {
	case "use", "just", "please", "pls", "let", "lets", "the", "a", "its", "thats", "run", "put", "keep", "do", "go",
		"try", "make", "always", "no", "wait", "but", "only", "problem", "problems", "worries", "rush", "usa":
		return true
	default:
		return isSubject(next)
	}
}

func isSubject(stem string) bool {
	switch stem {
	case "i", "we", "you", "it", "this", "that", "they", "there":
		return true
	default:
		return false
	}
}

func endsNegation(stem string) bool {
	switch stem {
	case "forget", "but", "becaus", "sinc", "so", "then", "unless", "until", "before", "when", "if", "always", "except":
		return true
	default:
		return false
	}
}

func stemAt(list []Word, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i].Stem
}
