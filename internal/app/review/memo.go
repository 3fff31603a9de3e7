package review

import (
	"regexp"
	"strings"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

const (
	// teamPhrases show that a memo is for everyone who works in the repository, unless it has one of ownPhrases too.
	teamPhrases = "we|weve|, were|our|ours|the team|this team|everyone|this repo|this repository|this project|this codebase|" +
		"in the repo|in the codebase|of us|everybody"
	ownPhrases = "i|im|me|my|mine"
	// firmTeamPhrases show it whoever speaks.
	firmTeamPhrases = "team rule|team convention|us all|we all|we always|we never"
	// choosingPhrases tell a decision when they open the text.
	choosingPhrases = "chose|chosen|picked|settled|went with|decided|opted|agreed|going with|stick with|" +
		"sticking with|lets go with|well go with|will go with|to go with|just go with|should go with" // not "test Go with"
	// refusing stands before the alternative that lost.
	refusing = `(?: instead of| rather than|, not| in favou?r of|^do not|decided (?:against|not to)|` +
		`(?:chose|chosen|picked|went with) .+? over)`
	choosers = ", we|, weve|, were|, well|, lets|, the team|, team"
)

var (
	// announcing only says that a decision follows, and is left out of its title.
	announcing = regexp.MustCompile(`(?i)^(?:(?:decision|decided|adr):|(?:we(?: have|['’]ve)? |it was )?decided (?:to|that|on)) `)
	// everywhere only says whom a rule is for.
	everywhere = regexp.MustCompile(`(?i),? ?\bin this (?:repo|repository|project|codebase)\b,?`)
	// plainLead is a first word that is no name, so that its case does not matter.
	plainLead = regexp.MustCompile(`(?i)^(?:always|never|use|don't|do|run|prefer|keep|avoid|we|we['’]re|our|the|in|when|before|after) `)
	// labelled and leading find a reason that is marked as one.
	labelled = regexp.MustCompile(`(?i)^(.+?)(?:\. (?:why:|reason:|the reason is(?: that)?|that(?: is|'s) because) (.+)| \((?:why|reason): (.+)\)\.?)$`)
	leading  = regexp.MustCompile(`(?i)^(?:because|given that) ([^,]+), ((?:we|the team)\b.+)$`)
	// choiceReason parts a choice from its reason. In a rule, these may as well bring more of the rule.
	choiceReason = regexp.MustCompile(`(?i)^(.+?)(?: (?:--?|—|–)|, as|,? given that|, the reason is(?: that)?) (.+?)\.?$`)
	// choiceAside does so only once both alternatives are named: "store times as UTC" is all choice.
	choiceAside = regexp.MustCompile(`(?i)^(.*?` + refusing + ` .+?)(?:(?:,? (?:so that|due to|as|cos)|[;.]) (.+?)| \((.+)\))\.?$`)
	passedOver  = regexp.MustCompile(`(?i)` + refusing + ` (.+?)\.?$`)
)

// readMemo makes a pattern of the person's words: it splits off the reason, and tells a decision by how it opens.
func readMemo(text string, artifact record.Artifact) record.Pattern {
	p := record.Pattern{Origin: record.OriginRemember, Kind: record.PatternRule, Score: 1}
	p.Title, p.Reason = splitMemo(text)
	if said := words.Read(strings.ReplaceAll(p.Title, "I/O", "IO")); said.Says(firmTeamPhrases) && !said.Says("my machine|my laptop") ||
		said.Says(teamPhrases) && !said.Says(ownPhrases) {
		p.Scope = record.ScopeProject
	}
	lead := announcing.FindString(p.Title)
	if lead != "" || plainLead.MatchString(p.Title) {
		if p.Title = p.Title[len(lead):]; strings.HasPrefix(p.Title, "not ") {
			p.Title = "do " + p.Title
		}
		p.Title = plain.Capital(p.Title)
	}
	if lead != "" || artifact == record.ArtifactADR || chooses(p.Title) {
		if p.Reason == "" {
			p.Title, p.Reason = splitChoice(p.Title)
		}
		p.Kind, p.Decision = record.PatternDecision, &record.Decision{Choice: p.Title}
		if m := passedOver.FindStringSubmatch(p.Title); m != nil {
			p.Decision.Options = m[1:]
		}
	}
	return p
}

// chooses recognises "we went with X". "We agreed to always sign commits" is a rule.
func chooses(title string) bool {
	const opening = 4 // words
	fields := strings.Fields(title)
	start, whole := words.Read(strings.Join(fields[:min(len(fields), opening)], " ")), words.Read(title)
	return start.Says(choosers) && start.Says(choosingPhrases) && !start.Says("always|never|we stick|we go") &&
		(!start.Says("agreed") || !whole.Says("always|never"))
}

// splitChoice takes for a reason only one sentence that limits nothing.
func splitChoice(text string) (choice, reason string) {
	for _, form := range []*regexp.Regexp{choiceReason, choiceAside} {
		m := form.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		s := words.Read(strings.Join(m[2:], ""))
		if len(words.Sentences(s.Text)) == 1 && len(s.Words) > 1 &&
			(!s.Orders() || strings.HasPrefix(text[len(m[1]):], ", ")) &&
			!s.Says(", long as|, well as|, soon as|, of|, a|, an|, but|, only|, except|, unless|, if|, for|, until|, not") {
			return m[1], strings.Join(m[2:], "")
		}
	}
	return text, ""
}

// splitMemo takes a reason only from the end of the text, so that no order that follows one is lost in it.
func splitMemo(text string) (title, reason string) {
	if m := labelled.FindStringSubmatch(text); m != nil {
		return m[1], m[2] + m[3]
	}
	if m := leading.FindStringSubmatch(text); m != nil && !strings.HasPrefix(m[1], "of ") {
		return m[2], m[1]
	}
	sentences := words.Sentences(text)
	if len(sentences) == 0 {
		return "", ""
	}
	last := sentences[len(sentences)-1]
	claim, reason := words.SplitReason(last)
	// In "not just because it is slow" the reason is part of what is said.
	ending := claim[strings.LastIndexByte(claim, ' ')+1:]
	if reason == "" || words.Among(ending, "just only merely simply not") && !strings.Contains(last, ending+",") ||
		strings.Count(claim, "`")%2 == 1 || strings.Count(claim, `"`)%2 == 1 {
		return text, ""
	}
	return text[:strings.LastIndex(text, last)] + claim, reason
}
