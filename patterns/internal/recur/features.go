package recur

import (
	"math"
	"slices"

	"minectl/patterns/internal/lexicon"
	"minectl/patterns/internal/model"
)

// representatives returns each occasion's member that is most like the rest of the group.
func (h *History) representatives(members []Member) []Member {
	sum := h.sum(members)
	var best []Member
	var likeness float64
	for _, m := range members {
		like := sum.dot(h.Sayings[m.Saying].Terms)
		switch n := len(best); {
		case n == 0 || h.turnOf(best[n-1]).Occasion != h.turnOf(m).Occasion:
			best, likeness = append(best, m), like
		case like > likeness:
			best[n-1], likeness = m, like
		}
	}
	return best
}

// cohesion is the mean cosine between the members.
func (h *History) cohesion(members []Member) float64 {
	n := float64(len(members))
	if n < 2 {
		return 0
	}
	return max(0, h.sum(members).squaredLength()-n) / (n * (n - 1))
}

func (h *History) days(members []Member) int {
	days := make([]int64, len(members))
	for i, m := range members {
		t := h.turnOf(m)
		days[i] = t.Cited.Time.Unix() / int64(day.Seconds())
		if t.Cited.Time.IsZero() {
			days[i] = int64(t.Occasion)
		}
	}
	slices.Sort(days)
	return len(slices.Compact(days))
}

// features describes a group to the ranking model.
func (h *History) features(g *Group) model.Features {
	said := h.representatives(g.Members)
	n := float64(len(said))
	mean := func(of func(*Saying, Member) float64) float64 {
		var sum float64
		for _, m := range said {
			sum += of(&h.Sayings[m.Saying], m)
		}
		return sum / n
	}
	share := func(is func(*Saying, Member) bool) float64 {
		return mean(func(s *Saying, m Member) float64 {
			if is(s, m) {
				return 1
			}
			return 0
		})
	}
	cued := func(cues lexicon.Cues) float64 {
		return share(func(s *Saying, _ Member) bool { return s.Cues&cues != 0 })
	}
	f := append(make(model.Features, 0, 20), model.Feature{Name: "bias", Value: 1})
	f.Flag(string(g.Source), true)
	cohesion := math.Log((h.cohesion(said) + 0.03) / 0.3)
	if g.Theme != nil {
		f.Flag("worth "+string(g.Theme.Worth), true)
		f.Flag("theme "+g.Theme.Name, true)
		f.Add("theme cohesion", cohesion)
		f.Add("theme occasions", math.Log(n/3))
	} else {
		f.Add("cohesion", cohesion)
		f.Add("trade", h.anchorShare(g, func(st *stem) bool { return st.trade }))
		f.Add("built", h.anchorShare(g, func(st *stem) bool { return h.built[st.text] && !st.trade }))
		f.Add("tool", h.anchorShare(g, func(st *stem) bool { return h.tools[st.text] && !st.trade && !st.light }))
		f.Add("means", share(func(s *Saying, m Member) bool {
			return slices.ContainsFunc(s.Terms, func(t Term) bool { return t.Means && m.Words.Has(int(t.At)) })
		}))
		f.Add("exclusive", math.Log(h.exclusiveness(g)))
		f.Add("chore", share(h.isChore))
		f.Add("substance", math.Log(0.02+h.substance(said)))
	}
	f.Add("occasions", math.Log(n/3))
	if g.fit > 0 {
		responded := h.responseLikeness(said)
		f.Add("response", mean(func(_ *Saying, m Member) float64 { return responded(m, true) }))
		f.Add("fit", 4*(g.fit-0.65))
	}
	f.Flag("twice", len(said) == 2)
	f.Add("days", math.Log(math.Log(float64(h.days(said)))+0.3))
	f.Add("history", math.Log(float64(len(h.Sayings)+100)/600))
	f.Add("standing", mean(func(s *Saying, _ Member) float64 { return s.Standing + 1.5 }))
	f.Add("weakest", math.Log(h.secondBest(said)))
	f.Add("turn length", mean(func(s *Saying, _ Member) float64 { return math.Log(float64(h.Turns[s.Turn].Length) / 100) }))
	f.Add("correction", mean(func(s *Saying, _ Member) float64 { return h.Turns[s.Turn].Correction }))
	f.Add("order", share(func(s *Saying, m Member) bool { return s.Orders&m.Words != 0 }))
	f.Add("question", share(func(s *Saying, _ Member) bool { return s.Question }))
	f.Add("echo", mean(func(s *Saying, _ Member) float64 { return s.Echo }))
	f.Add("lasting", cued(h.cues.lasting))
	f.Add("failure", cued(h.cues.failure))
	f.Add("product", cued(h.cues.product))
	return f
}

// secondBest is the second highest probability that a member is meant to last: a pattern needs two.
func (h *History) secondBest(members []Member) float64 {
	first, second := math.Inf(-1), math.Inf(-1)
	for _, m := range members {
		standing := h.Sayings[m.Saying].Standing
		first, second = max(first, standing), max(second, min(first, standing))
	}
	return 0.02 + 2*model.Probability(second)
}

func (h *History) anchorShare(g *Group, is func(*stem) bool) float64 {
	var n float64
	for _, id := range g.anchors {
		if is(&h.stems[id]) {
			n++
		}
	}
	return n / float64(len(g.anchors))
}

// exclusiveness is the share of the uses of the group's rarest stem that are in the group.
func (h *History) exclusiveness(g *Group) float64 {
	uses := len(h.Sayings)
	for _, id := range g.anchors {
		uses = min(uses, len(h.stems[id].sayings))
	}
	return min(1, float64(len(g.Members))/float64(uses))
}

// substance is the share of what the members have in common that is more than light words and errands.
func (h *History) substance(said []Member) float64 {
	sum := h.sum(said)
	var solid float64
	for _, id := range sum.touched {
		if st := &h.stems[id]; !st.light && !lexicon.IsErrand(st.text) {
			solid += sum.values[id] * sum.values[id]
		}
	}
	return solid / sum.squaredLength()
}

// isChore reports whether the member's words are those of an errand such as "commit and push".
func (h *History) isChore(s *Saying, m Member) bool {
	for _, t := range s.Terms {
		if m.Words.Has(int(t.At)) && !h.stems[t.ID].light && !lexicon.IsErrand(h.stems[t.ID].text) {
			return false
		}
	}
	return true
}
