package recur

import "math"

// vector is a unit vector over stems.
type vector map[int32]float64

func (v vector) dot(s *Saying) float64 {
	var sum float64
	for _, t := range s.Terms {
		sum += v[t.ID] * float64(t.weight)
	}
	return sum
}

// accumulator sums sayings' vectors without allocating.
type accumulator struct {
	values  []float64
	touched []int32
}

func (a *accumulator) add(terms []Term) {
	for _, t := range terms {
		if t.weight == 0 {
			continue
		}
		if a.values[t.ID] == 0 {
			a.touched = append(a.touched, t.ID)
		}
		a.values[t.ID] += float64(t.weight)
	}
}

func (a *accumulator) dot(terms []Term) float64 {
	var sum float64
	for _, t := range terms {
		sum += a.values[t.ID] * float64(t.weight)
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
func (h *History) sum(members []Member) *accumulator {
	h.scratch.reset()
	for _, m := range members {
		h.scratch.add(h.Sayings[m.Saying].Terms)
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

// weigh gives every saying its unit vector.
func (h *History) weigh() {
	rarities := make([]float64, len(h.stems))
	for id := range rarities {
		rarities[id] = h.rarity(int32(id))
	}
	for _, s := range h.Sayings {
		normalise(s.Terms, rarities)
	}
	h.scratch = accumulator{values: make([]float64, len(h.stems))}
	h.responses.weigh(h.Turns)
}

func normalise(terms []Term, rarities []float64) {
	var length float64
	for _, t := range terms {
		if t.weight > 0 {
			length += rarities[t.ID] * rarities[t.ID]
		}
	}
	for i, t := range terms {
		if t.weight > 0 {
			terms[i].weight = float32(rarities[t.ID] / math.Sqrt(length))
		}
	}
}
