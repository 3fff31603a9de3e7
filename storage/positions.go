package storage

import (
	"context"
	"database/sql"
	"errors"

	"github.com/go-json-experiment/json"

	"minectl/internal/record"
)

// Bookmarks is [Store.Positions] without the readers' states, which are most of
// the bytes. It tells which files have changed; resuming one takes [Store.Position].
func (s *Store) Bookmarks(ctx context.Context) (map[string]record.Position, error) {
	positions := map[string]record.Position{}
	err := each(ctx, s.read, func(rows *sql.Rows) error {
		var body sql.RawBytes
		if err := rows.Scan(&body); err != nil {
			return err
		}
		var bookmark struct {
			record.Position
			State skipped `json:"state"`
		}
		err := json.Unmarshal(body, &bookmark)
		positions[bookmark.Path] = bookmark.Position
		return err
	}, `SELECT position FROM files WHERE position IS NOT NULL`)
	return positions, err
}

type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// Position says how far one file has been read. It is zero for a file that never was.
func (s *Store) Position(ctx context.Context, path string) (position record.Position, err error) {
	body, err := one[[]byte](ctx, s.read, `SELECT position FROM files WHERE path = ? AND position IS NOT NULL`, path)
	if errors.Is(err, sql.ErrNoRows) {
		return position, nil
	}
	if err == nil {
		err = json.Unmarshal(body, &position)
	}
	return position, explain(err)
}
