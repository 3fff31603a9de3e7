package workflow

import (
	"math"
	"path"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/shell"
	"minectl/internal/text/words"
	"minectl/patterns/internal/trace"
)

const (
	numberSlot = "<number>"
	valueSlot  = "<value>"
)

var harmless = strings.NewReplacer(numberSlot, "0", "{", "", "}", "", "/*", "/")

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
	if isNumber(arg) && head[0] != "gh" {
		return arg
	}
	if before == "--head" {
		return "<branch>"
	}
	if script := path.Base(arg); before == head[0] && !trace.Plain(arg) && isScript(script) {
		return "<folder>/" + script
	}
	if general := numbered(arg); trace.Plain(harmless.Replace(general)) {
		return general
	}
	return slot(arg, before, head)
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
	case isNumber(arg):
		return numberSlot
	case strings.HasPrefix(before, "--") && isName(option) && !words.Among(option, switches):
		return "<" + option + ">"
	case before == "-m" && head[0] == "git":
		return "<message>"
	case job != "tag" && job != "push" && isVersion(arg):
		return "<version>"
	case job == "push" && isVersion(arg):
		return "<tag>"
	case head[0] == "git" && (before == "-b" ||
		words.Among(job, "branch checkout switch push pull fetch merge rebase")):
		return "<branch>"
	case job == "tag":
		return "<tag>"
	case job == "add" && head[0] == "git" && len(head) == 2:
		return "<files>"
	case job == "api":
		return "<endpoint>"
	case strings.Contains(arg, "://"):
		return "<url>"
	case len(head) > 2 && words.Among(head[1], "pr issue run") && head[0] == "gh" && !trace.IsFlag(before):
		return numberSlot
	case strings.Contains(job, "test"):
		return "<tests>"
	case strings.Contains(arg, "/") && !strings.Contains(arg, " "):
		return "<path>"
	default:
		return valueSlot
	}
}

// switches are long options that take no value, so what follows one is not named after it.
const switches = "force force-with-lease delete set-upstream all prune tags rebase squash ff-only no-ff"

func isVersion(word string) bool {
	digits := strings.TrimPrefix(word, "v")
	return words.Among(word, "patch minor major") || strings.Contains(digits, ".") && isNumber(digits[:1])
}

func isSlot(word string) bool { return strings.Contains(word, "<") }

// template writes the command that stands for all uses of one step, given each session's uses. It is the
// use with most in common with the others, with a slot for each argument that most sessions lacked.
func template(sessions [][]act) (command []string, slots []record.Slot) {
	share := map[string]float64{}
	for _, uses := range sessions {
		for _, word := range distinctWords(uses...) {
			share[word] += 1 / float64(len(sessions))
		}
	}
	typical := mostTypical(sessions, share)
	head := shell.Command{Args: typical}.Head()
	for i := 0; i < len(typical); i++ {
		word := typical[i]
		if i > 0 && trace.IsFlag(word) && 2*share[word] < 1 { // one run's option, with its value
			if i+1 < len(typical) && !trace.IsFlag(typical[i+1]) &&
				!words.Among(strings.TrimLeft(word, "-"), switches+" u f") {
				i++
			}
			continue
		}
		if i > 0 && !belongs(share[word], len(sessions)) && !isSlot(word) && !trace.IsFlag(word) && word != "origin" {
			word = varying(word, typical[i-1], head)
			if seen := valuesAfter(typical[i-1], sessions); len(seen) > 1 && !words.Among(word, selfEvident) {
				name, _, _ := strings.Cut(word[strings.IndexByte(word, '<')+1:], ">")
				slots = append(slots,
					record.Slot{Name: name, Meaning: "earlier runs had `" + strings.Join(seen, "`, `") + "`"})
			}
		}
		if !isSlot(word) || !slices.Contains(command, word) || trace.IsFlag(typical[i-1]) {
			command = append(command, word)
		}
	}
	if slices.Contains(command, "<files>") && command[0] == "git" {
		return []string{"git", "add", "<files>"}, nil
	}
	return command, slots
}

// selfEvident are the slots for which one day's values would explain nothing.
const selfEvident = "<branch> <files> <tests> <number> <message> <title> <body> <path> <base> <head> <endpoint>"

// valuesAfter lists a few of the plain words that followed an argument, the latest first.
func valuesAfter(before string, sessions [][]act) []string {
	const enough = 3
	var values []string
	for _, uses := range slices.Backward(sessions) {
		args := uses[0].words()
		at := slices.Index(args, before) + 1
		if at > 0 && at < len(args) && trace.Plain(args[at]) && !trace.IsFlag(args[at]) &&
			!slices.Contains(values, args[at]) {
			if values = append(values, args[at]); len(values) == enough {
				break
			}
		}
	}
	return values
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
	if image, _, ok := strings.Cut(word, ":"); ok && words.Among(head[0], "docker podman") && trace.Plain(image) {
		return image + ":<tag>"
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
			fit := 0.0
			for _, word := range distinctWords(use) {
				fit += share[word] - worthKeeping
			}
			// On a tie the later use wins, since habits change.
			if best == nil || fit >= bestFit {
				best, bestFit = use.words(), fit
			}
		}
	}
	return best
}

func distinctWords(acts ...act) []string {
	var all []string
	for _, a := range acts {
		all = append(all, a.words()...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
