package written

import (
	"strings"

	"minectl/internal/text/markdown"
	"minectl/internal/text/words"
)

// Statement is a sentence of an instruction file that means the same wherever it stands.
type Statement struct {
	words.Claim
	Text  string
	Block *markdown.Block
	Rule  bool // it says what to do
	// Leaning is true when it is about something that is named elsewhere, such as in its heading.
	Leaning bool
	// General is true when its heading does not narrow it to one subject.
	General bool

	absolute bool
}

// Statements leaves out the steps of a procedure, checklists, and what finishes a lead-in or shows what not to do.
func Statements(doc *markdown.Doc) []Statement {
	const neutral = "rules|conventions|guidelines|style|general|notes|workflow|tooling|tools|commands|preferences|" +
		"standards|setup|git|dependencies|testing"
	says := func(text, phrases string) bool { s := words.Read(text); return s.Says(phrases) }
	var all []Statement
	for _, b := range doc.Blocks {
		lead := b.Lead()
		if !b.IsProse() || b.Level > 1 || strings.HasPrefix(b.Text, "[") ||
			strings.HasSuffix(strings.TrimRight(b.Text, "* "), ":") ||
			strings.ContainsAny(b.Text+lead, "❌✅") ||
			b.Ordered && !says(lead, "rules|principles|guidelines|conventions") ||
			says(lead, "dont|donts|never|avoid|bad|wrong|anti|antipatterns|mistakes|forbidden|not|example|examples|"+
				"checklist|summary|quick reference|when|if") {
			continue
		}
		// What minectl wrote was drafted to stand alone, whichever heading it went under.
		general := b.Marker != "" ||
			b.Parent == nil && (b.Heading == nil || b.Heading.Level == 1 || says(b.Heading.Text, neutral))
		for _, text := range words.Sentences(b.Text) {
			claim, _ := words.SplitReason(withoutLabel(text))
			said := words.Read(claim)
			all = append(all, Statement{
				Claim: words.ClaimOf(claim), Text: text, Block: b, General: general,
				absolute: said.Says("always|never"),
				Rule:     said.Orders() || said.Lasting() || said.Says("must|should|shouldnt|forbidden|we use"),
				Leaning: said.Says("this|these|below|above|following|see") &&
					!said.Says("this repo|this project|this repository"),
			})
		}
	}
	return all
}

// governing returns the heading, lead-in or table header that changes what a block means, as "Don't" does, or "".
func governing(b *markdown.Block) string {
	const (
		banning = ", dont|, donts|, never|never ,|, avoid|avoid ,|must not|not to|, bad|, wrong|anti|antipatterns|" +
			"things to avoid|what to avoid|mistakes|forbidden|not allowed|should never|must never|please dont"
		narrowing = "deprecated|obsolete|outdated|no longer|, when|, if|, unless|, only"
		harmless  = "forget|dos|skip|you read|writing code|working|making changes"
	)
	if b.Kind == markdown.TableRow {
		return b.Parent.Text
	}
	for _, above := range []*markdown.Block{b.Parent, b.Heading} {
		if above == nil || b.Marker != "" || above == b.Heading && above.Level == 1 { // ours stand alone
			continue
		}
		text := strings.Trim(above.Text, "* ")
		if above != b.Heading && !strings.HasSuffix(text, ":") {
			continue
		}
		lead := words.Read(text)
		bans := (lead.Says(banning) || strings.Contains(text, "❌")) && !words.Negated(b.Text) &&
			!strings.HasPrefix(b.Text, "Always")
		if (bans || lead.Says(narrowing)) && !lead.Says(harmless) {
			return strings.TrimRight(text, ":* ")
		}
	}
	if b.Marker != "" {
		return ""
	}
	return Limit(b)
}

// Limit returns the heading that confines a block to one language or part of the repository, or "".
func Limit(b *markdown.Block) string {
	const parts = "only ,|python|golang|, go ,|go style|go code|go conventions|rust|ruby|java|kotlin|swift|php|" +
		"javascript|typescript|sql|css|frontend|backend|legacy"
	for h := b.Heading; h != nil && h.Level > 1; h = h.Heading {
		if title := words.Read(h.Text); title.Says(parts) || strings.HasSuffix(strings.TrimRight(h.Text, "`)"), "/") {
			return h.Text
		}
	}
	return ""
}

// Contradicts is the one test, for the audit and for an accept, of whether two entries cannot both be followed.
func (s Statement) Contradicts(other Statement) bool {
	if !s.Rule || !other.Rule || s.Leaning || other.Leaning || !s.Claim.Contradicts(other.Claim) {
		return false
	}
	// Under different headings, each may be about its own subject.
	siblings := s.Block.Parent == other.Block.Parent && s.Block.Heading == other.Block.Heading
	return siblings || (s.General || s.absolute) && (other.General || other.absolute)
}
