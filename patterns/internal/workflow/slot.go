package workflow

import (
	"math"
	"path"
	"slices"
	"strings"

	"minectl/internal/shell"
	"minectl/patterns/internal/trace"
)

const (
	numberSlot = "<number>"
	filterSlot = "<filter>"
)

// generalise replaces an argument that cannot be the same next time, or that is not safe to write down, by a slot.
func generalise(arg, before string, head []string) string {
	if name, value, ok := strings.Cut(arg, "="); ok && trace.Plain(name) {
		if general := generalise(value, name, head); !isSlot(general) {
			return arg
		}
		return varying(arg, before, head)
	}
	if trace.IsFlag(arg) && trace.Plain(arg) || arg == "." || arg == "--" {
		return arg
	}
	if isFieldList(arg) || isNumber(arg) && head[0] != "gh" {
		return arg
	}
	if before == "--head" {
		return "<branch>"
	}
	if script := path.Base(arg); before == head[0] && !trace.Plain(arg) && isScript(script) {
		return "<folder>/" + script
	}
	if general := numbered(arg); trace.Plain(strings.NewReplacer(numberSlot, "0", "{", "", "}", "").Replace(general)) {
		return general
	}
	return slot(arg, before, head)
}

// isFieldList recognises "title,body,url", which may be long and still the same every time.
func isFieldList(arg string) bool {
	const maxLength = 160
	return len(arg) <= maxLength && strings.Contains(arg, ",") &&
		!slices.ContainsFunc(strings.Split(arg, ","), func(field string) bool { return !trace.Plain(field) })
}

// numbered puts a slot for each part of a path that is a number.
func numbered(arg string) string {
	parts := strings.Split(arg, "/")
	for i, part := range parts {
		if isNumber(part) {
			parts[i] = numberSlot
		}
	}
	return strings.Join(parts, "/")
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// slot names a varying argument after the option that it follows, or the command that takes it.
func slot(arg, before string, head []string) string {
	job := head[len(head)-1]
	option := strings.TrimLeft(before, "-")
	switch {
	case before == "-m" && job == "commit":
		return "<message>"
	case before == "-q" && head[0] == "gh", option == "jq":
		return filterSlot
	case trace.Among(option, "title body message query repo json base head format name reason run label"):
		return "<" + strings.NewReplacer("json", "fields", "run", "name").Replace(option) + ">"
	case isNumber(arg):
		return numberSlot
	case before == "-R":
		return "<repo>"
	case head[0] == "git" && (before == "-b" || trace.Among(job, "branch checkout switch push pull fetch merge rebase")):
		return "<branch>"
	case job == "tag":
		return "<tag>"
	case job == "add" && head[0] == "git" && len(head) == 2:
		return "<files>"
	case job == "api":
		return "<endpoint>"
	case strings.Contains(arg, "://"):
		return "<url>"
	case len(head) > 2 && trace.Among(head[1], "pr issue run") && head[0] == "gh" && !trace.IsFlag(before):
		return numberSlot
	case strings.Contains(job, "test"):
		return "<tests>"
	case strings.Contains(arg, "/") && !strings.Contains(arg, " "):
		return "<path>"
	default:
		return "<value>"
	}
}

func isSlot(word string) bool { return strings.Contains(word, "<") }

// template writes the command that stands for all uses of one step, given each session's uses. It is the
// use with most in common with the others, with a slot for each argument that most sessions lacked.
func template(sessions [][]act) []string {
	share := map[string]float64{}
	for _, uses := range sessions {
		seen := map[string]bool{}
		for _, use := range uses {
			for _, word := range use.words() {
				if !seen[word] {
					seen[word] = true
					share[word] += 1 / float64(len(sessions))
				}
			}
		}
	}
	typical := mostTypical(sessions, share)
	head := trace.Head(shell.Command{Args: typical})
	var words []string
	for i, word := range typical {
		if i > 0 && !belongs(share[word], len(sessions)) && !isSlot(word) && !trace.IsFlag(word) && !isFieldList(word) {
			word = varying(word, typical[i-1], head)
		}
		switch {
		case word == filterSlot && trace.IsFlag(typical[i-1]):
			words = words[:len(words)-1] // it only trims the output, differently each time
		case trace.Among(word, "<files> <tests> <branch>") && slices.Contains(words, word) && !trace.IsFlag(typical[i-1]):
		case isSlot(word) && len(words) > 2 && words[len(words)-1] == word && words[len(words)-2] == word:
		default:
			words = append(words, word)
		}
	}
	return words
}

// belongs reports whether an argument is part of the step. Two sessions of three may only have worked on the same thing.
func belongs(share float64, sessions int) bool {
	having := int(math.Round(share * float64(sessions)))
	return having == sessions || having > 2 && 2*having > sessions
}

func varying(word, before string, head []string) string {
	if name, _, ok := strings.Cut(word, "="); ok && isName(strings.TrimLeft(name, "-")) {
		return name + "=<" + strings.TrimLeft(name, "-") + ">"
	}
	return slot(word, before, head)
}

func isName(word string) bool { return trace.Plain(word) && !strings.ContainsAny(word, "/.:@") }

func mostTypical(sessions [][]act, share map[string]float64) []string {
	const worthKeeping = 0.4
	var best []string
	var bestFit float64
	for _, uses := range sessions {
		for _, use := range uses {
			words := use.words()
			fit := 0.0
			for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
				fit += share[word] - worthKeeping
			}
			// On a tie the later use wins, since habits change.
			if best == nil || fit >= bestFit {
				best, bestFit = words, fit
			}
		}
	}
	return best
}
