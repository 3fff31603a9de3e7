package storage

import (
	"context"
	"database/sql"
	"maps"
	"math"
	"slices"

	"minectl/internal/record"
	"minectl/storage/internal/index"
)

// fromIndex asks for more candidates until enough are confirmed to fill the places that weightier roles left.
func (s *search) fromIndex(ctx context.Context, x *index.Index, role record.Role, weight float64) ([]record.Hit, error) {
	request := s.scope
	request.Role = role
	refuted := map[int64]bool{}
	for request.Size = min(3*s.limit+20, 5000); ; request.Size *= 4 {
		scores, more, err := x.Candidates(ctx, request)
		if err != nil || len(scores) == 0 {
			return nil, err
		}
		if more {
			if err := s.addRecent(ctx, x, request, scores); err != nil {
				return nil, err
			}
		}
		hits, err := s.confirm(ctx, scores, refuted, role, weight)
		if err != nil || !more || len(s.hits)+len(hits) >= s.limit {
			return hits, err
		}
	}
}

// addRecent adds the best of the last month, which a common word's older hits would crowd out.
func (s *search) addRecent(ctx context.Context, x *index.Index, request index.Request, scores map[int64]float64) error {
	request.From, request.To = s.newest.Add(-halfLife), s.newest
	if !request.From.After(s.oldest) {
		return nil
	}
	recent, _, err := x.Candidates(ctx, request)
	if err != nil || len(recent) == 0 {
		return err
	}
	// Scores of different queries have different scales. These are no better than the worst already held.
	scale := slices.Min(slices.Collect(maps.Values(scores))) / slices.Max(slices.Collect(maps.Values(recent)))
	for id, score := range recent {
		if _, held := scores[id]; !held {
			scores[id] = score * scale
		}
	}
	return nil
}

// confirm ranks candidates, and keeps the best whose text really matches. It adds those that do not to refuted.
func (s *search) confirm(
	ctx context.Context, scores map[int64]float64, refuted map[int64]bool, role record.Role, weight float64,
) ([]record.Hit, error) {
	best := slices.Max(slices.Collect(maps.Values(scores)))
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(scores)), func(id int64) bool { return refuted[id] })
	c := matching(s.filter, "e.time", "e.time")
	c.add("e.id IN (SELECT value FROM json_each(?))", numbers(ids))
	// Few candidates become hits, so this reads only what ranks and confirms them.
	var candidates []*candidate
	err := each(ctx, s.db, func(rows *sql.Rows) error {
		var id, ref, at int64
		var kind string
		var e record.Event
		err := rows.Scan(&id, &ref, &at, &kind, &e.Text, &e.Correction, &e.Graduated)
		if refuted[id] = record.Kind(kind).Role() != role; !refuted[id] {
			e.Ref, e.Time = refFromKey(ref), fromMillis(at)
			candidates = append(candidates, &candidate{id, s.rank(e, weight*(1+math.Sqrt(scores[id]/best))/2)})
		}
		return err
	}, `SELECT e.id, e.ref, e.time, e.kind, e.text, `+marksOfEvent+` FROM events e
		CROSS JOIN sessions s ON s.id = e.session CROSS JOIN projects p ON p.id = s.project`+c.where(), c.args...)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(candidates, func(a, b *candidate) int { return compareHits(&a.hit, &b.hit) })
	confirmed := map[int64]record.Hit{}
	for _, c := range candidates {
		// It has to beat the hit that it would push off the page.
		if last := s.limit - len(confirmed) - 1; last < 0 || last < len(s.hits) && s.hits[last].Score > c.hit.Score {
			break
		}
		if refuted[c.id] = !s.matches(&c.hit); !refuted[c.id] {
			confirmed[c.id] = c.hit
		}
	}
	return s.complete(ctx, confirmed)
}

type candidate struct {
	id  int64
	hit record.Hit
}

// complete gives hits their whole events.
func (s *search) complete(ctx context.Context, hits map[int64]record.Hit) ([]record.Hit, error) {
	if len(hits) == 0 {
		return nil, nil
	}
	return all(ctx, s.db, func(rows *sql.Rows) (record.Hit, error) {
		id, event, err := scanNumberedEvent(rows)
		hit := hits[id]
		hit.Event = event
		return hit, err
	}, selectEvents+` WHERE e.id IN (SELECT value FROM json_each(?))`, numbers(slices.Collect(maps.Keys(hits))))
}
