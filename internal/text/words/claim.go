package words

import (
	"math"
	"slices"
	"strings"
)

// Claim is what a text says, read once so that it can be compared with many others.
type Claim struct {
	terms      []Word   // the content words, each stem once
	subject    []string // the stems of those that do more than say how strongly
	banned     []Word   // all that it speaks against: "cargo" too in "cargo nextest, not cargo test"
	choices    []Word   // the words that have rivals
	values     []value
	numbers    []string // wanted or not
	code       []string // the code spans, in which a small difference is a real one
	under      []string // by term: the "before", "onto" or the like that it stands behind
	bound      string   // "least" or "most"
	conditions []string // the words that say when it holds
}

const (
	conditionWords = "if when whenever unless except until while otherwise without but where once before " +
		"after"
	// directionWords make the order of what stands around them matter.
	directionWords = "before after onto into from over than"
	// lightNouns say little, but still name a thing.
	lightNouns = "file task step"
	// forceWords leave a rule's subject as it is.
	forceWords = "use using used uses run running prefer important critical note make forbidden moved " +
		"switched switch longer stop quit anymore"
)

// ClaimOf reads a text.
func ClaimOf(text string) Claim {
	var c Claim
	list := Parse(text)
	seen := make(map[string]bool, len(list))
	c.values = valuesIn(text, list)
	// "No file over 500 lines" is not against files.
	under, capped := "", slices.ContainsFunc(c.values, func(v value) bool { return v.caps })
	for i, w := range list {
		under = directionAt(w, under)
		if Among(w.Text, conditionWords) && !slices.Contains(c.conditions, w.Text) {
			c.conditions = append(c.conditions, w.Text)
		}
		if w.Is("least most") {
			c.bound = w.Text
		}
		if isNumber(w) {
			c.numbers = append(c.numbers, w.Text)
		}
		if w.Stop {
			continue
		}
		// "Prefer a over b" speaks against b.
		w.Against = w.Against && !capped || i > 0 && list[i-1].Text == "over" && (seen["prefer"] || seen["use"])
		if len(Rivals(w.Text)) > 0 {
			c.choices = append(c.choices, w)
		}
		if _, again := find(c.banned, w.Stem); w.Against && !again {
			c.banned = append(c.banned, w)
		}
		if seen[w.Stem] {
			continue
		}
		seen[w.Stem], c.terms, c.under = true, append(c.terms, w), append(c.under, under)
		if !w.Is(forceWords) && !isNumber(w) && !slices.ContainsFunc(c.values, func(v value) bool { return v.holds(w) }) {
			c.subject = append(c.subject, w.Stem)
		}
	}
	for i, span := range strings.Split(text, "`") {
		if i%2 == 1 && strings.ContainsAny(span, " -./") {
			c.code = append(c.code, span)
		}
	}
	if !slices.ContainsFunc(c.terms, func(w Word) bool { return w.Against }) {
		c.banned = nil // "ruff, not flake8" is about linters on both sides
	}
	slices.Sort(c.conditions)
	return c
}

// directionAt returns the direction that holds from this word on. All that follows a "before" comes later.
func directionAt(w Word, current string) string {
	if w.Opens || w.Text == "to" && current == "from" {
		current = ""
	}
	if w.Is(directionWords) && current != "before" {
		return w.Text
	}
	return current
}

// Terms returns the content words, each stem once. The caller must not change them.
func (c Claim) Terms() []Word { return c.terms }

// Similarity is [Claim.Similarity] for two texts.
func Similarity(a, b string) float64 { return ClaimOf(a).Similarity(ClaimOf(b)) }

// Opposed is [Claim.Opposed] for two texts.
func Opposed(a, b string) bool { return ClaimOf(a).Opposed(ClaimOf(b)) }

// Contradicts is [Claim.Contradicts] for two texts.
func Contradicts(a, b string) bool { return ClaimOf(a).Contradicts(ClaimOf(b)) }

// Restates is [Claim.Restates] for two texts.
func Restates(a, b string) bool { return ClaimOf(a).Restates(ClaimOf(b)) }

// Similarity is the cosine of the two texts' stems, from 0 to 1. Rewordings of one
// instruction mostly reach 0.5. It ignores negation and numbers.
func (c Claim) Similarity(other Claim) float64 {
	var shared float64
	for _, w := range c.terms {
		if _, ok := find(other.terms, w.Stem); ok {
			shared += mass(w)
		}
	}
	if shared == 0 {
		return 0
	}
	return min(1, shared/math.Sqrt(mass(c.terms...)*mass(other.terms...)))
}

// Opposed reports whether the two take different sides: one asks for what the other speaks against, for its
// rival, or for another value. Then neither supports the other, though they may be about different things.
func (c Claim) Opposed(other Claim) bool {
	return c.negates(other) || c.choosesOtherwise(other) || changesValue(c.values, other.values)
}

// Contradicts reports whether the two cannot both be followed: they are opposed,
// about the same thing, under the same conditions.
func (c Claim) Contradicts(other Claim) bool {
	if !slices.Equal(c.conditions, other.conditions) || len(c.subject) == 0 || len(other.subject) == 0 {
		return false
	}
	own, others, changes := c.beyond(other), other.beyond(c), changesValue(c.values, other.values)
	switch {
	case changes && c.values[0].isName():
		// Hotfixes and fixtures have places of their own.
		return slices.Equal(slices.Sorted(slices.Values(c.subject)), slices.Sorted(slices.Values(other.subject)))
	case changes:
		return own+others == 0 && !c.Neighbours(other) || own+others == 1 && !c.namesMore(other) && !other.namesMore(c)
	case c.choosesOtherwise(other):
		return own+others == 0 || min(own, others) == 0 && own+others <= 2 && c.negates(other)
	case !slices.Equal(c.code, other.code) || !c.negates(other):
		return false
	}
	// A ban with a word of its own is about a special case: "never mock the database in integration tests".
	return own+others <= len(c.subject)/3 && c.bansOnlyWithin(other) && other.bansOnlyWithin(c)
}

// Restates reports whether the two surely say the same. Rules about one topic share
// most of their words, so it is false when each has a word of substance that the other lacks.
func (c Claim) Restates(other Claim) bool {
	const least = 0.6
	sameSide := !slices.ContainsFunc(c.terms, func(w Word) bool {
		same, ok := find(other.terms, w.Stem)
		return ok && !w.Light && same.Against != w.Against
	})
	return sameSide && c.Similarity(other) >= least && !c.Opposed(other) &&
		min(c.beyond(other), other.beyond(c)) == 0 && !c.Neighbours(other) &&
		(len(c.conditions) == 0 || len(other.conditions) == 0 || slices.Equal(c.conditions, other.conditions)) &&
		(len(c.code) == 0 || len(other.code) == 0 || slices.Equal(c.code, other.code))
}

// Neighbours reports whether the two are alike but for the kind that they name, as with "document public functions" and
// "document private functions", or put the same things in another order. They are then different rules.
func (c Claim) Neighbours(other Claim) bool {
	if c.bound != "" && other.bound != "" && c.bound != other.bound || c.swapsOneThing(other) {
		return true
	}
	var here, there []string // the directions that a shared term stands behind in one of them only
	for i, w := range c.terms {
		j := other.index(w.Stem)
		if j < 0 {
			continue
		}
		if i+2 < len(c.terms) && j+2 < len(other.terms) && c.terms[i+2].Stem == other.terms[j+2].Stem &&
			areKinds(c.terms[i+1], other.terms[j+1]) {
			return true
		}
		switch own, theirs := c.under[i], other.under[j]; {
		case (own+theirs == "beforeafter" || own+theirs == "afterbefore") && len(c.conditions)+len(other.conditions) == 2:
			return true
		case own != theirs:
			here, there = append(here, own), append(there, theirs)
		}
	}
	return slices.ContainsFunc(here, func(d string) bool { return d != "" && slices.Contains(there, d) })
}

// swapsOneThing reports whether the two are word for word the same but for one thing that they name. A
// rewording seldom keeps all the rest in place. Adverbs, and the verb that opens them, may differ.
func (c Claim) swapsOneThing(other Claim) bool {
	if !slices.Equal(c.conditions, other.conditions) {
		return false
	}
	own, others := c.things(), other.things()
	if len(own) != len(others) || len(own)+len(c.conditions) < 3 {
		return false
	}
	swaps := 0
	for i, a := range own {
		switch b := others[i]; {
		case a.Stem == b.Stem, a == c.terms[0] && IsVerb(a) && IsVerb(b), strings.HasSuffix(a.Text, "ly"),
			strings.HasSuffix(b.Text, "ly"):
		case a.Against != b.Against || areRivals(a.Text, b.Text) || other.index(a.Stem) >= 0 || c.index(b.Stem) >= 0:
			return false
		default:
			swaps++
		}
	}
	return swaps == 1
}

// things returns the words of the subject, without the light ones that name nothing.
func (c Claim) things() []Word {
	return slices.DeleteFunc(slices.Clone(c.terms), func(w Word) bool {
		return !slices.Contains(c.subject, w.Stem) || w.Light && !IsVerb(w) && !Among(w.Stem, lightNouns)
	})
}

// areKinds reports whether two words surely name different kinds. Any others may be synonyms.
func areKinds(a, b Word) bool {
	const kinds = "public privat intern extern export unit integr e2e smoke load add delet upload download " +
		"client server frontend backend prod staging dev"
	return a.Stem != b.Stem && a.Against == b.Against && Among(a.Stem, kinds) && Among(b.Stem, kinds)
}

func (c Claim) index(stem string) int {
	return slices.IndexFunc(c.terms, func(w Word) bool { return w.Stem == stem })
}

// SidesWith reports whether one asks for a tool and the other only bans its rival: "use pnpm", "we don't use npm".
func (c Claim) SidesWith(other Claim) bool {
	return min(c.beyond(other), other.beyond(c)) == 0 && !c.Opposed(other) &&
		slices.ContainsFunc(c.choices, func(own Word) bool {
			return slices.ContainsFunc(other.choices, func(w Word) bool {
				return w.Against != own.Against && areRivals(own.Text, w.Text)
			})
		})
}

// beyond counts the words of substance that the other lacks, leaving aside the rivals that they choose among.
func (c Claim) beyond(other Claim) (n int) {
	for _, stem := range c.subject {
		w, _ := find(c.terms, stem)
		chosen := slices.ContainsFunc(other.choices, func(o Word) bool { return areRivals(w.Text, o.Text) })
		if !w.Light && !chosen && !slices.Contains(other.subject, stem) {
			n++
		}
	}
	return n
}

// namesMore reports whether it has a light noun that the other lacks. A limit on "files" is none on "functions".
func (c Claim) namesMore(other Claim) bool {
	return slices.ContainsFunc(c.terms, func(w Word) bool { return Among(w.Stem, lightNouns) && other.index(w.Stem) < 0 })
}

func (c Claim) bansOnlyWithin(other Claim) bool {
	return !slices.ContainsFunc(c.terms, func(w Word) bool {
		return w.Against && slices.Contains(c.subject, w.Stem) && !slices.Contains(other.subject, w.Stem)
	})
}

// negates reports whether one wants most of what the other speaks against.
func (c Claim) negates(other Claim) bool {
	if len(c.numbers) > 0 && len(other.numbers) > 0 && !slices.Equal(c.numbers, other.numbers) {
		return false // "use Node 22" and "do not use Node 20"
	}
	for _, w := range c.terms {
		if same, ok := find(other.terms, w.Stem); ok && w.Against && same.Against && !w.Light {
			return false
		}
	}
	if slices.ContainsFunc(c.banned, func(w Word) bool { _, both := find(other.banned, w.Stem); return both && !w.Light }) {
		return c.overturns(other.banned) && other.overturns(c.banned) // or "for builds, not go build" wants what it bans
	}
	return c.overturns(other.banned) || other.overturns(c.banned)
}

func (c Claim) overturns(banning []Word) bool {
	var banned, wanted float64
	for _, w := range banning {
		banned += mass(w)
		if i := c.index(w.Stem); i >= 0 && !c.terms[i].Against && c.under[i] != "before" { // which it does not ask for
			wanted += mass(w)
		}
	}
	return wanted > 0.6*banned
}

// choosesOtherwise reports whether each wants a rival of what the other wants, and not the other's too.
func (c Claim) choosesOtherwise(other Claim) bool {
	for _, own := range c.choices {
		for _, theirs := range other.choices {
			if !own.Against && !theirs.Against && areRivals(own.Text, theirs.Text) && !c.wants(theirs) &&
				!other.wants(own) {
				return true
			}
		}
	}
	return false
}

func (c Claim) wants(choice Word) bool {
	return slices.ContainsFunc(c.choices, func(w Word) bool { return w.Text == choice.Text && !w.Against })
}

func find(list []Word, stem string) (Word, bool) {
	i := slices.IndexFunc(list, func(w Word) bool { return w.Stem == stem })
	if i < 0 {
		return Word{}, false
	}
	return list[i], true
}

// mass is the squared length of the words' vector.
func mass(list ...Word) float64 {
	var sum float64
	for _, w := range list {
		if w.Light {
			sum += 0.25
		} else {
			sum++
		}
	}
	return sum
}
