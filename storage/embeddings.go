package storage

import (
	"context"
	"database/sql"

	"minectl/internal/record"
)

// EachEmbedding visits what is kept under a key for the events that match the filter.
// The bytes are the caller's own format, and last only until visit returns.
func (s *Store) EachEmbedding(ctx context.Context, key string, f record.Filter, visit func(record.Ref, []byte)) error {
	c := matching(f, "e.time", "e.time")
	c.add("v.model = ?", key)
	return each(ctx, s.read, func(rows *sql.Rows) error {
		var ref int64
		var data sql.RawBytes
		if err := rows.Scan(&ref, &data); err != nil {
			return err
		}
		visit(refFromKey(ref), data)
		return nil
	}, `SELECT v.ref, v.vector FROM vectors v JOIN events e ON e.ref = v.ref
		JOIN sessions s ON s.id = e.session JOIN projects p ON p.id = s.project `+c.where(), c.args...)
}

// TurnsToEmbed lists the turns that have nothing under the key, newest first.
func (s *Store) TurnsToEmbed(ctx context.Context, key string) ([]record.Event, error) {
	return all(ctx, s.read, scanEvent, selectEvents+`
		WHERE e.turn AND NOT EXISTS (SELECT 1 FROM vectors v WHERE v.model = ? AND v.ref = e.ref)
		ORDER BY e.time DESC, e.id DESC`, key)
}

// SaveEmbeddings keeps bytes under a key, each until its event is forgotten.
func (s *Store) SaveEmbeddings(ctx context.Context, key string, embeddings map[record.Ref][]byte) error {
	return s.update(ctx, func(tx *sql.Tx) error {
		for ref, data := range embeddings {
			_, err := tx.ExecContext(ctx,
				`INSERT OR REPLACE INTO vectors SELECT ?, ref, coalesce(?, x'') FROM events WHERE ref = ?`, key, data, refKey(ref))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// PruneEmbeddings deletes everything whose key does not begin with prefix.
func (s *Store) PruneEmbeddings(ctx context.Context, prefix string) error {
	return s.update(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM vectors WHERE model < ?1 OR model >= ?1 || char(0x10FFFF)`, prefix)
		return err
	})
}
