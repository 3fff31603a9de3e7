package storage

import (
	"context"
	"database/sql"
	"fmt"

	"minectl/internal/record"
)

const selectSessions = `
	SELECT s.id, s.name, s.agent, p.path, s.dir, s.branch, s.parent, s.fork_of, s.scripted, s.started, s.ended, s.turns, s.events,
		CASE WHEN s.turns > 0
			THEN (SELECT substr(text, 1, 400) FROM events e WHERE e.session = s.id AND e.turn ORDER BY e.id LIMIT 1)
			ELSE '' END
	FROM sessions s JOIN projects p ON p.id = s.project`

type sessionRow struct {
	id     int64
	events int
	record.Session
}

func scanSession(rows *sql.Rows) (sessionRow, error) {
	var s sessionRow
	var started, ended int64
	err := rows.Scan(&s.id, &s.ID, &s.Agent, &s.Project, &s.Dir, &s.Branch, &s.Parent, &s.ForkOf, &s.Scripted,
		&started, &ended, &s.Turns, &s.events, &s.Opening)
	s.Started, s.Ended = fromMillis(started), fromMillis(ended)
	return s, err
}

func (s *Store) sessionRows(ctx context.Context, f record.Filter) ([]sessionRow, error) {
	c := matching(f, "s.started", "s.ended")
	c.add("s.events > 0")
	return all(ctx, s.read, scanSession,
		selectSessions+c.where()+`ORDER BY s.started DESC, s.name DESC LIMIT ?`, append(c.args, rowLimit(f.Limit))...)
}

// Sessions lists the sessions that were active within the filter's span, subagents' too, newest first.
func (s *Store) Sessions(ctx context.Context, f record.Filter) ([]record.Session, error) {
	rows, err := s.sessionRows(ctx, f)
	sessions := make([]record.Session, len(rows))
	for i, row := range rows {
		sessions[i] = row.Session
	}
	return sessions, err
}

// Session looks a session up by its id, or by a prefix that no other id shares.
func (s *Store) Session(ctx context.Context, id string) (record.Session, error) {
	row, err := findSession(ctx, s.read, id)
	return row.Session, err
}

func findSession(ctx context.Context, db querier, id string) (sessionRow, error) {
	// A subagent's id may begin with its parent's, so the top-level session comes first.
	rows, err := all(ctx, db, scanSession,
		selectSessions+` WHERE s.name >= ?1 AND s.name < ?1 || char(0x10FFFF)
		ORDER BY s.name <> ?1, s.parent <> '', s.name LIMIT 2`, id)
	switch {
	case err != nil:
		return sessionRow{}, err
	case len(rows) == 0 || id == "":
		return sessionRow{}, fmt.Errorf("session %q: %w", id, ErrNotFound)
	case len(rows) > 1 && rows[0].ID != id && rows[1].Parent != rows[0].ID:
		return sessionRow{}, fmt.Errorf("session %q is ambiguous: it begins both %q and %q", id, rows[0].ID, rows[1].ID)
	default:
		return rows[0], nil
	}
}
