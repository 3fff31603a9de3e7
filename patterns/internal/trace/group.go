package trace

import "slices"

// Group is what was said on one topic.
type Group[T any] struct {
	Topic   []string // of the first member
	Members []T
}

// Groups gathers texts of one topic. A text is compared with a few groups only, so the work stays linear.
// The zero value is ready.
type Groups[T any] struct {
	All    []*Group[T]
	byStem map[string][]*Group[T]
}

// Add puts a member in the group whose topic mostly coincides with its own, or in a new group.
func (g *Groups[T]) Add(topic []string, member T) {
	const compared = 20
	for _, stem := range topic {
		for _, near := range Latest(g.byStem[stem], compared) {
			if 3*len(Shared(near.Topic, topic)) >= 2*max(len(near.Topic), len(topic)) {
				near.Members = append(near.Members, member)
				return
			}
		}
	}
	if g.byStem == nil {
		g.byStem = map[string][]*Group[T]{}
	}
	group := &Group[T]{topic, []T{member}}
	g.All = append(g.All, group)
	for _, stem := range topic {
		g.byStem[stem] = append(g.byStem[stem], group)
	}
}

// Latest returns the last n of a list, or all of a shorter one.
func Latest[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

// Shared returns what two lists have in common, in the order of the first.
func Shared(a, b []string) []string {
	var both []string
	for _, word := range a {
		if slices.Contains(b, word) {
			both = append(both, word)
		}
	}
	return both
}
