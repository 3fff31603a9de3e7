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
	for from > 0 && h.comesWith(pieces[from-1], peers) && mayFrame(pieces[from-1], &h.Sayings[m.saying]) {
		from--
	}
	for to < len(pieces) && h.comesWith(pieces[to], peers) && mayLimit(pieces[to]) {
		to++
	}
	return strings.TrimSpace(strings.Join(pieces[from:to], ""))
}

// mayFrame reports whether a sentence may set the scene for the saying after it.
// An "always" or a "never" outlasts whatever happened to call it forth.
func mayFrame(sentence string, s *Saying) bool {
	said := words.Read(sentence)
	return !s.Rules || said.Question || said.Words[0].Is("in for on during about if when") ||
		said.Orders() && said.Says("this") || strings.HasSuffix(sentence, ":") || strings.Contains(sentence, "##")
}

// mayLimit reports whether a sentence after a rule is more than the person's motive, their sigh or their next errand.
func mayLimit(sentence string) bool {
	said := words.Read(sentence)
	motive := said.Words[0].Is("i im id nobody why who") || said.Says(", if i|that clear")
	errand := words.IsErrand(sentence) && !said.Says("instead") && !words.IsItem(strings.TrimSpace(sentence))
	return (!motive || said.Says("mean|meant|disagree")) && !errand
}

// isBeside recognises what changes nothing about a rule: a reason, a reproach, a courtesy or the next task.
func isBeside(sentence string) bool {
	said := words.Read(sentence)
	return said.Words[0].Is("it they theyre otherwise because now next then ok okay") || said.Complains() ||
		said.Says("ive|i said|i told|i hate|mean it|no exceptions") || said.Question && len(said.Words) > 3 && !said.Says("that|this|you") ||
		said.Pleasantry() && !said.Question && !said.Says("until|sure|sorry|actually|mind")
}

// comesWith reports whether a sentence matters, and nearly all of the peers have most of its words beside them.
func (h *History) comesWith(sentence string, peers []member) bool {
	const idle = "wrong ugh argh stop seriously remember reminder important forgot time last thing work works " +
		"job point better almost"
	gist := slices.DeleteFunc(words.Parse(sentence), func(w words.Word) bool {
		return w.Stop && !w.Is("until unless when if sure maybe sorry actually") || w.Is(idle)
	})
	return len(peers) > 1 && h.share(peers, func(s *Saying, _ words.Span) bool {
		beside, shared := strings.ToLower(strings.Replace(strings.Join(h.Turns[s.Turn].pieces, ""), s.Text, "", 1)), 0
		for _, w := range gist {
			shared += int(one(strings.Contains(beside, strings.ToLower(sentence[w.Start:w.End]))))
		}
		return 2*shared > len(gist) || s.Text == strings.TrimSpace(sentence)
	}) > 0.75 && !isBeside(sentence)
}

// isGoverned reports whether a member's turn is more than a checklist: it has a question,
// or a heading that bans the items, or says whose they are or where they hold.
func (h *History) isGoverned(m member) bool {
	pieces := h.turnOf(m).pieces
	return slices.ContainsFunc(pieces, func(piece string) bool {
		said := words.Read(piece)
		heads := strings.HasSuffix(piece, ":") || said.Says("the following|these ,")
		return said.Question || heads && said.Says("i|ill|me|you|for|not|never|dont|skip|either|options")
	})
}
