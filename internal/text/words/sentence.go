package words

import (
	"math/bits"
	"slices"
	"strings"
)

// MaxWords is the most words that a [Sentence] holds, so that a [Span] can name any of them.
const MaxWords = 64

// Span is a set of a sentence's words, one bit each.
type Span uint64

// Has reports whether the word at position i is in the span.
func (s Span) Has(i int) bool { return s>>i&1 == 1 }

// First returns the position of the span's first word.
func (s Span) First() int { return bits.TrailingZeros64(uint64(s)) }

// Range returns the span of the words from one position up to, but not including, another.
func Range(from, to int) Span {
	return Span(1<<min(to, MaxWords)-1) &^ Span(1<<max(from, 0)-1)
}

// Clause is a run of a sentence's words.
type Clause struct {
	From, To int
	Head     int  // the first word after "ok, can you please" and the like; To when there is none
	Order    bool // it tells the agent to do something, or not to
}

// Sentence is an analysed sentence.
type Sentence struct {
	Text     string
	Words    []Word
	Clauses  []Clause
	Unwanted Span // negated, or named as something to remove
	Question bool // it asks for an answer; "can you…?" is an order

	spelled string // see Says
}

// Read analyses one sentence. Its words are cut at MaxWords, and its text with them.
func Read(text string) Sentence {
	s := Sentence{Text: text, Words: Parse(text)}
	if len(s.Words) > MaxWords {
		s.Words = s.Words[:MaxWords]
		s.Text = text[:s.Words[MaxWords-1].End]
	}
	for from := 0; from < len(s.Words); {
		to := from + 1
		for to < len(s.Words) && !s.startsClause(to) {
			to++
		}
		s.Clauses = append(s.Clauses, s.clause(from, to))
		from = to
	}
	s.spelled = spell(s.Words)
	s.Unwanted = s.unwanted()
	s.Question = s.asks()
	return s
}

// Orders reports whether any clause is an order.
func (s *Sentence) Orders() bool {
	for _, c := range s.Clauses {
		if c.Order {
			return true
		}
	}
	return false
}

// InterruptsBan reports whether an aside parts a "never" from what it forbids, so that no clause can be read alone.
func (s *Sentence) InterruptsBan() bool {
	for i := range s.Words {
		if isInterruptedBan(s.Words, i) {
			return true
		}
	}
	return false
}

// IsMeans reports whether the word at position i is named as what to do something with.
func (s *Sentence) IsMeans(i int) bool {
	for at := i - 1; at >= max(0, i-3) && !s.Words[at+1].Opens; at-- {
		switch w := s.Words[at]; {
		case lists().means[w.Stem]:
			return w.Text != "used" && w.Text != "uses"
		case !w.Stop:
			return false
		}
	}
	return false
}

// Around widens a span to the whole clauses that it touches.
func (s *Sentence) Around(span Span) Span {
	var whole Span
	for _, c := range s.Clauses {
		if r := Range(c.From, c.To); r&span != 0 {
			whole |= r
		}
	}
	return whole
}

func (s *Sentence) startsClause(i int) bool {
	if s.Words[i].Opens {
		return true
	}
	switch s.Words[i].Stem {
	case "but", "becaus":
		return !negates(s.Words, i)
	case "and", "then", "also":
		if lists().filler[s.Words[i-1].Text] {
			return false
		}
		head := s.skipFiller(i, len(s.Words))
		return head < len(s.Words) && (IsVerb(s.Words[head]) || isBan(s.Words[head]))
	default:
		return false
	}
}

func (s *Sentence) skipFiller(from, to int) int {
	for ; from < to; from++ {
		if n := fillerPhrase(s.Words[from:to]); n > 0 {
			from += n - 1
			continue
		}
		w := s.Words[from]
		bans := w.Stem == "no" && from+1 < to && (s.Words[from+1].Against || s.Words[from+1].Text == "need")
		if bans || !lists().filler[w.Text] && (!w.Stop || isLatin(w) || isBan(w)) {
			break
		}
	}
	return from
}

// fillerPhrase returns the length of the "from now on" or the like with which the words start.
func fillerPhrase(list []Word) int {
	for _, phrase := range lists().fillerPhrases[list[0].Text] {
		if len(list) >= len(phrase) &&
			slices.EqualFunc(list[:len(phrase)], phrase, func(w Word, text string) bool { return w.Text == text }) {
			return len(phrase)
		}
	}
	return 0
}

func (s *Sentence) clause(from, to int) Clause {
	c := Clause{From: from, To: to, Head: s.skipFiller(from, to)}
	if c.Head == to {
		return c
	}
	head, next := s.Words[c.Head], ""
	if c.Head+1 < to {
		next = s.Words[c.Head+1].Text
	}
	switch {
	case s.describes(c):
	case isBan(head):
		// "No changelog again" misses one, and bans nothing.
		misses := head.Stem == "no" && s.Words[to-1].Stem == "again"
		c.Order = next != "" && !Among(next, "mind we i") && !lists().notAfterVerb[next] && !misses &&
			(head.Text != "never" || !isPast(s.Words[c.Head+1]) && !isThirdPerson(s.Words[c.Head+1]) ||
				!Among(stemAt(s.Words, c.Head+2), "the it a my"))
	case head.Text == "do":
		c.Order = next != "we" && next != "you" && next != "i" && next != "they"
	default:
		// "Deploy done?" asks, and "mark done" orders.
		object := Among(next, "failed failing broken") && head.Is("fix retry rerun skip delete remove ignore log report")
		c.Order = IsVerb(head) && (object || !lists().notAfterVerb[next]) &&
			(next != "done" || !strings.Contains(s.Text, "?")) && !s.passesJudgement(c)
	}
	if slices.ContainsFunc(s.Words[c.Head:to], func(w Word) bool { return w.Stem == "please" && !isLatin(w) }) {
		c.Order = true // languages that end on the verb
	}
	if at := slices.IndexFunc(s.Words[from:c.Head], isEnsure); at >= 0 && !c.Order {
		c.Head, c.Order = from+at, true
	}
	return c
}

// describes reports whether the clause tells what somebody does: "I run it", "you always skip the tests".
func (s *Sentence) describes(c Clause) bool {
	at := c.Head - 1
	for at > c.From && (Among(s.Words[at].English(), "always still just only") || s.Words[at].Text == "will") {
		at--
	}
	if at < c.From {
		return false
	}
	asked := at > c.From && Among(s.Words[at-1].Text, "can could would will ensure")
	return s.Words[at].Is("i ill") || s.Words[at].Text == "you" && !asked && s.Words[at+1].Text != "will" ||
		s.Words[at].Text == "me" && stemAt(s.Words, at-1) == "let" && s.Words[c.Head].Text != "see" ||
		s.Words[at].Stem == "you" && s.Words[at+1].Stem == "always" && !isLatin(s.Words[at])
}

// passesJudgement reports whether what looks like an order is the subject
// of a verdict: "push to main is not how we work".
func (s *Sentence) passesJudgement(c Clause) bool {
	if Among(s.Words[c.Head].Text, "check verify confirm validate note assume say see mention explain tell show "+
		"state assert prove") {
		return false
	}
	for _, w := range s.Words[c.Head+1 : c.To] {
		switch {
		case Among(w.Text, "is was isnt wasnt broke breaks sucks"):
			return true
		case Among(w.Text, conditionWords),
			Among(w.Text, "that which what whatever whether how why who so as since and ensure it there"):
			return false
		}
	}
	return false
}

// removalReach is how many words after "remove" or "too many" name the unwanted thing.
const removalReach = 4

func (s *Sentence) unwanted() Span {
	var span, kept Span
	for _, c := range s.Clauses {
		if c.Head > c.From && c.Head < c.To && s.Words[c.Head-1].Text == "you" && lists().blamed[s.Words[c.Head].Text] {
			span |= Range(c.Head+1, c.To)
		}
		for i := c.From; i < c.To; i++ {
			w := s.Words[i]
			if w.Against {
				span |= 1 << i
			}
			excess := i > 0 && (w.Text == "many" || w.Text == "much") &&
				(s.Words[i-1].Text == "too" || s.Words[i-1].Text == "so")
			if w.Text == "out" && c.Order &&
				(s.Words[c.Head].Stem == "move" || s.Words[c.Head].Stem == "take" || s.Words[c.Head].Stem == "keep") {
				span |= Range(c.Head+1, i)
			}
			// "You deleted my notes" and "stop deleting them" want what they name.
			switch named := Range(i+1, min(i+1+removalReach, c.To)); {
			case w.Stem == "delet" && (w.Against || !c.Order && s.Says("you")):
				kept |= named
			case excess || lists().removal[w.Stem] && !w.Against:
				span |= named
			}
		}
	}
	return span &^ kept
}

func (s *Sentence) asks() bool {
	if s.Says(", should we|, shall we|, do we|, should i|, so should we|, or should we") {
		return true
	}
	for _, c := range s.Clauses {
		if c.Head < c.To {
			marked := strings.ContainsAny(s.Text, "?？")
			head := s.Words[c.Head]
			tells := c.Head > c.From && isSubject(s.Words[c.Head-1].Text) || // "we are"
				head.Text == "were" && head.End-head.Start > len("were") || // "we're"
				head.Is("any where") && (s.Orders() || s.Says("must|has to|have to|needs|should have|should be"))
			return !c.Order && (marked || lists().asking[head.Text] && !tells)
		}
	}
	return false
}

// IsVerb reports whether the word can start an order.
func IsVerb(w Word) bool {
	return lists().verbs[w.Text] || !isLatin(w) && lists().verbStems[w.Stem]
}

func isBan(w Word) bool {
	switch w.Stem {
	case "dont", "never", "avoid", "quit", "shouldnt", "mustnt", "no", "not":
		return true
	default:
		return false
	}
}

func isPast(w Word) bool {
	return strings.HasSuffix(w.Text, "ed") && !strings.HasSuffix(w.Text, "eed") && !IsVerb(w)
}

func isThirdPerson(w Word) bool {
	return strings.HasSuffix(w.Text, "s") && !IsVerb(w) && lists().verbStems[w.Stem]
}

func isEnsure(w Word) bool { return w.Stem == "ensure" }

func isLatin(w Word) bool { return w.Text == "" || w.Text[0] < 0x80 }
