package recur

import (
	"math"
	"slices"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/model"
)

const (
	// scattered is the cohesion below which a shared word or two is chance.
	scattered = 0.08
	// loose is the share of a group's closest links below which a member is dropped.
	loose = 0.4
	// maxPeers is how many members stand for a group. Comparing every pair would take too long.
	maxPeers = 12
)

// rank drops the members that are only loosely linked to the rest, and scores the group. It reports whether
// there is hope for it.
func (h *History) rank(g *Group) bool {
	said := h.representatives(g.members)
	if g.Source != FromTheme && h.cohesion(said) < scattered || !h.Short() && h.isHopeless(g, said) || h.mixesRules(said) {
		return false
	}
	if !h.Short() {
		links, kept := h.links(g.members), []member(nil)
		least := loose * secondBest(links)
		for i, m := range g.members {
			if links[i] >= least {
				kept = append(kept, m)
			}
		}
		if g.members = kept; !h.recurs(kept) {
			return false
		}
		said = h.representatives(kept)
	}
	g.link = 0
	for _, link := range h.links(said) {
		g.link += link / float64(len(said))
	}
	return h.score(g, said) >= hopeless
}

// isHopeless is a quick test that most groups meet: they would score too low with a
// close link, or do with the closest among a few of their members.
func (h *History) isHopeless(g *Group, said []member) bool {
	if g.link = 0.8; h.score(g, said) < hopeless {
		return true
	}
	g.link = secondBest(h.links(peersOf(said, 3)))
	return h.score(g, said) < hopeless
}

// secondBest is what a pattern can rest on, since it needs two.
func secondBest(links []float64) float64 { return slices.Sorted(slices.Values(links))[len(links)-2] }

// score sets and returns the group's log odds, by one saying for each occasion.
func (h *History) score(g *Group, said []member) float64 {
	g.Features = append(make(model.Features, 0, 8), model.Feature{Name: "bias", Value: 1})
	g.Features.Add("link", math.Log((g.link+0.003)/0.3))
	g.Features.Add("occasions", math.Log(float64(len(said))/3))
	g.Features.Flag("twice", len(said) == 2)
	g.Features.Add("rules", h.share(said, ruling))
	g.Features.Add("orders", h.share(said, func(s *Saying, core words.Span) bool { return s.orders&core != 0 }))
	h.describeOdds(g, said)
	g.Logit = h.weights.Rank.Logit(g.Features)
	return g.Logit
}

// describeOdds allows for histories that are far longer or shorter than those that the link model learnt from. In a
// long one, much is said two or three times by chance. In a short one little is, and how it was said tells more.
func (h *History) describeOdds(g *Group, said []member) {
	const short, long = 200, 1000 // sayings
	n := float64(len(said))
	g.Features.Add("chance", math.Log(max(1, float64(len(h.Sayings))/long))*2/n)
	brevity, standing := max(0, 1-float64(len(h.Sayings))/short), 0.0
	for _, m := range said {
		standing += (h.Sayings[m.saying].Standing + 2) / n
	}
	g.Features.Add("short standing", brevity*standing)
	g.Features.Add("short insistence", brevity*h.share(said, insisting))
	g.Features.Add("short theme", brevity*one(g.Source == FromTheme && g.Theme.Worth == lexicon.High))
	g.Features.Add("short", brevity)
}

// links returns each member's mean link to the others. A large group makes do with fewer peers.
func (h *History) links(members []member) []float64 {
	links, peers := make([]float64, len(members)), peersOf(members, min(maxPeers, 2+500/len(members)))
	for i, m := range members {
		links[i] = h.linkTo(m, peers)
	}
	return links
}

// linkTo returns a saying's mean link to those of the peers that were said on other occasions.
func (h *History) linkTo(m member, peers []member) float64 {
	var sum, n float64
	for _, peer := range peers {
		if h.apart(m, peer) {
			sum, n = sum+h.link(m, peer), n+1
		}
	}
	return sum / max(1, n)
}

// peersOf returns at most n members, evenly spread, to stand for all.
func peersOf(members []member, n int) []member {
	if len(members) <= n {
		return members
	}
	peers := make([]member, n)
	for i := range peers {
		peers[i] = members[i*(len(members)-1)/(n-1)]
	}
	return peers
}

// rides reports whether the words follow another request or remark in their turn.
func (s *Saying) rides(core words.Span) bool {
	return s.follows || s.orders&words.Range(0, s.around(core).First()) != 0
}

// representatives returns each occasion's member that is most like the rest of the group.
func (h *History) representatives(members []member) []member {
	sum := h.sum(members)
	var best []member
	var likeness float64
	for _, m := range members {
		like := sum.dot(h.Sayings[m.saying].terms)
		switch n := len(best); {
		case n == 0 || h.turnOf(best[n-1]).occasion != h.turnOf(m).occasion:
			best, likeness = append(best, m), like
		case like > likeness:
			best[n-1], likeness = m, like
		}
	}
	return best
}

// cohesion is the mean cosine between the members.
func (h *History) cohesion(members []member) float64 {
	n := float64(len(members))
	if n < 2 {
		return 0
	}
	return max(0, h.sum(members).squaredLength()-n) / (n * (n - 1))
}

func (h *History) isSolid(t term) bool {
	return !h.stems[t.id].light && !h.stems[t.id].chore
}
