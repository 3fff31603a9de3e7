package mine

import (
	"slices"

	"minectl/internal/record"
	"minectl/internal/text/words"
)

const (
	// sameTitle is the similarity from which two titles are one instruction.
	sameTitle = 0.6
	// unreadCeiling keeps the offline miner's guesses below what a model found worth writing.
	unreadCeiling = 0.79
)

// withKnown counts the known patterns on in the turns that no model has read,
// and adds those offline patterns that are news.
func (m *Miner) withKnown(offline []record.Pattern) []record.Pattern {
	known, titles := slices.Clone(m.options.Known), map[string]words.Claim{}
	for i := range known {
		k := &known[i]
		k.Evidence, titles[k.Title] = slices.Clone(k.Evidence), words.ClaimOf(k.Title)
		if k.Form == "" && k.Kind != record.PatternDecision {
			g := m.history.Following(k.Evidence, words.Stems(k.Title))
			m.extend(k, m.history.Evidence(g))
		}
	}
	var news []record.Pattern
	for _, p := range offline {
		titles[p.Title] = words.ClaimOf(p.Title)
		if i := slices.IndexFunc(known, func(k record.Pattern) bool { return same(p, k, titles) }); i >= 0 {
			m.extend(&known[i], p.Evidence)
			continue
		}
		if m.passedOver(p) {
			continue
		}
		if len(known) > 0 {
			p.Score = round(p.Score * unreadCeiling)
		}
		news = append(news, p)
	}
	all := slices.Concat(known, news)
	return slices.DeleteFunc(slices.Clone(all), func(p record.Pattern) bool {
		return slices.ContainsFunc(all, func(later record.Pattern) bool { return supersedes(later, p) })
	})
}

// extend adds the evidence that the pattern lacks and that no model has read. A model that saw
// something said once cannot have known that an earlier pass read the very same.
func (m *Miner) extend(k *record.Pattern, evidence []record.Evidence) {
	cited, title, once := refs(k.Evidence), words.ClaimOf(k.Title), k.Occasions() == 1 && len(k.Reverses) == 0
	for _, e := range evidence {
		if cited[e.Ref] || m.options.Read[e.Ref] && !once {
			continue
		}
		claim, said := words.ClaimOf(e.Quote), words.Read(e.Quote)
		wonders := said.Tentative() && !said.Says("you")
		if !wonders && !title.Opposed(claim) && (!m.options.Read[e.Ref] || title.Restates(claim) && !said.Passing()) {
			k.Evidence = append(k.Evidence, e)
		}
	}
	slices.SortStableFunc(k.Evidence, func(a, b record.Evidence) int { return a.Time.Compare(b.Time) })
}

// passedOver reports whether a model read most of the pattern's turns and saw nothing in them.
func (m *Miner) passedOver(p record.Pattern) bool {
	unread := p
	unread.Evidence = slices.DeleteFunc(slices.Clone(p.Evidence), func(e record.Evidence) bool {
		return m.options.Read[e.Ref]
	})
	return 2*len(unread.Evidence) < len(p.Evidence) && unread.Occasions() < m.threshold(p)
}

// same reports whether an offline pattern is a known one.
func same(p, known record.Pattern, titles map[string]words.Claim) bool {
	title, other := titles[p.Title], titles[known.Title]
	if title.Opposed(other) {
		return false
	}
	similarity, shared := title.Similarity(other), overlap(p.Evidence, known.Evidence)
	return similarity >= sameTitle || 2*shared >= len(p.Evidence) && (similarity > 0 || shared == len(p.Evidence))
}

// supersedes reports whether one pattern reverses most of another, and came after it.
func supersedes(later, earlier record.Pattern) bool {
	if len(later.Reverses) == 0 || len(later.Evidence) == 0 || !words.Opposed(later.Title, earlier.Title) {
		return false
	}
	cited, reversed := refs(earlier.Evidence), 0
	for _, ref := range later.Reverses {
		if cited[ref] {
			reversed++
		}
	}
	return 2*reversed > len(earlier.Evidence) &&
		later.Evidence[len(later.Evidence)-1].Time.After(earlier.Evidence[len(earlier.Evidence)-1].Time)
}

func overlap(a, b []record.Evidence) int {
	cited, n := refs(b), 0
	for _, e := range a {
		if cited[e.Ref] {
			n++
		}
	}
	return n
}

func refs(evidence []record.Evidence) map[record.Ref]bool {
	set := make(map[record.Ref]bool, len(evidence))
	for _, e := range evidence {
		set[e.Ref] = true
	}
	return set
}
