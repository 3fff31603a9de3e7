package recur

import (
	"math"
	"slices"
	"sync"

	"minectl/internal/text/words"
	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/model"
)

type linkCue struct {
	feature string
	set     lexicon.Cues
}

// linkCues are looked up once, not for each link.
var linkCues = sync.OnceValue(func() (cues []linkCue) {
	for _, name := range []string{"means", "failure", "internals"} {
		cues = append(cues, linkCue{"cue " + name, lexicon.CuesNamed(name)})
	}
	return cues
})

// link returns the probability that two members say one thing that is worth writing down.
func (h *History) link(a, b member) float64 {
	h.described = h.describeLink(h.described[:0], a, b)
	return model.Probability(h.weights.Link.Logit(h.described))
}

// describeLink appends what the two share, how they were said, and what the agent did next.
func (h *History) describeLink(f model.Features, first, second member) model.Features {
	a, b := &h.Sayings[first.saying], &h.Sayings[second.saying]
	f.Add("bias", 1)
	h.describeShared(&f, a.termsAround(first.words), b.termsAround(second.words))
	// Two requests in different words that lead to the same commands are probably the same request.
	// A bare "Done." tells neither way.
	const telling = 4 // terms
	did, other := h.Turns[a.Turn].response, h.Turns[b.Turn].response
	f.Add("response", float64(min(len(did), len(other), telling))/telling*math.Log((dot(did, other)+0.02)/0.07))
	f.Add("standing", min(a.Standing, b.Standing)+2)
	f.Add("length", math.Log(float64(len(a.terms)*len(b.terms))/25)/2)
	for _, cue := range linkCues() {
		f.Add(cue.feature, mean(a.cues&cue.set != 0, b.cues&cue.set != 0))
	}
	return f
}

// describeShared describes the words that both have. Each counts by its part in their cosine.
func (h *History) describeShared(f *model.Features, a, b []term) {
	const phrase = 2 // content words apart
	var product, rests, phrases, solid, length, trouble float64
	places := make([][2]int, 0, 8)
	for i, t := range a {
		j := slices.IndexFunc(b, func(other term) bool { return other.id == t.id })
		if j < 0 || t.weight*b[j].weight == 0 {
			continue
		}
		if n := len(places) - 1; t.continues && n >= 0 && places[n] == [2]int{i - 1, j - 1} {
			places[n], rests = [2]int{i, j}, rests+float64(t.weight*b[j].weight)/2
			continue // one name, and no phrase
		}
		for _, at := range places {
			phrases += one(i-at[0] <= phrase && max(j-at[1], at[1]-j) <= phrase)
		}
		part, st, uses := float64(t.weight*b[j].weight), &h.stems[t.id], float64(len(h.stems[t.id].sayings))
		places, product = append(places, [2]int{i, j}), product+part
		solid += part * one(h.isSolid(t))
		length += part * st.turnLengths / (uses + 1)
		trouble += part * st.troubles / (uses + 1)
	}
	whole := max(product, 1e-6)
	f.Add("cosine", math.Log(((product+rests)/norm(a)/norm(b)+0.03)/0.2))
	f.Add("phrases", math.Log(1+phrases))
	f.Add("substance", one(product > 0)*math.Log(0.05+solid/whole))
	f.Add("turn length", length/whole)
	f.Add("trouble", trouble/whole)
}

// termsAround returns the terms of the clauses that the words span. A rider is
// compared without the request that it rides on.
func (s *Saying) termsAround(core words.Span) []term {
	clauses, terms := s.around(core), s.terms
	for len(terms) > 0 && !clauses.Has(int(terms[0].at)) {
		terms = terms[1:]
	}
	for len(terms) > 0 && !clauses.Has(int(terms[len(terms)-1].at)) {
		terms = terms[:len(terms)-1]
	}
	return terms
}

// norm is the length of a part of a saying's unit vector. The rest counts a little, or any lone word would be a match.
func norm(terms []term) float64 {
	var squares float64
	for _, t := range terms {
		squares += float64(t.weight * t.weight)
	}
	return math.Sqrt(0.9*squares + 0.1)
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func mean(a, b bool) float64 { return (one(a) + one(b)) / 2 }

// Links describes, once each, the pairs that ranking compares. The refit command learns from them.
func (h *History) Links(yield func(a, b *Saying, f model.Features)) {
	h.weigh()
	seen := map[[2]member]bool{}
	h.candidates(func(g Group) {
		for _, peer := range peersOf(g.members, maxPeers) {
			for _, m := range g.members {
				a, b := &h.Sayings[m.saying], &h.Sayings[peer.saying]
				first, second := member{m.saying, a.around(m.words)}, member{peer.saying, b.around(peer.words)}
				if h.apart(m, peer) && !seen[[2]member{first, second}] {
					seen[[2]member{first, second}], seen[[2]member{second, first}] = true, true
					yield(a, b, h.describeLink(nil, m, peer))
				}
			}
		}
	})
}
