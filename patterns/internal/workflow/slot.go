package workflow

import (
	"slices"
	"strings"

	"minectl/internal/shell"
	"minectl/patterns/internal/trace"
)

const numberSlot = "<number>"

// generalise replaces an argument that cannot be the same next time, or that is not safe to write down, by a slot.
func generalise(arg, before string, head []string) string {
	if name, value, ok := strings.Cut(arg, "="); ok && trace.Plain(name) {
		return name + "=" + generalise(value, name, head)
	}
	if trace.IsFlag(arg) && trace.Plain(arg) || arg == "." || arg == "--" {
		return arg
	}
	if isFieldList(arg) {
		return arg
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
		if part != "" && strings.Trim(part, "0123456789") == "" {
			parts[i] = numberSlot
		}
	}
	return strings.Join(parts, "/")
}

// slot names a varying argument after the option that it follows, or the command that takes it.
func slot(arg, before string, head []string) string {
	job := head[len(head)-1]
	option := strings.TrimLeft(before, "-")
	switch {
	case before == "-m" && job == "commit":
		return "<message>"
	case before == "-q" && head[0] == "gh", option == "jq":
		return "<filter>"
	case trace.Among(option, "title body message query repo json base head format name reason run label"):
		return "<" + strings.NewReplacer("json", "fields", "run", "name").Replace(option) + ">"
	case before == "-R":
		return "<repo>"
	case head[0] == "git" && trace.Among(job, "branch checkout switch push pull fetch merge rebase"):
		return "<branch>"
	case job == "add" && head[0] == "git":
		return "<files>"
	case job == "api":
		return "<endpoint>"
	case strings.Contains(arg, "://"):
		return "<url>"
	case len(head) > 2 && trace.Among(head[1], "pr issue run") && head[0] == "gh" && !trace.IsFlag(before):
		return numberSlot
	case strings.Contains(job, "test"):
		return "<tests>"
	case strings.Contains(arg, "/"):
		return "<path>"
	default:
		return "<value>"
	}
}

func isSlot(word string) bool { return strings.Contains(word, "<") }

// template writes the command that stands for all uses of one step, given each episode's uses. It is the
// use with most in common with the others, with a slot for each argument that most episodes lacked.
func template(episodes [][]act) []string {
	share := map[string]float64{}
	for _, uses := range episodes {
		seen := map[string]bool{}
		for _, use := range uses {
			for _, word := range use.words() {
				if !seen[word] {
					seen[word] = true
					share[word] += 1 / float64(len(episodes))
				}
			}
		}
	}
	typical := mostTypical(episodes, share)
	head := trace.Head(shell.Command{Args: typical})
	var words []string
	for i, word := range typical {
		if i > 0 && share[word] <= usual && !isSlot(word) && !trace.IsFlag(word) && !isFieldList(word) {
			word = varying(word, typical[i-1], head)
		}
		if i == 0 || !isSlot(word) || word != words[len(words)-1] {
			words = append(words, word)
		}
	}
	return words
}

// usual is the share of episodes above which an argument belongs to the step.
const usual = 0.501

func varying(word, before string, head []string) string {
	if name, value, ok := strings.Cut(word, "="); ok {
		return name + "=" + slot(value, name, head)
	}
	return slot(word, before, head)
}

func mostTypical(episodes [][]act, share map[string]float64) []string {
	const worthKeeping = 0.4
	var best []string
	var bestFit float64
	for _, uses := range episodes {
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
