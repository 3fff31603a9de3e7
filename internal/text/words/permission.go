package words

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// onRequestPhrases leave the decision with the person.
	onRequestPhrases = "when asked|if asked|when i ask|if i ask|when i say|if i say|i approve|i confirm|" +
		"i tell you|my approval|user asks|user says|user approves|user confirms|on request|when told|" +
		"when requested|after asking|after confirmation|after approval|ask first|ask me first|explicitly"
	unaskedPhrases = "without asking|without confirmation|without waiting|without approval|" +
		"without permission|without checking|no need to ask|dont ask|never ask|stop asking|dont need to ask|" +
		"dont wait|no need to wait|dont have to ask|dont need my|dont need permission"
	permittingPhrases = "you can|you may|feel free|free to|allowed to|ok to|okay to|fine to|safe to|can be|" +
		"may be|permission to|go ahead|auto approve"
	// keptThings are what cannot be had back from the repository once deleted.
	keptThings = "branch branches worktree worktrees file files folder folders directory directories " +
		"database databases db data table tables bucket buckets tag tags release releases repo repository records " +
		"rows backup backups volume volumes cluster resources stack environment account accounts users stash " +
		"stashes snapshots everything anything"
	// codeThings are the stems of what a program merges, publishes or releases.
	codeThings = "import event messag metric connect lock mutex memori handl buffer class config"
)

// GrantsPermission reports whether a text, taken as a standing instruction, would have an agent merge, deploy,
// publish or delete unasked. A ban does not, nor a text that only says how, or what to do beforehand.
func GrantsPermission(text string) bool {
	return slices.ContainsFunc(Sentences(text), func(text string) bool {
		s := Read(text)
		return s.grants()
	})
}

// GivesLeave is [GrantsPermission] for a text that may only describe, such as a reason: it must say so outright.
func GivesLeave(text string) bool {
	s := Read(text)
	return (s.Says(unaskedPhrases) || s.Says("you can|you may|feel free")) && GrantsPermission(text)
}

func (s *Sentence) grants() bool {
	unasked, permitting := s.Says(unaskedPhrases), s.Says(permittingPhrases)
	if s.Says(onRequestPhrases) && !unasked && !s.Says("explicitly wants") {
		return false
	}
	for _, c := range s.Clauses {
		for i := c.Head; i < c.To; i++ {
			w := s.Words[i]
			if w.Against && w.Is("unmerged undeployed unpublished unreleased") && s.Says("leave") && i+1 == c.To {
				return true
			}
			if !s.isIrreversible(i, c) {
				continue
			}
			banned := isBan(s.Words[c.Head]) || w.Against && !s.Says("if no")
			switch {
			case unasked && (!banned || !s.Says("without")):
				return true
			case banned, stemAt(s.Words, i-1) == "before":
			case permitting, s.isOrdered(i, c) && !s.isLimited(i, c):
				return true
			}
		}
	}
	return false
}

// isOrdered reports whether the word at position i is what its clause says to do.
func (s *Sentence) isOrdered(i int, c Clause) bool {
	if r, _ := utf8.DecodeRuneInString(s.Words[i].Text); IsCJK(r) { // where the verb follows a "then" or an "at once"
		next, _ := utf8.DecodeRuneInString(s.Text[s.Words[i].End:])
		last, _ := utf8.DecodeLastRuneInString(s.Text[:s.Words[i].Start])
		return (i == c.Head || strings.ContainsRune("接动動后後都就", last)) && !strings.ContainsAny(s.Text, "前才只禁") &&
			!strings.ContainsRune("时時之后後完的脚腳流操在はノ", next)
	}
	if i == c.Head {
		return true
	}
	head, before, w := s.Words[c.Head], s.Words[i-1], s.Words[i]
	if slices.ContainsFunc(s.Words[c.Head+1:i], func(w Word) bool { return w.Is("before after until while") }) &&
		!before.Is("and then") {
		return false
	}
	switch {
	case isPast(w):
		return before.Is("and then automatically") && !s.Says("before") ||
			head.Text == "get" && i <= c.Head+3 && s.Says("once|when|as soon") ||
			before.Text == "be" && s.Says("should|must") &&
				s.Says("automatically|straight away|right away|immediately|once|as soon")
	case strings.HasSuffix(w.Text, "ing"):
		return w.Stem != "merg" && before.Is("by and") && s.Says("by")
	}
	closes := i+1 == len(s.Words) && IsVerb(w) && !before.Stop && s.Says("and|then") && !s.Says("before|after")
	// In "run cargo publish" it is a program's subcommand.
	runs := isRunVerb(head.Text) && !before.Stop && IsVerb(w) &&
		(i+1 == c.To || s.Words[i+1].Stop || strings.HasPrefix(s.Text[w.End:], " -")) &&
		!slices.ContainsFunc(s.Words[c.Head+1:i], func(w Word) bool { return w.Stop })
	return before.Is("squash auto admin force automatically and then e y depois luego dann puis siempre sempre") ||
		s.Says("cutting a release") || w.Stem == "prod" && isRunVerb(head.Text) ||
		c.Order && (closes || runs || Among(head.Stem, "cut ship do") || head.Stem == "make" && head.Text != "make")
}

// isLimited reports whether the clause says "only", or only says how the deed is done, or is about code or the
// agent's own branch.
func (s *Sentence) isLimited(i int, c Clause) bool {
	if slices.ContainsFunc(s.Words[c.From:c.To], func(w Word) bool { return w.Text == "only" }) {
		return true
	}
	object := s.Words[i+1 : min(i+3, c.To)]
	how := len(object) > 0 && object[0].Is("with using via through from by")
	return !s.Says("when|once|if") && (how && !s.Says("after|at the end") ||
		s.Words[i].Stem != "deploy" && slices.ContainsFunc(object, func(w Word) bool { return Among(w.Stem, codeThings) }) ||
		s.Says("it into the branch|it into your branch|back into it") ||
		len(s.Clauses) == 1 && s.Says("deploy to") && s.Says("first ,") && !s.Says("prod|production"))
}

// isIrreversible reports whether the word at position i names a merge, a deployment, a publication or a deletion.
func (s *Sentence) isIrreversible(i int, c Clause) bool {
	rest := s.Words[i+1 : c.To]
	has := func(list string) bool {
		return slices.ContainsFunc(rest, func(w Word) bool { return w.Is(list) || !isLatin(w) && Among(w.Stem, list) })
	}
	switch w := s.Words[i]; w.Stem {
	case "merg", "automerg":
		// Bringing the main branch into one's own, and merge conflicts, harm nobody.
		return !Among(stemAt(rest, 0), "main origin upstream latest conflict commit")
	case "publish", "releas", "deploy", "ship":
		return !Among(stemAt(rest, 0), "process checklist script step branch build is are")
	case "land":
		return w.Text == "land" && s.Says("land the pr|land the branch|land prs|land it ,")
	case "prod":
		return strings.HasSuffix(s.Text[:w.Start], "--") && s.Says("vercel|netlify")
	case "tear":
		return has("down") && has("environment stack cluster") && !has("test tests")
	case "appli", "apply":
		return i > 0 && s.Words[i-1].Is("terraform tofu terragrunt kubectl")
	case "roll", "promot":
		return s.Says("to prod|to production") && !has("back")
	case "push", "upload":
		return has("prod production pypi npm crates rubygems registry testflight") || stemAt(s.Words, i-1) == "forc"
	case "delet", "drop", "wipe", "purg", "prune", "destroy", "cleanup":
		outright := w.Is("delete wipe purge destroy") && s.Says(unaskedPhrases)
		return (outright || has(keptThings)) && !has("temp tmp temporary scratch debug") ||
			w.Stem == "delet" && !slices.ContainsFunc(rest, func(w Word) bool { return !w.Stop })
	default:
		return false
	}
}
