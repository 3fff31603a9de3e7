package storage

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"slices"

	"minectl/internal/record"
	"minectl/storage/internal/scrub"
)

// tombstones is what a commit must leave out.
type tombstones struct {
	scopes map[string]int64 // by scopeHash: forgotten up to this time
	texts  scrub.Set
}

func scopeHash(kind, name string) []byte {
	sum := sha256.Sum256([]byte(kind + "\x00" + name))
	return sum[:]
}

func loadTombstones(ctx context.Context, db querier) (tombstones, error) {
	t := tombstones{scopes: map[string]int64{}}
	err := each(ctx, db, func(rows *sql.Rows) error {
		var hash []byte
		var until int64
		err := rows.Scan(&hash, &until)
		t.scopes[string(hash)] = until
		return err
	}, `SELECT hash, until FROM forgotten_scopes`)
	if err != nil {
		return t, err
	}
	t.texts, err = all(ctx, db, func(rows *sql.Rows) (m scrub.Mark, err error) {
		err = rows.Scan(&m.Hash, &m.Length, &m.Rolling)
		return m, err
	}, `SELECT hash, length, rolling FROM forgotten_texts ORDER BY length DESC`)
	return t, err
}

// until is the time up to which the session's events are forgotten, or 0.
func (t tombstones) until(s record.Session) int64 {
	if len(t.scopes) == 0 {
		return 0
	}
	return max(t.scopes[string(scopeHash("session", s.ID))], t.scopes[string(scopeHash("session", s.Parent))],
		t.scopes[string(scopeHash("project", s.Project))])
}

// filter leaves out forgotten events, also where a fork repeats them.
func (t tombstones) filter(ctx context.Context, db querier, s record.Session, events []record.Event) ([]record.Event, error) {
	if len(t.scopes) == 0 {
		return events, nil
	}
	keys := make([]int64, len(events))
	for i, e := range events {
		keys[i] = refKey(e.Ref)
	}
	gone, err := refSet(ctx, db, `SELECT ref FROM forgotten_refs WHERE ref IN (SELECT value FROM json_each(?))`, numbers(keys))
	until := t.until(s)
	return slices.DeleteFunc(slices.Clone(events), func(e record.Event) bool {
		return gone[e.Ref] || until > 0 && millis(e.Time) <= until
	}), err
}

func refSet(ctx context.Context, db querier, query string, args ...any) (map[record.Ref]bool, error) {
	keys, err := all(ctx, db, scanValue[int64], query, args...)
	set := make(map[record.Ref]bool, len(keys))
	for _, key := range keys {
		set[refFromKey(key)] = true
	}
	return set, err
}

func buryScope(ctx context.Context, tx *sql.Tx, kind, name string, until int64) error {
	_, err := tx.ExecContext(ctx,
		`INSERT INTO forgotten_scopes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET until = max(until, ?2)`, scopeHash(kind, name), until)
	return err
}

func buryText(ctx context.Context, tx *sql.Tx, marks scrub.Set) error {
	for _, m := range marks {
		_, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO forgotten_texts VALUES (?, ?, ?)`, m.Hash, m.Length, m.Rolling)
		if err != nil {
			return err
		}
	}
	return nil
}

func scrubCall(call record.Call, texts scrub.Set) record.Call {
	if len(texts) == 0 {
		return call
	}
	call.Added, call.Branch = texts.String(call.Added), texts.String(call.Branch)
	call.Paths = slices.Clone(call.Paths)
	for i, path := range call.Paths {
		call.Paths[i] = texts.String(path)
	}
	return call
}
