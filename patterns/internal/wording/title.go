package wording

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

// timingPhrases say when an instruction applies.
const timingPhrases = "before|after|when|whenever|unless|until|each|every|only"

// banningPhrases make a negation the point of a sentence.
const banningPhrases = ", dont|we dont|please dont|never|, no|, not|avoid|stop|shouldnt|mustnt|instead|rather|without|" +
	"dont need|dont have to|no need"

var (
	// reminding ends where the thing to do starts.
	reminding = regexp.MustCompile(`(?i)^(?:(?:you )?(?:always |keep )?forg[eo]t(?:ting)?|(?:i )?(?:told|asked) you|(?:i )?said|` +
		`(?:do not|don['’]?t) forget|(?:you['’]re|you are) supposed|(?:add|save) (?:this )?to (?:your )?memory)(?: to|[:,])? `)
	// recollects finds a report that leaves out its subject: "never tried it", "always making things up".
	recollects = regexp.MustCompile(`(?i)^(?:always|never) (?:\w{3,}ing|\w{2,}[^be\W]ed|seen|got|heard|knew|understood)\b`)
	// absolute finds an "always" or a "never" that is the person's own, and no part of a text that they ask for.
	absolute = regexp.MustCompile(`(?:^|[,;.] |\b(?:and|but) )(?i:always|never) `)
	// trailing is what closes a request without being part of it.
	trailing = regexp.MustCompile(`(?i)(?:[\s,]+(?:as well|too|again|thanks|thank you|cheers|please|pls|plz|for me|though|and|then|然后|然後|` +
		`from now on|going forward|remember)\b|, ok(?:ay)?\b|[\s.,;:!?。！？，…\\\p{So}\x{fe0f}-])*$`)
	// dots are a path, not punctuation: "./...", "git add .".
	dots      = regexp.MustCompile(`^(?:/\.\.\.|\w \.)`)
	here      = regexp.MustCompile(`(?i)(\b(?:from|in|on|to|of|by|over|until|for) (?:here|now)| (?:here|now))(,|$)`)
	noise     = regexp.MustCompile(`(?i)\[Image[^\]]*\]|\*\*|\b(?:please|pls|plz|fucking|damn)\b,? ?`)
	courtesy  = regexp.MustCompile(`(?i)\b (?:please|pls|plz),`) // its comma parts the clauses
	onlyScope = regexp.MustCompile(`^(?:Only (?:for|in|on)|For|In|On) [^,:;]*$`)
	passive   = regexp.MustCompile(`(?i)\b(?:is|are) (?:\w+ly |being |all )?(?:\w+ed|shown|written|left|hidden|sent|run)\b`)
	bullet    = regexp.MustCompile(`[.;,]?\s*\n\s*(?:[-*•]|\d+[.)]) `)
	dont      = regexp.MustCompile(`(?i)\b(d)on['’]?t\b`)
	mustNot   = regexp.MustCompile(`(?i)^(?:shouldn['’]?t|should not|must not|mustn['’]?t)\b`)
	home      = regexp.MustCompile(`/(?:Users|home)/[^/\s]+|/root\b|[A-Za-z]:\\Users\\[^\\\s]+`)
	code      = regexp.MustCompile("`|\\w/\\w|[a-z][A-Z]|\\w_\\w|\\w\\(\\)|\\w\\.\\w")
	momentary = regexp.MustCompile(`(?i)\b(?:i|my|this|these|those|now|just|current|` +
		`today|yesterday|already|still|was|were|again)\b`)
	// unfit finds a command of the agent's, a condition that was left behind, half a verb or phrase, a link to one ticket,
	// a redaction, a second thought, and a bracket or quote that the piece does not close.
	unfit = regexp.MustCompile(`^[/\[]|^(?:If (?:so|yes|not)|In that case|Otherwise)\b|` +
		`^(?:I d|D)o not (?:you|have|need|want|like|care|see|know|think)\b|` +
		`(?:instead of| over|, not| sa(?:ys?|id|ying))\.$|^Be (?:\w+ing|\w+ed|of)\b|https?://\S+/\d+|\[REDACTED|[.\n] +(?i:actually|sorry|oops|er|wait|hmm+)\b|` +
		`\([^)]*$|^[^(]*\)|\[[^\]]*$|^[^"]*"[^"]*$|^[^` + "`]*`[^`]*$")
)

// word sets the title and its form. It takes filler off both ends of the piece, and changes nothing between them.
func (q *quote) word(saidUse bool) {
	s := &q.piece
	first := slices.IndexFunc(s.Clauses, func(c words.Clause) bool {
		return c.Head < c.To && (c.To-c.Head > 2 || !s.Words[c.Head].Is("wrong ugh told said"))
	})
	if first < 0 {
		q.title = finish(tidy(s.Text))
		return
	}
	c := s.Clauses[first]
	start := c.Head
	for start > c.From && (!c.Order && !isInterjection(s.Words, start-1) || keepsMeaning(s.Words[start-1]) ||
		s.Words[start-1].Is("we") && s.Says(", so")) {
		start--
	}
	text := s.Text[begin(s, start):]
	if rest := words.Read(reminding.ReplaceAllString(text, "")); len(rest.Text) < len(text) && len(rest.Words) > 0 &&
		rest.Clauses[0].Order {
		s, c, text = &rest, rest.Clauses[0], rest.Text
	}
	for _, other := range s.Clauses {
		if other.Order {
			q.steps++
		}
	}
	q.form, q.bans = q.formOf(s, c), words.Negated(text) && s.Says(banningPhrases)
	if q.form == unknown && len(s.Clauses) == first+2 && c.To-start <= 2 && s.Words[c.To].Stem == "not" &&
		!s.Words[start].Stop {
		if q.form = norm; saidUse { // "pnpm, not npm"
			q.form, text = order, "use "+text
		}
	}
	q.title = finish(tidy(text))
	q.firm = q.bans || q.piece.Lasting() || q.form == norm || q.piece.Says(timingPhrases)
}

func isInterjection(list []words.Word, i int) bool {
	return list[i].Is("nope ok okay yes yeah so and but also then again remember please well oh hey actually") ||
		list[i].Is("no") && list[i+1].Opens
}

// keepsMeaning reports whether a word that may stand before an order is part of it.
func keepsMeaning(w words.Word) bool {
	return w.Text != w.English() && w.Stem != "please" || w.Text[0] >= utf8.RuneSelf ||
		w.Is("always only first go manually")
}

func (q *quote) formOf(s *words.Sentence, first words.Clause) form {
	head, last := s.Words[min(first.Head, first.To-1)], s.Clauses[len(s.Clauses)-1]
	conditional := setsScene(head) && last.Order
	switch {
	case s.Says("no wait|i mean|i meant|or rather|scratch that|ignore that|never mind") && !s.Says("mean it") && s.Words[first.From].Text != "no":
		return remark // they took a part of it back
	case s.Complains(), s.Recounts(), s.Warns(), recollects.MatchString(s.Text),
		s.Says("you can|you could|you may") && !s.Says("if you can|where you can|when you can"):
		return remark
	case s.Says("you dont have|you dont need|you should have|you shouldnt have|should never have|, you didnt"):
		return remark
	case first.Order && last != first && isAfterthought(s, last):
		return remark
	case first.Order && head.Text == "not":
		return remark
	case first.Order && (head.English() == "no" || head.English() == "not"):
		return norm
	case first.Order, conditional:
		return order
	case q.Cues.Has("failure", "observation") && !q.Rules():
		return remark
	case s.Says("should|must|shouldnt|mustnt|has to|have to|need to|needs to|always|never|belong|belongs|go in|" +
		"goes in|go through"):
		return norm
	case s.Says("is|are|isnt|live|lives|run|runs|use|uses|has|have|means|requires|needs|prefer") &&
		(!momentary.MatchString(s.Text) || q.Rules()) &&
		!s.Says("wrong|incorrect|missing|red|stale|slow|bad|down|outdated|out of date|out of sync|empty|gone"):
		return statement
	default:
		return unknown
	}
}

// isAfterthought recognises a comment that follows an order, and may take it back: "…, that went well", "…, never".
func isAfterthought(s *words.Sentence, c words.Clause) bool {
	rest := s.Words[c.From:]
	if !slices.ContainsFunc(rest, func(w words.Word) bool { return !w.Stop }) &&
		slices.ContainsFunc(rest, func(w words.Word) bool { return w.Is("no not never dont") }) {
		return true
	}
	return !c.Order && rest[0].Is("that thats thatll what who how why i im ive ill theyll nobody very problem")
}

// asQuoted returns the piece as it was typed, for the person to word.
func (q *quote) asQuoted() string {
	const maxRunes = 200
	text := q.piece.Text
	if unfit.MatchString(text) {
		text = q.Text
	} else if list := q.piece.Words; len(list) > 2 && isInterjection(list, 0) && list[0].Text != "no" {
		text = text[begin(&q.piece, 1):]
	}
	return plain.Clip(home.ReplaceAllString(strings.TrimRight(text, " ,;"), "~"), maxRunes)
}

func tidy(text string) string {
	text = strings.Replace(bullet.ReplaceAllString(text, "; "), ":; ", ": ", 1)
	text = plain.Line(text)
	end := trailing.FindStringIndex(text)[0]
	if at := dots.FindStringIndex(text[max(0, end-1):]); at != nil {
		end = max(0, end-1) + at[1]
	}
	text = noise.ReplaceAllString(courtesy.ReplaceAllString(text[:end], ","), "")
	text = here.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == ' ' {
			return found[len(strings.TrimSuffix(found, ",")):]
		}
		return found
	})
	text = home.ReplaceAllString(dont.ReplaceAllString(mustNot.ReplaceAllString(text, "do not"), "${1}o not"), "~")
	if text == strings.ToUpper(text) && strings.Count(text, " ") > 1 && !strings.ContainsFunc(text, words.IsCJK) {
		text = strings.ToLower(text) // shouted
	}
	return strings.TrimSpace(text)
}

// finish makes a sentence of the text.
func finish(text string) string {
	if text == "" {
		return ""
	}
	if strings.ContainsFunc(text, words.IsCJK) {
		return text + "。"
	}
	word, _, _ := strings.Cut(text, " ")
	if first, size := utf8.DecodeRuneInString(text); !code.MatchString(word) && !strings.Contains(word, "/") &&
		len(words.Rivals(strings.Trim(word, ","))) == 0 {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimSuffix(text, ".") + "."
}
