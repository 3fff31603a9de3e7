package recur

import (
	"slices"
	"strings"

	"minectl/internal/text/words"
	"minectl/patterns/internal/speech"
)

// piecesOf cuts a brief turn after each of its sentences. It is nil unless there are several, all the person's own.
func piecesOf(t *speech.Turn) (pieces []string) {
	if len(t.Sentences) < 2 || len(t.Event.Text) > briefTurn {
		return nil
	}
	rest := strings.Clone(strings.TrimSpace(t.Event.Text))
	for _, s := range t.Sentences {
		after, ok := strings.CutPrefix(strings.TrimSpace(rest), s.Text)
		if !ok {
			return nil
		}
		pieces, rest = append(pieces, rest[:len(rest)-len(after)]), after
	}
	return pieces
}

// passage returns a member's sentence with those beside it that keep coming with it. They may limit it or
// take it back, in more ways than could be listed: "Don't add comments. Makefiles need them."
func (h *History) passage(m member, peers []member) string {
	own, pieces := h.Sayings[m.saying].Text, h.turnOf(m).pieces
	from := slices.IndexFunc(pieces, func(piece string) bool { return strings.TrimSpace(piece) == own })
	if from < 0 {
		return own
	}
	to := from + 1
	for from > 0 && h.comesWith(pieces[from-1], peers) {
		from--
	}
	for to < len(pieces) && h.comesWith(pieces[to], peers) {
		to++
	}
	return strings.TrimSpace(strings.Join(pieces[from:to], ""))
}

// comesWith reports whether nearly all of the peers have most of the sentence's words beside them.
// A reason, a reproach and a courtesy change nothing.
func (h *History) comesWith(sentence string, peers []member) bool {
	const reproach = "wrong ugh argh stop seriously remember reminder important told said forgot time last"
	said := words.Read(sentence)
	gist := slices.DeleteFunc(slices.Clone(said.Words), func(w words.Word) bool {
		return w.Stop && !w.Is("until unless when if sure maybe sorry actually") || w.Is(reproach)
	})
	if len(peers) < 2 || said.Words[0].Is("it they theyre otherwise because") {
		return false
	}
	return h.share(peers, func(s *Saying, _ words.Span) bool {
		beside, shared := words.Parse(strings.Replace(strings.Join(h.Turns[s.Turn].pieces, ""), s.Text, "", 1)), 0
		for _, w := range gist {
			shared += int(one(slices.ContainsFunc(beside, func(other words.Word) bool { return other.Stem == w.Stem })))
		}
		return 2*shared > len(gist) || s.Text == strings.TrimSpace(sentence)
	}) > 0.75
}

// isGoverned reports whether a member's turn is more than a checklist: it has a question, a ban that is no
// item, or a heading that says whose the items are or where they hold.
func (h *History) isGoverned(m member) bool {
	pieces := h.turnOf(m).pieces
	return slices.ContainsFunc(pieces, func(piece string) bool {
		said := words.Read(piece)
		heads := strings.HasSuffix(piece, ":") || said.Says("the following|these ,")
		return said.Question || heads && said.Says("i|ill|me|you|for|not|never|dont|skip|either|options")
	})
}
