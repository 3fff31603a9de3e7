package words

import (
	"slices"
	"strings"
)

// SplitReason parts a sentence into what it says and the reason that it gives, both
// verbatim and without closing punctuation. The reason is empty when none is given.
func SplitReason(sentence string) (claim, reason string) {
	trim := func(s string) string { return strings.TrimRight(strings.TrimSpace(s), " .,;:!-—–(。，") }
	list := Parse(sentence)
	for i := max(1, lastLimit(list)); i+2 < len(list); i++ {
		before, w, next := list[i-1], list[i], list[i+1]
		aside, afterAside := strings.HasSuffix(sentence[:w.Start], "("), ""
		if aside {
			_, afterAside, _ = strings.Cut(sentence[w.End:], ")")
		}
		switch {
		case before.Text == "and", trim(afterAside) != "":
			// It is a second reason, or the claim goes on behind it.
		case aside && w.Is("because since") && next.Text != "of":
			return trim(sentence[:w.Start]), trim(strings.TrimSuffix(trim(sentence[w.End:]), ")"))
		case w.Text == "because" && next.Text != "of" && !Among(before.Text, "just only not"),
			w.Is("cos coz cuz") && (isSubject(next.Text) || next.Text == "its"),
			w.Text == "since" && (w.Opens || !isSinceOfTime(list, i)),
			w.Text == "as" && w.Opens && isSubject(next.Text) && next.Text != "you":
			return trim(sentence[:w.Start]), trim(sentence[w.End:])
		case w.Text == "otherwise" && w.Opens && !IsVerb(next),
			w.Opens && Among(w.Text, "it its they theyre") && i > 2 && endsInOrder(sentence[:w.Start]):
			return trim(sentence[:w.Start]), trim(sentence[w.Start:])
		}
	}
	return trim(sentence), ""
}

// lastLimit finds an "unless" or the like that opens a clause. It limits the claim, even from behind a reason.
func lastLimit(list []Word) int {
	for i, w := range slices.Backward(list) {
		if Among(w.Text, "unless except") && w.Opens ||
			w.Text == "but" && Among(stemAt(list, i+1), "onli only not never") {
			return i
		}
	}
	return 0
}

// isSinceOfTime recognises "the commits made since the last tag".
func isSinceOfTime(list []Word, i int) bool {
	return strings.HasSuffix(list[i-1].Text, "ed") || Among(list[i-1].Text, "made written built commits changes") ||
		slices.ContainsFunc(list[i+1:i+3], func(w Word) bool {
			return isNumber(w) || Among(w.Text, "last previous latest then yesterday start beginning")
		})
}

func endsInOrder(text string) bool {
	s := Read(text)
	return s.Clauses[len(s.Clauses)-1].Order
}
