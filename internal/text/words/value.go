package words

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// value is a number, a place or a person that a text asks for, with the stems that say of what.
type value struct {
	text, unit string
	of         []string
	start, end int  // of a name, in bytes
	caps       bool // "never more than 80"
}

func (v value) isName() bool { return v.end > 0 }

func (v value) holds(w Word) bool { return v.start <= w.Start && w.End <= v.end }

const (
	numberWords = "zero one two three four five six seven eight nine ten eleven twelve"
	// numberedWords stand before a number that names a thing and measures nothing.
	numberedWords = "pr issue issues ticket line step phase task item option story milestone round finding " +
		"comment page sprint week chapter section figure"
	// limitWords make a negated number a limit: "never more than 80".
	limitWords = "than exceed exceeds over above beyond past below under"
)

// units have the size of each in the smallest of its kind.
var units = []struct {
	spellings, kind string
	size            float64
}{
	{"ms millisecond milliseconds", "time", 1}, {"s sec secs second seconds", "time", 1e3},
	{"m min mins minute minutes", "time", 60e3}, {"h hr hrs hour hours", "time", 3600e3},
	{"d day days", "time", 24 * 3600e3}, {"w week weeks", "time", 7 * 24 * 3600e3},
	{"y year years", "time", 365 * 24 * 3600e3},
	{"kb kib", "bytes", 1}, {"mb mib", "bytes", 1e3}, {"gb gib", "bytes", 1e6}, {"tb tib", "bytes", 1e9},
}

// measure returns the kind of the value's unit, or "", and its amount in the smallest of that kind.
func (v value) measure() (kind string, amount float64) {
	for _, unit := range units {
		if Among(v.unit, unit.spellings) {
			amount, _ = strconv.ParseFloat(v.text, 64)
			return unit.kind, amount * unit.size
		}
	}
	return "", 0
}

// named finds what there is only one of: where a kind of file goes, a base branch, and what has a role.
var named = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i:\b(?:put|place|store|save|keep|go|goes|lives?|belongs?)\b[^,;]*? (?:in|into|under) ` +
		`(?:the )?)\x60?([\w.-]*/[\w./-]*)|(?i:\b(?:prs?|requests?|branch(?:es)?)\b[^,;]*? (?:against|off) (?:of |the )?)` +
		`\x60?([\w/-]+)|(?i:\b(?:use|add|set|assign) )\x60?([\w.@/-]+)\x60? as the `)
})

func isNumber(w Word) bool {
	digits := strings.TrimPrefix(w.Text, "v")
	return digits != "" && digits[0] >= '0' && digits[0] <= '9'
}

// Names reports whether the word at position i is a number that names one thing, as in "PR 412" or "#7".
func (s *Sentence) Names(i int) bool { return names(s.Text, s.Words, i) }

func names(text string, list []Word, i int) bool {
	return isNumber(list[i]) && (strings.HasSuffix(text[:list[i].Start], "#") ||
		i > 0 && Among(list[i-1].Text, numberedWords))
}

func valuesIn(text string, list []Word) (values []value) {
	const reach = 3 // words on either side
	about := func(v value, from, to int) value {
		for _, near := range list[max(0, from-reach):min(len(list), to+reach)] {
			if !near.Stop && !isNumber(near) && !near.Is(forceWords) && !v.holds(near) {
				v.of = append(v.of, near.Stem)
			}
		}
		return v
	}
	if v, i := nameIn(text, list); i >= 0 && !list[i].Against {
		values = append(values, about(v, i-1, i+len(Parse(text[v.start:v.end]))))
	}
	for i := 0; i < len(list); i++ {
		w, first := list[i], i
		number := strings.TrimPrefix(w.Text, "v")
		if w.Text != "one" && Among(w.Text, numberWords) {
			number = strings.Fields("0 1 2 3 4 5 6 7 8 9 10 11 12")[slices.Index(strings.Fields(numberWords), w.Text)]
		} else if !isNumber(w) || names(text, list, i) {
			continue
		}
		for ; i+1 < len(list) && isNumber(list[i+1]) && list[i+1].Start == list[i].End+1 &&
			text[list[i].End] == '.'; i++ {
			number += "." + list[i+1].Text
		}
		limit := slices.ContainsFunc(list[max(0, first-reach):first], func(w Word) bool {
			return Among(w.Text, limitWords)
		})
		if w.Against && !limit {
			continue
		}
		digits := strings.TrimRight(number, "abcdefghijklmnopqrstuvwxyz")
		v := value{text: digits, unit: number[len(digits):], caps: w.Against}
		if v.unit == "" && i+1 < len(list) {
			if kind, _ := (value{unit: list[i+1].Text}).measure(); kind != "" {
				v.unit = list[i+1].Text
			}
		}
		values = append(values, about(v, first, i))
	}
	return values
}

// nameIn returns the text's named value and the position of its first word, or -1.
func nameIn(text string, list []Word) (value, int) {
	if !strings.Contains(text, "/") && !slices.ContainsFunc(list, func(w Word) bool { return w.Is("against off as") }) {
		return value{}, -1
	}
	at := slices.DeleteFunc(named().FindStringSubmatchIndex(text), func(offset int) bool { return offset < 0 })
	if len(at) == 0 {
		return value{}, -1
	}
	v := value{start: at[2], end: at[3]}
	parts := Stems(strings.ReplaceAll(text[v.start:v.end], "/", " ")) // of a long path, Parse keeps only the end
	v.text = strings.ReplaceAll(strings.Join(parts, "."), "origin.", "")
	return v, slices.IndexFunc(list, func(w Word) bool { return v.holds(w) && !w.Stop })
}

// Values returns the numbers, places and people that the claim asks for.
func (c Claim) Values() (texts []string) {
	for _, v := range c.values {
		texts = append(texts, v.text)
	}
	return texts
}

// WithoutValues returns the claim as if it named none.
func (c Claim) WithoutValues() Claim {
	c.values, c.numbers = nil, nil
	return c
}

// changesValue reports whether each has a value that the other lacks, of the same thing.
func changesValue(a, b []value) bool {
	for _, x := range a {
		for _, y := range b {
			sameThing := slices.ContainsFunc(x.of, func(stem string) bool { return slices.Contains(y.of, stem) })
			if sameThing && x.isName() == y.isName() &&
				!slices.ContainsFunc(b, x.agrees) && !slices.ContainsFunc(a, y.agrees) {
				return true
			}
		}
	}
	return false
}

// agrees reports whether the values are the same, or one is the other's version or path in full.
func (v value) agrees(other value) bool {
	kind, a := v.measure()
	if otherKind, b := other.measure(); kind != "" && kind == otherKind {
		const kilo = 1.024 // it may mean either
		return math.Abs(a-b) < 1e-6 || kind == "bytes" && math.Abs(max(a, b)/min(a, b)-kilo) < 1e-6
	}
	return (strings.HasPrefix(v.text+".", other.text+".") || strings.HasPrefix(other.text+".", v.text+".")) &&
		(v.unit == "" || other.unit == "" || v.unit[0] == other.unit[0])
}
