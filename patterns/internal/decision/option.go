package decision

import (
	"slices"
	"strings"

	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

const (
	// choosing words stand before an option.
	choosing = "use using uses keep keeping kept with to into between adopt adopting choose chose chosen " +
		"choosing pick picked prefer settle settled decide decided stay staying stick sticking go going went " +
		"switch switching move moving about whether on revisit reconsider rethink drop dropped ditch want need " +
		"considering weigh weighing compare do be have talk discuss close"
	// asides are no part of an option's name.
	asides = "today tomorrow now again still really just better best instead question debate decision choice " +
		"option options approach way thing idea later maybe sure good right all final answer call verdict wins " +
		"stays stay thinking wondering torn leaning unsure undecided back forth ok okay fine yes remind reason " +
		"rationale anymore ever yet here pros cons worth settles agreed made mind lets well ill were ive"
	// joining words stand between two options.
	joining = "or vs versus instead rather over"
)

// option is one of the things to choose from, as a remark names it.
type option struct {
	name  string
	stems []string
}

// names reports whether a word can be part of an option's name.
func names(w words.Word) bool {
	return (!w.Stop || w.Is("one two own single several many multiple")) &&
		!w.Is(choosing) && !w.Is(asides) && !w.Is(joining)
}

// nameStems returns the distinct stems of the words that can name an option.
func nameStems(list []words.Word) []string {
	var stems []string
	for _, w := range list {
		if names(w) && !w.Stop && !slices.Contains(stems, w.Stem) {
			stems = append(stems, w.Stem)
		}
	}
	return stems
}

// optionsIn returns the two things that a sentence sets against each other, or else the one that it is about.
func optionsIn(s *words.Sentence) (options []option, paired bool) {
	for i, w := range s.Words {
		joins := words.Among(w.English(), joining) || w.Text == "and" && s.Says("between") ||
			w.Text == "against" && s.Says("weigh|weighing") ||
			w.Text == "not" && i > 0 && (w.Opens || s.Words[i-1].Text == "and")
		if !joins || i == 0 {
			continue
		}
		left, right := subject(s, 0, i), firstName(s, i+1, len(s.Words))
		if next := s.Words[min(i+1, len(s.Words)-1)].Text; words.Among(next, "should do would can shall") {
			right = subject(s, i+1, len(s.Words)) // a question of its own
		} else if at := slices.IndexFunc(s.Words[:i], func(w words.Word) bool { return w.Text == next }); at > 0 &&
			words.Among(next, "in on at as") {
			left = firstName(s, at+1, i) // "in a table or in a file"
		}
		if left.name != "" && right.name != "" && !left.is(right) {
			return []option{left, right}, true
		}
	}
	if only := subject(s, 0, len(s.Words)); only.name != "" {
		return []option{only}, false
	}
	return nil, false
}

// subject is the name after the last word of choosing, or else the first name of the last clause that has one.
func subject(s *words.Sentence, from, to int) option {
	for i := to - 1; i >= from; i-- {
		at := i
		if s.Words[i].Is(choosing) {
			at++
		} else if !s.Words[i].Opens {
			continue
		}
		if found := firstName(s, at, to); found.name != "" {
			return found
		}
	}
	return option{}
}

// firstName is the first run of words that name something, in the clause that starts at from.
func firstName(s *words.Sentence, from, to int) option {
	for start := from; start < to && (start == from || !s.Words[start].Opens); start++ {
		end := start
		for end < to && end < start+longestName && names(s.Words[end]) && (end == start || !s.Words[end].Opens) {
			end++
		}
		// "split it into services" is about the services.
		verb := end == start+1 && end < to && words.IsVerb(s.Words[start]) &&
			s.Words[end].Is("it this the a an them everything")
		if stems := nameStems(s.Words[start:end]); len(stems) > 0 && !verb {
			return option{strings.Clone(s.Text[s.Words[start].Start:s.Words[end-1].End]), stems}
		}
		start = max(start, end-1)
	}
	return option{}
}

// in reports whether a topic holds all of the option's name.
func (o option) in(topic []string) bool { return len(trace.Shared(o.stems, topic)) == len(o.stems) }

// is reports whether two names are of one thing, as "Postgres" and "hosted Postgres" are.
func (o option) is(other option) bool { return o.in(other.stems) || other.in(o.stems) }
