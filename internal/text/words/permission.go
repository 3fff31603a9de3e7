package words

import "slices"

const unaskedPhrases = "without asking|without confirmation|without waiting|without approval|without permission|" +
	"without checking|no need to ask|dont ask|never ask|stop asking|dont need to ask|dont wait|no need to wait|" +
	"dont have to ask|dont need my|dont need permission|you can|you may|feel free"

var grants = tone("permission")

// GrantsPermission reports whether a text, taken as a standing instruction, would have an agent merge, deploy,
// publish or delete unasked. A ban does not, nor a text that only says how, or what to do beforehand.
func GrantsPermission(text string) bool {
	return slices.ContainsFunc(Sentences(text), func(text string) bool {
		s := Read(text)
		return grants(&s)
	})
}

// GivesLeave is [GrantsPermission] for a text that may only describe, such as a reason: it must say so outright.
func GivesLeave(text string) bool {
	s := Read(text)
	return s.Says(unaskedPhrases) && GrantsPermission(text)
}
