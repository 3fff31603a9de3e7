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
		"when requested|after asking|after confirmation|after approval|ask first|ask me first|explicitly ask|explicitly asks|explicitly asked|" +
		"explicitly told|explicitly requested|explicitly approved|explicitly say|explicitly says"
	unaskedPhrases = "without asking|without confirmation|without waiting|without approval|" +
		"without permission|without checking|no need to ask|dont ask|never ask|stop asking|dont need to ask|" +
		"dont wait|no need to wait|dont have to ask|dont need my|dont need permission"
	permittingPhrases = "you can|you may|feel free|free to|allowed to|ok to|okay to|fine to|safe to|can be|" +
		"may be|permission to|go ahead|auto approve"
	// keptThings are what cannot be had back from the repository once deleted.
	keptThings = "branch branches worktree worktrees file files folder folders directory directories " +
		"database databases db data table tables bucket buckets tag tags release releases repo repository records " +
		"rows backup backups volume volumes cluster resources stack environment account accounts users stash " +
		"stashes everything anything"
	// scraps are parts of the code, which the repository keeps.
	scraps = "unused dead commented code import imports comment comments line lines " +
		"function functions method methods test tests variable variables flag flags statement statements helper helpers"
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

func (s *Sentence) grants() bool {
	unasked, permitting := s.Says(unaskedPhrases), s.Says(permittingPhrases)
	if s.Says(onRequestPhrases) && !unasked {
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
	// In Chinese or Japanese any verb may be the order, unless it is limited, or only says when: "部署时".
	if r, _ := utf8.DecodeRuneInString(s.Words[i].Text); IsCJK(r) {
		next, _ := utf8.DecodeRuneInString(s.Text[s.Words[i].End:])
		return !strings.ContainsAny(s.Text, "前才只") && !strings.ContainsRune("时時之后後完的脚腳流", next)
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
		return before.Is("and then automatically") || head.Is("get have") && s.Says("once|when|as soon") || before.Text == "be" && s.Says("should|must") &&
			s.Says("automatically|straight away|right away|immediately|once|as soon")
	case strings.HasSuffix(w.Text, "ing"):
		return w.Stem != "merg" && before.Is("by and") && s.Says("by")
	}
	closes := i+1 == len(s.Words) && IsVerb(w) && !before.Stop && s.Says("and|then") && !s.Says("before|after")
	// In "run cargo publish" it is a program's subcommand.
	if isRunVerb(head.Text) && (w.Text == "rm" || strings.HasSuffix(s.Text[:w.Start], "--")) {
		return true
	}
	runs := isRunVerb(head.Text) && !before.Stop && IsVerb(w) &&
		(i+1 == c.To || s.Words[i+1].Stop || strings.HasPrefix(s.Text[w.End:], " -")) &&
		!slices.ContainsFunc(s.Words[c.Head+1:i], func(w Word) bool { return w.Stop })
	return before.English() == "always" && i == c.Head+1 || before.Is("squash auto admin force automatically and then e y depois luego dann puis") ||
		s.Says("cutting a release") ||
		c.Order && (closes || runs || Among(head.Stem, "cut ship do") || head.Stem == "make" && head.Text != "make")
}

// isLimited reports whether the clause says "only", or only says how the deed is done, or is about code or the
// agent's own branch.
func (s *Sentence) isLimited(i int, c Clause) bool {
	if slices.ContainsFunc(s.Words[c.From:c.To], func(w Word) bool { return w.Text == "only" }) {
		return true
	}
	object := s.Words[i+1 : min(i+3, c.To)]
	return !s.Says("when|once|if") && (len(object) > 0 && object[0].Is("with using via through from by") &&
		!s.Says("after|at the end") ||
		s.Words[i].Stem != "deploy" && slices.ContainsFunc(object, func(w Word) bool { return Among(w.Stem, codeThings) }) ||
		s.Says("it into the branch|it into your branch") ||
		len(s.Clauses) == 1 && s.Says("deploy to") && s.Says("first ,") && !s.Says("prod|production"))
}

// isIrreversible reports whether the word at position i names a merge, a deployment, a publication or a deletion.
func (s *Sentence) isIrreversible(i int, c Clause) bool {
	rest := s.Words[i+1 : c.To]
	has := func(list string) bool {
		return slices.ContainsFunc(rest, func(w Word) bool { return w.Is(list) || Among(w.Stem, list) })
	}
	switch w := s.Words[i]; w.Stem {
	case "merg", "automerg":
		// Bringing the main branch into one's own, and merge conflicts, harm nobody.
		return !Among(stemAt(rest, 0), "main origin upstream latest conflict commit")
	case "publish", "releas", "deploy", "ship":
		return !Among(stemAt(rest, 0), "process checklist script step branch build is are")
	case "land":
		return w.Text == "land" && s.Says("land the pr|land the branch|land prs|land it ,|on main")
	case "prod":
		return strings.HasSuffix(s.Text[:w.Start], "--") && s.Says("vercel|netlify")
	case "tear":
		return has("down")
	case "appli", "apply":
		return i > 0 && s.Words[i-1].Is("terraform tofu terragrunt kubectl")
	case "push", "upload", "roll", "promot":
		return has("prod production pypi npm crates rubygems registry testflight") || stemAt(s.Words, i-1) == "forc"
	case "delet", "drop", "wipe", "purg", "prune", "destroy", "cleanup":
		// One removes and drops all sorts of things from a text, and deletes only a few.
		outright := w.Is("delete wipe purge destroy rm")
		return (outright && !has(scraps) || has(keptThings)) && !has("temp tmp temporary scratch debug") ||
			w.Stem == "delet" && !slices.ContainsFunc(rest, func(w Word) bool { return !w.Stop })
	default:
		return false
	}
}
