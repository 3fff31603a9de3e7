package words

import (
	"slices"
	"strings"
)

// value is a number that a text asks for, with the stems that say of what.
type value struct {
	number string
	of     []string
}

const (
	numberWords = "zero one two three four five six seven eight nine ten eleven twelve"
	// numberedWords stand before a number that names a thing and measures nothing.
	numberedWords = "pr issue issues ticket line step phase task item option story milestone round finding " +
		"comment page sprint week chapter section figure"
	// limitWords make a negated number a limit: "never more than 80".
	limitWords = "than exceed exceeds over above beyond past below under"
)

func isNumber(w Word) bool {
	digits := strings.TrimPrefix(w.Text, "v")
	return digits != "" && digits[0] >= '0' && digits[0] <= '9'
}

// Names reports whether the word at position i is a number that names one thing, as in "PR 412" or "#7".
func (s *Sentence) Names(i int) bool { return names(s.Text, s.Words, i) }

func names(text string, list []Word, i int) bool {
	return isNumber(list[i]) && (strings.HasSuffix(text[:list[i].Start], "#") ||
		i > 0 && among(list[i-1].Text, numberedWords))
}

func valuesIn(text string, list []Word) (values []value) {
	const reach = 3 // words on either side
	for i := 0; i < len(list); i++ {
		w, first := list[i], i
		number := strings.TrimPrefix(w.Text, "v")
		if w.Text != "one" && among(w.Text, numberWords) {
			number = strings.Fields("0 1 2 3 4 5 6 7 8 9 10 11 12")[slices.Index(strings.Fields(numberWords), w.Text)]
		} else if !isNumber(w) || names(text, list, i) {
			continue
		}
		for ; i+1 < len(list) && isNumber(list[i+1]) && list[i+1].Start == list[i].End+1 &&
			text[list[i].End] == '.'; i++ {
			number += "." + list[i+1].Text
		}
		limit := slices.ContainsFunc(list[max(0, first-reach):first], func(w Word) bool {
			return among(w.Text, limitWords)
		})
		if w.Against && !limit {
			continue
		}
		v := value{number: strings.TrimRight(number, "abcdefghijklmnopqrstuvwxyz")}
		for _, near := range list[max(0, first-reach):min(len(list), i+reach)] {
			if !near.Stop && !isNumber(near) && !among(near.Text, forceWords) {
				v.of = append(v.of, near.Stem)
			}
		}
		values = append(values, v)
	}
	return values
}

// changesValue reports whether each has a number that the other lacks, of the same thing.
func changesValue(a, b []value) bool {
	for _, x := range a {
		for _, y := range b {
			sameThing := slices.ContainsFunc(x.of, func(stem string) bool { return slices.Contains(y.of, stem) })
			if sameThing && !slices.ContainsFunc(b, x.agrees) && !slices.ContainsFunc(a, y.agrees) {
				return true
			}
		}
	}
	return false
}

// agrees reports whether the numbers are the same, or one is the other's version in full.
func (v value) agrees(other value) bool {
	return strings.HasPrefix(v.number+".", other.number+".") || strings.HasPrefix(other.number+".", v.number+".")
}
