package storage

import (
	"context"
	"database/sql"
	"encoding/binary"
	"math"

	"minectl/internal/record"
)

// Vectors returns the embeddings that the named model made of events.
func (s *Store) Vectors(ctx context.Context, model string) (map[record.Ref][]float32, error) {
	vectors := map[record.Ref][]float32{}
	err := each(ctx, s.read, func(rows *sql.Rows) error {
		var ref int64
		var data sql.RawBytes
		if err := rows.Scan(&ref, &data); err != nil {
			return err
		}
		vector := make([]float32, len(data)/4)
		for i := range vector {
			vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
		vectors[refFromKey(ref)] = vector
		return nil
	}, `SELECT ref, vector FROM vectors WHERE model = ?`, model)
	return vectors, err
}

// SaveVectors adds embeddings. Those of events that have been forgotten meanwhile are left out.
func (s *Store) SaveVectors(ctx context.Context, model string, vectors map[record.Ref][]float32) error {
	return s.update(ctx, func(tx *sql.Tx) error {
		for ref, vector := range vectors {
			data, err := binary.Append([]byte{}, binary.LittleEndian, vector)
			if err != nil {
				return err
			}
			_, err = tx.ExecContext(ctx,
				`INSERT OR REPLACE INTO vectors SELECT ?, ref, ? FROM events WHERE ref = ?`, model, data, refKey(ref))
			if err != nil {
				return err
			}
		}
		return nil
	})
}
