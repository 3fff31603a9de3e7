package check

import (
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

// A request's own words come first; what follows a long way after is pasted.
const maxRequest = 4 << 10

// Request is what a person's message asks for. It holds unordered hashes of
// words, so that it can be kept for the length of a turn without keeping the message.
type Request struct {
	Run     wordSet `json:"run,omitempty"`     // named as the thing to do or use
	Wanted  wordSet `json:"wanted,omitempty"`  // anywhere in a clause that asks
	Edit    wordSet `json:"edit,omitempty"`    // in a clause that asks for a change
	Waived  wordSet `json:"waived,omitempty"`  // named as something to leave out
	Agrees  bool    `json:"agrees,omitempty"`  // a bare yes
	Insists bool    `json:"insists,omitempty"` // "do it anyway"
}

type wordSet []uint32

func hashWord(word string) uint32 {
	word = strings.TrimLeft(strings.ToLower(word), "-")
	if len(word) > 3 {
		word = strings.TrimSuffix(word, "s")
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(word))
	return hash.Sum32()
}

func (s *wordSet) add(names ...string) {
	for _, word := range names {
		for _, form := range []string{word, path.Base(word)} {
			hash := hashWord(form)
			if i, found := slices.BinarySearch(*s, hash); !found {
				*s = slices.Insert(*s, i, hash)
			}
		}
	}
}

func (s *wordSet) has(word string) bool {
	_, found := slices.BinarySearch(*s, hashWord(word))
	return found
}

// ReadRequest reads a message. It errs towards not asked: complaints, questions and prohibitions ask for nothing.
func ReadRequest(message string) Request {
	var r Request
	message = plain.Head(message, maxRequest)
	for _, clause := range words.Phrases(message) {
		r.take(clause)
	}
	reply := words.Tokens(message)
	const shortReply = 12
	if len(reply) > 0 && len(reply) <= shortReply && !words.Negated(message) && !strings.Contains(message, "?") {
		// "OK, now the tests" agrees to nothing.
		r.Agrees = words.Among(reply[0], "yes y yep yeah") && !strings.HasPrefix(strings.Join(reply, " "), "yeah right") ||
			!slices.ContainsFunc(reply, func(word string) bool {
				return !words.Among(word, "ok okay sure fine go ahead for do it please proceed approved that's is that")
			})
		own := words.Read(strings.Join(words.Own(message), " "))
		r.Insists = own.Says("it anyway|ahead anyway") && !own.Complains() ||
			words.Among(reply[0], "override ignore") && words.Among(reply[len(reply)-1], "check hook")
	}
	return r
}

func (r *Request) take(clause words.Phrase) {
	switch clause.Mood {
	case words.Asks:
		r.Wanted.add(clause.Words...)
		if clause.Urges() {
			r.Run.add(clause.Named()...)
		}
		if slices.ContainsFunc(clause.Words, words.IsEditVerb) {
			r.Edit.add(clause.Words...)
		}
	case words.Waives:
		r.Waived.add(clause.Words...)
	case words.Forbids:
		// "Don't run the tests" leaves them out; "don't break the tests" does not.
		if len(clause.Words) <= 3 && !words.Among(clause.Words[0], "break touch change delete remove") ||
			words.Among(clause.Words[0], "run running rerun use using") {
			r.Waived.add(clause.Words...)
		}
	case words.Misses, words.Remarks:
	}
}

// AskedFor reports whether the request is for the very thing that was hit.
func (v Verdict) AskedFor(r Request) bool {
	c := v.rule.Check
	if len(c.Branches) > 0 && !r.Wanted.has(v.branch) {
		return false
	}
	switch {
	case len(c.RunFirst) > 0:
		return slices.ContainsFunc(v.rule.first, r.waivesStep)
	case c.AddedText != "":
		names := words.Tokens(v.What)
		return len(names) > 0 && !slices.ContainsFunc(names, func(word string) bool { return !r.Edit.has(word) })
	case len(c.Paths) > 0:
		return r.wantsFile(v.What)
	case v.arg:
		return r.wantsArg(c, v.command)
	case len(c.RequireArgs) > 0:
		return slices.ContainsFunc(c.RequireArgs, func(arg string) bool { return r.Waived.has(strings.Fields(arg)[0]) })
	default:
		return r.wantsCommand(v.command)
	}
}

func (r Request) waivesStep(names []string) bool {
	step := stepName(names)
	return r.Waived.has(step) || slices.ContainsFunc([]string{"test", "lint"}, func(kind string) bool {
		return strings.Contains(step, kind) && (r.Waived.has(kind) || r.Waived.has(kind+"ing"))
	})
}

func (r Request) wantsFile(file string) bool {
	name := path.Base(file)
	return r.Edit.has(name) || (strings.Contains(file, "/") && r.Edit.has(path.Dir(file)+"/"))
}

func (r Request) wantsArg(c record.Check, command []string) bool {
	return slices.ContainsFunc(c.ForbidArgs, func(arg string) bool {
		names := words.Tokens(arg)
		if len(names) == 0 || slices.ContainsFunc(names, func(word string) bool { return !r.Wanted.has(word) }) {
			return false
		}
		return r.Run.has(names[0]) || slices.ContainsFunc(command, r.Wanted.has)
	})
}

func (r Request) wantsCommand(names []string) bool {
	named := r.Run.has(path.Base(names[0]))
	// People say "push it" and "open a PR" without naming the program.
	if len(names) > 1 && words.Among(names[0], "git gh") {
		named = named || slices.ContainsFunc(names[1:], r.Run.has)
	}
	return named && !slices.ContainsFunc(names[1:], func(word string) bool {
		return !strings.ContainsAny(word, "*?") && !r.Wanted.has(word)
	})
}
