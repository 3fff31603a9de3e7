package words

import (
	"slices"
	"strings"
)

const (
	// timingPhrases say when an instruction applies, or that it always does.
	timingPhrases = "before|after|when|whenever|if|once|until|unless|first|every|each|only|by default|should|" +
		"must|afterwards|as you go|at the end|for any|for all|to all|in all|on all|any"
	// mannerPhrases say how something is done, which holds whenever it is done.
	mannerPhrases = "use|using|via|with|through|as|by|prefer|follow|following|instead|rather|in|under|" +
		"without|against|from|yourself"
	// choreVerbs ask for a piece of work, whatever their object.
	choreVerbs = "commit push pull merge rebase fix file open close review run rerun check continue proceed " +
		"retry try implement deploy publish release ship address resolve investigate look see finish start restart " +
		"go do help build rebuild test verify read show tell explain find debug submit raise sync cleanup"
	// makingVerbs ask for a piece of work when their object is one thing: "add a page", not "add docstrings".
	makingVerbs = "add create make update write delete remove change rename move bump draft generate " +
		"refactor revert give list"
	pointers = "the a an this that these those it them another some my our me"
)

// IsErrand reports whether a text only asks for a piece of work, as "File the issue" and "Commit and push" do.
// A rule also says when it applies, how the thing is done, or what not to do.
func IsErrand(text string) bool {
	sentences := Sentences(text)
	return len(sentences) > 0 && !slices.ContainsFunc(sentences, func(text string) bool {
		s := Read(text)
		return !s.Errand()
	})
}

// Errand is [IsErrand] for one sentence.
func (s *Sentence) Errand() bool {
	for i := range s.Words {
		// A number that comes after the first clause, as in "…, and check that it ends on page 4", is a detail.
		if i < s.Clauses[0].To && s.Names(i) && !s.Lasting() {
			return s.Orders()
		}
	}
	if s.Lasting() || s.Says(timingPhrases) || s.Says(mannerPhrases) ||
		slices.ContainsFunc(s.Words, func(w Word) bool { return w.Against }) {
		return false
	}
	for _, c := range s.Clauses {
		if !c.Order {
			continue
		}
		verb := s.Words[c.Head].Text
		one := c.Head+1 == c.To || among(s.Words[c.Head+1].Text, pointers) ||
			!strings.HasSuffix(s.Words[c.To-1].Text, "s")
		if !among(verb, choreVerbs) && (!among(verb, makingVerbs) || !one) {
			return false
		}
	}
	return s.Orders()
}

const (
	// onRequestPhrases leave the decision with the person.
	onRequestPhrases = "when asked|if asked|when i ask|if i ask|when i say|if i say|i approve|i confirm|" +
		"i tell you|my approval|user asks|user says|user approves|user confirms|on request|when told|" +
		"when requested|after asking|after confirmation|after approval|ask first|ask me first|explicitly"
	unaskedPhrases = "without asking|without confirmation|without waiting|without approval|" +
		"without permission|without checking|no need to ask|dont ask|never ask|stop asking|dont need to ask|" +
		"dont wait|no need to wait|dont have to ask|dont need my|dont need permission"
	permittingPhrases = "you can|you may|feel free|free to|allowed to|ok to|okay to|fine to|safe to|can be|" +
		"may be|permission to|go ahead"
	// keptThings are what cannot be had back from the repository once deleted.
	keptThings = "branch branches worktree worktrees file files folder folders directory directories " +
		"database databases db data table tables bucket buckets tag tags release releases repo repository records " +
		"rows backup backups volume volumes cluster resources stack environment account accounts users stash " +
		"stashes everything anything"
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
			if !s.isIrreversible(i, c) {
				continue
			}
			before := s.Words[max(i-1, 0)].Text
			banned := isBan(s.Words[c.Head]) || s.Words[i].Against && !s.Says("if no")
			switch {
			case unasked && (!banned || !s.Says("without")):
				return true
			case banned, before == "before":
			case permitting, s.isOrdered(i, c) && !s.isLimited(i, c):
				return true
			}
		}
	}
	return false
}

// isOrdered reports whether the word at position i is what its clause says to do.
func (s *Sentence) isOrdered(i int, c Clause) bool {
	if i == c.Head {
		return true
	}
	before := s.Words[i-1]
	closes := i+1 == len(s.Words) && IsVerb(s.Words[i]) && !before.Stop && s.Says("and|then") && !s.Says("before|after")
	// In "run cargo publish" it is a program's subcommand.
	runs := isRunVerb(s.Words[c.Head].Text) && !before.Stop && IsVerb(s.Words[i]) &&
		(i+1 == c.To || s.Words[i+1].Stop || among(s.Words[i+1].Text, conditionWords)) &&
		!slices.ContainsFunc(s.Words[c.Head+1:i], func(w Word) bool { return w.Stop || among(w.Text, conditionWords) })
	return among(before.Text, "squash auto admin force automatically and then") &&
		!strings.HasSuffix(s.Words[i].Text, "ing") ||
		c.Order && (closes || runs || among(s.Words[c.Head].Text, "cut ship do"))
}

// isLimited reports whether the clause says "only", or only says how the deed is done.
func (s *Sentence) isLimited(i int, c Clause) bool {
	return slices.ContainsFunc(s.Words[c.From:c.To], func(w Word) bool { return w.Text == "only" }) ||
		i+1 < c.To && among(s.Words[i+1].Text, "with using via through from by") && !s.Says("when|once|after|if")
}

// isIrreversible reports whether the word at position i names a merge, a deployment, a publication or a deletion.
func (s *Sentence) isIrreversible(i int, c Clause) bool {
	rest := s.Words[i+1 : c.To]
	has := func(list string) bool {
		return slices.ContainsFunc(rest, func(w Word) bool { return among(w.Text, list) })
	}
	switch w := s.Words[i]; w.Stem {
	case "merg", "automerg":
		// Bringing the main branch into one's own, and merge conflicts, harm nobody.
		return len(rest) == 0 || !among(rest[0].Stem, "main origin upstream latest conflict commit")
	case "deploy", "publish", "releas", "ship":
		return len(rest) == 0 || !among(rest[0].Text,
			"process checklist script scripts steps branch branches builds is are")
	case "appli", "apply":
		return i > 0 && among(s.Words[i-1].Text, "terraform tofu terragrunt kubectl")
	case "push", "upload":
		return has("prod production pypi npm crates rubygems registry testflight") ||
			i > 0 && s.Words[i-1].Text == "force"
	case "delet", "drop", "wipe", "purg", "prune", "destroy", "cleanup":
		return has(keptThings) || w.Stem == "delet" && !slices.ContainsFunc(rest, func(w Word) bool { return !w.Stop })
	default:
		return false
	}
}
