package storage

import (
	"context"

	"minectl/internal/record"
)

// TurnsToEmbed lists the turns that have no vectors from the model, newest first.
func (s *Store) TurnsToEmbed(ctx context.Context, model string) ([]record.Event, error) {
	return all(ctx, s.read, scanEvent, selectEvents+`
		WHERE e.turn AND NOT EXISTS (SELECT 1 FROM vectors v WHERE v.ref = e.ref AND v.model = ?)
		ORDER BY e.time DESC, e.id DESC`, model)
}
