package recur

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"minectl/internal/text/words"
)

// vector is a unit vector over stems.
type vector map[int32]float64

func (v vector) dot(s *Saying) float64 {
	var sum float64
	for _, t := range s.terms {
		sum += v[t.id] * float64(t.weight)
	}
	return sum
}

// heaviest returns the few stems that weigh most.
func (v vector) heaviest() []int32 {
	const few = 5
	stems := slices.SortedFunc(maps.Keys(v), func(a, b int32) int {
		return cmp.Or(cmp.Compare(v[b], v[a]), cmp.Compare(a, b))
	})
	return stems[:min(len(stems), few)]
}

// strongest returns the saying's word that weighs most in the vector.
func (v vector) strongest(s *Saying) words.Span {
	return 1 << slices.MaxFunc(s.terms, func(a, b term) int { return cmp.Compare(v[a.id], v[b.id]) }).at
}

// accumulator sums sayings' vectors without allocating.
type accumulator struct {
	values  []float64
	touched []int32
}

func (a *accumulator) add(terms []term) {
	for _, t := range terms {
		if t.weight == 0 {
			continue
		}
		if a.values[t.id] == 0 {
			a.touched = append(a.touched, t.id)
		}
		a.values[t.id] += float64(t.weight)
	}
}

func (a *accumulator) dot(terms []term) float64 {
	var sum float64
	for _, t := range terms {
		sum += a.values[t.id] * float64(t.weight)
	}
	return sum
}

func (a *accumulator) squaredLength() float64 {
	var sum float64
	for _, id := range a.touched {
		sum += a.values[id] * a.values[id]
	}
	return sum
}

func (a *accumulator) unit() vector {
	v, length := make(vector, len(a.touched)), math.Sqrt(a.squaredLength())
	for _, id := range a.touched {
		v[id] = a.values[id] / length
	}
	return v
}

func (a *accumulator) reset() {
	for _, id := range a.touched {
		a.values[id] = 0
	}
	a.touched = a.touched[:0]
}

// sum leaves the sum of the members' vectors in the scratch accumulator.
func (h *History) sum(members []member) *accumulator {
	h.scratch.reset()
	for _, m := range members {
		h.scratch.add(h.Sayings[m.saying].terms)
	}
	return &h.scratch
}

// rarity weighs a stem. The added sayings stand for the ordinary talk that a
// short history lacks, in which even its commonest word would be rare.
func (h *History) rarity(id int32) float64 {
	const unseenSayings = 100
	st := &h.stems[id]
	weight := math.Log(1 + float64(len(h.Sayings)+unseenSayings)/float64(len(st.sayings)))
	if st.light {
		return weight * 0.4
	}
	return weight
}

// weigh gives every saying and response its unit vector.
func (h *History) weigh() {
	rarities := make([]float64, len(h.stems))
	for id := range rarities {
		rarities[id] = h.rarity(int32(id))
	}
	for _, s := range h.Sayings {
		normalise(s.terms, rarities, 0)
	}
	h.scratch = accumulator{values: make([]float64, len(h.stems))}
	rarities = make([]float64, len(h.responseIDs))
	for _, t := range h.Turns {
		for _, r := range t.response {
			rarities[r.id]++
		}
	}
	for id, uses := range rarities {
		rarities[id] = math.Log(1 + float64(len(h.Turns))/uses)
	}
	for _, t := range h.Turns {
		normalise(t.response, rarities, 9) // so that two bare "Done."s are not alike
	}
}

// dot multiplies two vectors whose terms are sorted by id.
func dot(a, b []term) (sum float64) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].id < b[0].id:
			a = a[1:]
		case a[0].id > b[0].id:
			b = b[1:]
		default:
			sum, a, b = sum+float64(a[0].weight*b[0].weight), a[1:], b[1:]
		}
	}
	return sum
}

// normalise weighs the terms by their rarities, and scales them as if the slack were part of their squared length.
func normalise(terms []term, rarities []float64, slack float64) {
	length := slack
	for _, t := range terms {
		if t.weight > 0 {
			length += rarities[t.id] * rarities[t.id]
		}
	}
	for i, t := range terms {
		if t.weight > 0 {
			terms[i].weight = float32(rarities[t.id] / math.Sqrt(length))
		}
	}
}
