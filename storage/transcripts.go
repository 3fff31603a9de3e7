package storage

import (
	"context"
	"database/sql"
	"slices"

	"minectl/internal/record"
)

// Transcript reads the session that [Store.Session] finds.
func (s *Store) Transcript(ctx context.Context, id string) (record.Transcript, error) {
	row, err := findSession(ctx, s.read, id)
	if err != nil {
		return record.Transcript{}, err
	}
	return s.transcript(ctx, row)
}

// EachTranscript visits the sessions that [Store.Sessions] lists, oldest first, with one in memory at a time.
func (s *Store) EachTranscript(ctx context.Context, f record.Filter, visit func(record.Transcript) error) error {
	rows, err := s.sessionRows(ctx, f)
	if err != nil {
		return err
	}
	for _, row := range slices.Backward(rows) {
		transcript, err := s.transcript(ctx, row)
		if err != nil {
			return err
		}
		if err := visit(transcript); err != nil {
			return err
		}
	}
	return nil
}

// transcript leaves out the joins of [selectEvents], since mining reads every event through it.
func (s *Store) transcript(ctx context.Context, row sessionRow) (record.Transcript, error) {
	t := record.Transcript{Session: row.Session, Events: make([]record.Event, 0, row.events)}
	var e record.Event
	var ref, file, line, at int64
	var kind, detail sql.NullString
	columns := []any{&ref, &file, &line, &at, &kind, &e.Text, &detail, &e.Correction, &e.Graduated}
	paths := map[int64]string{}
	// One snapshot holds both the events and their files.
	tx, err := s.read.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return t, explain(err)
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	err = each(ctx, tx, func(rows *sql.Rows) (err error) {
		e = record.Event{Session: row.ID, Agent: row.Agent, Project: row.Project}
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if paths[file] == "" {
			if paths[file], err = one[string](ctx, tx, `SELECT path FROM files WHERE id = ?`, file); err != nil {
				return err
			}
		}
		e.Ref, e.File, e.Line, e.Time, e.Kind = refFromKey(ref), paths[file], int(line), fromMillis(at), record.Kind(kind.String)
		err = decodeDetail(&e, detail)
		t.Events = append(t.Events, e)
		return err
	}, `SELECT e.ref, e.file, e.line, e.time, e.kind, e.text, e.detail, `+marksOfEvent+`
		FROM events e WHERE e.session = ? ORDER BY e.id`, row.id)
	return t, err
}
