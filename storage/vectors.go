package storage

import (
	"context"
	"database/sql"

	"minectl/internal/record"
)

// Vectors returns the embeddings that the named model made of the turns that the filter lets through.
func (s *Store) Vectors(ctx context.Context, model string, f record.Filter) (map[record.Ref][]byte, error) {
	c := matching(f, "e.time", "e.time")
	c.add("v.model = ?", model)
	vectors := map[record.Ref][]byte{}
	err := each(ctx, s.read, func(rows *sql.Rows) error {
		var ref int64
		var vector []byte
		err := rows.Scan(&ref, &vector)
		vectors[refFromKey(ref)] = vector
		return err
	}, `SELECT v.ref, v.vector FROM vectors v CROSS JOIN events e ON e.ref = v.ref
		CROSS JOIN sessions s ON s.id = e.session CROSS JOIN projects p ON p.id = s.project`+c.where(), c.args...)
	return vectors, err
}

// SaveVectors adds embeddings, each in place of any other model's. Those of events that
// have been forgotten meanwhile are left out.
func (s *Store) SaveVectors(ctx context.Context, model string, vectors map[record.Ref][]byte) error {
	return s.update(ctx, func(tx *sql.Tx) error {
		for ref, vector := range vectors {
			_, err := tx.ExecContext(ctx,
				`INSERT OR REPLACE INTO vectors SELECT ref, ?, ? FROM events WHERE ref = ?`, model, vector, refKey(ref))
			if err != nil {
				return err
			}
		}
		return nil
	})
}
