package meaning

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"minectl/internal/record"
)

// note is what an accepted proposal says. A hit is an event, so a note stands on its latest evidence.
type note struct {
	ref    record.Ref
	text   string
	packed []byte
}

// notes lists the graduated notes that match the filter. It embeds at most
// budget of those that have no vectors yet, or all with a negative one.
func (x index) notes(ctx context.Context, filter record.Filter, budget int) ([]note, error) {
	accepted, err := x.app.Store.Proposals(ctx, filter.Project, record.Accepted)
	if err != nil {
		return nil, err
	}
	var notes []note
	for _, proposal := range accepted {
		evidence := proposal.Pattern.Evidence
		if len(evidence) == 0 {
			continue
		}
		n := note{ref: evidence[len(evidence)-1].Ref, text: noteText(proposal)}
		sum := sha256.Sum256([]byte(n.text))
		key, stored := fmt.Sprintf("%snote/%x", x.key, sum[:8]), false
		err := x.app.Store.EachEmbedding(ctx, key, record.Filter{}, func(_ record.Ref, packed []byte) {
			n.packed, stored = slices.Clone(packed), true
		})
		if err == nil && !stored && budget != 0 {
			budget--
			n.packed = x.pack(n.text)
			err = x.app.Store.SaveEmbeddings(ctx, key, map[record.Ref][]byte{n.ref: n.packed})
		}
		if err != nil {
			return nil, err
		}
		notes = append(notes, n)
	}
	return notes, nil
}

func noteText(proposal record.Proposal) string {
	p := proposal.Pattern
	pitfall, decision := cmp.Or(p.Pitfall, &record.Pitfall{}), cmp.Or(p.Decision, &record.Decision{})
	return strings.Join([]string{
		proposal.Title, p.Reason, pitfall.Symptom, pitfall.Cause, pitfall.Fix, decision.Question, decision.Choice, p.Body,
	}, "\n")
}
