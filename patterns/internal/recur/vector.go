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

func (a *accumulator) add(s *Saying) {
	for _, t := range s.Terms {
		if t.weight == 0 {
			continue
		}
		if a.values[t.ID] == 0 {
			a.touched = append(a.touched, t.ID)
		}
		a.values[t.ID] += float64(t.weight)
	}
}

func (a *accumulator) dot(s *Saying) float64 {
	var sum float64
	for _, t := range s.Terms {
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
		h.scratch.add(&h.Sayings[m.Saying])
	}
	return &h.scratch
}
