package refine

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"minectl/internal/record"
	"minectl/internal/text/plain"
	"minectl/internal/text/words"
)

// keyPrefix keeps a model's names apart from the offline finders' keys.
const keyPrefix = "model:"

const (
	maxKey       = 60
	maxSentence  = 400  // characters of a title, a reason or a detail
	maxParagraph = 1000 // of a decision's context, choice or consequences
	maxItems     = 20   // steps, options or paths
)

var (
	kinds = []record.PatternKind{
		record.PatternRule, record.PatternFact, record.PatternWorkflow, record.PatternDecision, record.PatternPitfall,
	}
	// formKinds says which kind each form that a model may give belongs to.
	formKinds = map[record.Form]record.PatternKind{
		record.FormOrientation: record.PatternFact, record.FormFinding: record.PatternFact,
		record.FormLesson: record.PatternPitfall, record.FormIncident: record.PatternPitfall,
		record.FormDeadEnd: record.PatternDecision,
	}
	relations = []record.Relation{record.AlreadyThere, record.Ignored, record.Contradicts}
)

// errUnfit refuses a finding that the history does bear out, so it casts no doubt on the rest of the answer.
var errUnfit = errors.New("it is not proposed")

// sent is what one request showed the model, by the ids that it used.
type sent struct {
	entries map[string]entry
	written map[string]record.Passage
}

// sentOf finds in the history the refs that a request listed, in that request's order.
func sentOf(refs []record.Ref, history []entry) sent {
	s, ids := sent{entries: map[string]entry{}, written: map[string]record.Passage{}}, shortIDs(refs)
	// The history may have moved on from a reply that was sent. [sent.update] looks it up.
	for ref, id := range ids {
		s.entries[id] = entry{Event: record.Event{Ref: ref}, aside: asideBug}
	}
	for _, e := range history {
		if id, ok := ids[e.Ref]; ok {
			s.entries[id] = e
		}
	}
	return s
}

// bareID drops the brackets, and the letter that says who spoke.
func bareID(id string) string {
	id = strings.Trim(id, "[] ")
	return id[min(1, len(id)):]
}

// cited drops ids that name nothing, and the agent's side unless it is wanted.
func (s sent) cited(ids []string, asides bool) []entry {
	var entries []entry
	for _, id := range ids {
		e, ok := s.entries[bareID(id)]
		if ok && (asides || e.isTurn()) && !slices.ContainsFunc(entries, func(o entry) bool { return o.Ref == e.Ref }) {
			entries = append(entries, e)
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.Time.Compare(b.Time) })
	return entries
}

// happensOnce reports the patterns that need only one session. Only they may rest on the agent's words.
func happensOnce(p record.Pattern) bool {
	return p.Kind == record.PatternDecision || p.Form == record.FormLesson || p.Form == record.FormFinding
}

// ground keeps of a finding only what the history bears out. An empty title means "as known".
func (s sent) ground(f finding) (record.Pattern, error) {
	p := record.Pattern{
		Key: keyOf(cmp.Or(f.Key, f.Title)), Origin: record.OriginModel, Kind: f.Kind,
		Title: plain.Line(f.Title), Score: worths[f.Worth],
	}
	if kind, ok := formKinds[f.Form]; ok {
		p.Kind, p.Form = kind, f.Form
	}
	cited := s.cited(f.Turns, happensOnce(p))
	said, quoted := point(foundPoint{Said: f.Said}, cited)
	if err := unsound(p, f, cited, quoted); err != nil {
		return p, err
	}
	for _, e := range cited {
		p.Evidence = append(p.Evidence, e.Cite(quote(e.Text, f.Said, p.Title)))
	}
	for _, e := range s.cited(f.Reverses, false) {
		if !e.Time.After(cited[len(cited)-1].Time) && !cites(p, e.Ref) {
			p.Reverses = append(p.Reverses, e.Ref)
		}
	}
	s.addDetails(&p, f, cited, said.Ref)
	return p, unfit(p)
}

func unsound(p record.Pattern, f finding, cited []entry, quoted bool) error {
	switch {
	case !slices.Contains(kinds, p.Kind):
		return fmt.Errorf("%.20q is not a kind of pattern", f.Kind)
	case p.Score == 0:
		return fmt.Errorf("%.20q is not a worth", f.Worth)
	case p.Key == keyPrefix:
		return errors.New("it has no key")
	case len([]rune(p.Title)) > maxSentence:
		return errors.New("its title is too long")
	case len(cited) == 0:
		return errors.New("it cites no turn that was sent")
	case !quoted:
		return errors.New("its quotation is in none of the turns that it cites")
	case p.Form == record.FormLesson && !slices.ContainsFunc(cited, func(e entry) bool { return !e.isTurn() }):
		return errors.New("it is a lesson that cites no account of the agent's")
	case p.Kind == record.PatternDecision && !slices.ContainsFunc(cited, entry.isTurn):
		return errors.New("it is a decision that cites no turn of the person's")
	default:
		return nil
	}
}

func unfit(p record.Pattern) error {
	switch {
	case p.Title == "":
		return nil
	case becomesEntry(p) && words.GrantsPermission(p.Title),
		p.Kind != record.PatternWorkflow && words.GivesLeave(p.Title):
		return fmt.Errorf("%w: as an entry, it would let an agent merge, deploy, publish or delete unasked", errUnfit)
	case becomesEntry(p) && p.Kind != record.PatternFact && words.IsErrand(p.Title):
		return fmt.Errorf("%w: it is an errand, which does not say when it applies", errUnfit)
	case happensOnce(p) && p.Score == worthLow:
		return fmt.Errorf("%w: the model doubts it", errUnfit)
	case p.Kind == record.PatternDecision && p.Form == "" && p.Occasions() < 2 && !hasAlternative(p.Decision):
		return fmt.Errorf("%w: no alternative was weighed", errUnfit)
	default:
		return nil
	}
}

// becomesEntry reports what an agent would follow unasked.
func becomesEntry(p record.Pattern) bool {
	if p.Kind == record.PatternWorkflow {
		return len(p.Steps) == 0 && (p.Skill == nil || p.Skill.Amends == "")
	}
	return p.Kind == record.PatternRule || p.Kind == record.PatternFact && !happensOnce(p)
}

func hasAlternative(d *record.Decision) bool {
	return d != nil && d.Choice != "" && (len(d.Options) > 1 || d.Replaces != "")
}

func (s sent) addDetails(p *record.Pattern, f finding, cited []entry, saidIn record.Ref) {
	if f.Scope == record.ScopeProject || f.Scope == record.ScopePersonal {
		p.Scope = f.Scope
	}
	if f.Reason != nil && !words.GivesLeave(f.Reason.Text) {
		reason, _ := point(*f.Reason, cited)
		p.Reason = reason.Text
	}
	for _, glob := range sentences(f.Paths) {
		if filepath.IsLocal(glob) && glob[0] != '~' && doublestar.ValidatePattern(glob) {
			p.Paths = append(p.Paths, glob)
		}
	}
	if w := f.Written; w != nil && slices.Contains(relations, w.Relation) {
		if passage, ok := s.passage(w.ID); ok {
			p.Existing = &record.Existing{Passage: passage, Relation: w.Relation}
		}
	}
	switch p.Check = f.proven; {
	case p.Kind == record.PatternWorkflow:
		p.Steps = groundSteps(f.Steps, cited)
		p.Skill = s.groundSkill(f.Skill, p.Steps, cited)
	case p.Kind == record.PatternDecision && f.Decision != nil:
		s.addDecision(p, f.Decision, cited, saidIn)
	case p.Form == record.FormDeadEnd:
		p.Decision = &record.Decision{Options: sentences([]string{f.Tried})}
	case p.Form == record.FormFinding:
		p.Body = paragraph(f.Tried)
	case p.Kind == record.PatternPitfall && f.Pitfall != nil:
		p.Pitfall = &record.Pitfall{
			Symptom: sentence(f.Pitfall.Symptom), Cause: sentence(f.Pitfall.Cause),
			Fix: sentence(f.Pitfall.Fix), Test: sentence(f.Pitfall.Test),
		}
	}
}

func (s sent) passage(id string) (record.Passage, bool) {
	passage, ok := s.written[strings.Trim(id, "[] ")]
	return passage, ok
}

// around lists the cited entries, and then the others of their sessions.
func (s sent) around(cited []entry) []entry {
	var others []entry
	for _, e := range s.entries {
		if slices.ContainsFunc(cited, func(c entry) bool { return c.Session == e.Session }) {
			others = append(others, e)
		}
	}
	slices.SortFunc(others, func(a, b entry) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Ref, b.Ref)) })
	return slices.Concat(cited, others)
}

func (s sent) addDecision(p *record.Pattern, found *foundDecision, cited []entry, choosing record.Ref) {
	d := &record.Decision{
		Context: paragraph(found.Context), Question: sentence(found.Question), Area: plain.Clip(found.Area, maxKey),
		Options: sentences(found.Options), Choice: paragraph(found.Choice),
		Consequences: paragraph(found.Consequences + " " + found.Cost),
		Replaces:     sentence(found.Replaces),
	}
	if i := slices.IndexFunc(cited, func(e entry) bool { return e.Ref == choosing && e.isTurn() }); i >= 0 {
		d.Made = cited[i].Time
	}
	named := func(name string) int {
		return slices.IndexFunc(d.Options, func(o string) bool { return letters(o) == letters(name) })
	}
	if chosen := named(cmp.Or(found.Chosen, found.Choice)); chosen >= 0 {
		d.Chosen = d.Options[chosen]
	}
	if passage, ok := s.passage(found.Replaces); ok {
		d.Replaces = passageName(passage)
	}
	near := s.around(cited)
	for _, r := range found.Reasons[:min(len(found.Reasons), maxItems)] {
		given, ok := point(r.foundPoint, near)
		option := named(r.Option)
		if !ok || given.Text == "" || option < 0 && r.Option != "" {
			continue
		}
		reason := record.Reason{Point: given, Against: r.Against}
		if option >= 0 {
			reason.Option = d.Options[option]
		}
		d.Reasons = append(d.Reasons, reason)
		if !cites(*p, given.Ref) {
			source := near[slices.IndexFunc(near, func(e entry) bool { return e.Ref == given.Ref })]
			p.Evidence = append(p.Evidence, source.Cite(given.Quote))
		}
	}
	slices.SortStableFunc(p.Evidence, func(a, b record.Evidence) int { return a.Time.Compare(b.Time) })
	p.Decision = d
}

func keyOf(name string) string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !isLetter(r) })
	return keyPrefix + strings.TrimRight(plain.Head(strings.Join(parts, "-"), maxKey), "-")
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func cites(p record.Pattern, ref record.Ref) bool {
	return slices.ContainsFunc(p.Evidence, func(e record.Evidence) bool { return e.Ref == ref })
}

func sentence(text string) string  { return plain.Clip(text, maxSentence) }
func paragraph(text string) string { return plain.Clip(text, maxParagraph) }

func sentences(texts []string) []string {
	var kept []string
	for _, text := range texts[:min(len(texts), maxItems)] {
		if text = sentence(text); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}
