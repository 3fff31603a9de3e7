package opencode

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"

	_ "modernc.org/sqlite" // the driver

	"minectl/ingest/internal/source"
)

// ErrOtherDatabase is returned for a database that lacks OpenCode's tables.
var ErrOtherDatabase = errors.New("a SQLite database without the session tables of an OpenCode that minectl knows")

// database queries only the session tables. Others hold the person's credentials.
type database struct {
	*sql.DB

	tables []string
}

// ReadDatabase reads the messages that are new or were unfinished, and moves progress past each before handing it over.
func ReadDatabase(ctx context.Context, path string, progress *Progress, read func(Row) error) error {
	db, err := open(ctx, path)
	if err != nil {
		return fmt.Errorf("open %s: %w", path, err)
	}
	defer db.Close()
	var generations []generation
	if db.has("session", "message", "part") {
		generations = append(generations, generation{db: db, table: "message", sessions: "session", cursor: &progress.First})
	}
	// Late 1.x versions already have the new message table, beside the old sessions.
	for _, sessions := range []string{"session_v2", "session"} {
		if db.has(sessions, "session_message") {
			generations = append(generations, generation{db: db, table: "session_message", sessions: sessions, cursor: &progress.Second})
			break
		}
	}
	if len(generations) == 0 {
		return ErrOtherDatabase
	}
	for _, g := range generations {
		if err := g.read(ctx, read); err != nil {
			return fmt.Errorf("%s: table %s: %w", path, g.table, err)
		}
	}
	return nil
}

func open(ctx context.Context, path string) (*database, error) {
	options := "mode=ro&_pragma=busy_timeout(2000)"
	// Without a log no writer has it open, and an ordinary reader would leave one behind.
	if _, err := os.Stat(path + "-wal"); err != nil {
		options += "&immutable=1"
	}
	handle, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return nil, err
	}
	handle.SetMaxOpenConns(1)
	db := &database{DB: handle}
	err = db.each(ctx, `SELECT name FROM sqlite_schema WHERE type = 'table'`, nil, func(rows *sql.Rows) error {
		var name string
		err := rows.Scan(&name)
		db.tables = append(db.tables, name)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *database) has(tables ...string) bool {
	return !slices.ContainsFunc(tables, func(table string) bool { return !slices.Contains(db.tables, table) })
}

func (db *database) each(ctx context.Context, query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// session spells a session as the export does, or returns nil. Its columns differ between versions.
func (db *database) session(ctx context.Context, table, id string) ([]byte, error) {
	var info []byte
	err := db.each(ctx, `SELECT * FROM `+table+` WHERE id = ?`, []any{id}, func(rows *sql.Rows) error {
		names, err := rows.Columns()
		if err != nil {
			return err
		}
		targets, columns := make([]any, len(names)), map[string]*sql.NullString{}
		for i, name := range names {
			columns[name] = new(sql.NullString)
			targets[i] = columns[name]
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		info, err = sessionInfo(columns)
		return err
	})
	return info, err
}

func sessionInfo(columns map[string]*sql.NullString) ([]byte, error) {
	info := map[string]any{}
	for column, value := range columns {
		switch {
		case !value.Valid:
		case column == "id", column == "directory":
			info[column] = value.String
		case column == "parent_id":
			info["parentID"] = value.String
		case column == "fork_session_id":
			info["forkSessionID"] = value.String
		case column == "time_created":
			info["time"] = map[string]string{"created": value.String}
		case column == "permission" && json.Valid([]byte(value.String)):
			info[column] = json.RawMessage(value.String)
		}
	}
	return json.Marshal(info)
}

// parts returns a message's parts, as many as fit the limit of a line.
func (db *database) parts(ctx context.Context, row *Row, message string) ([][]byte, error) {
	var parts [][]byte
	room := source.MaxLine
	const query = `SELECT id, iif(octet_length(data) <= ?, data, NULL) FROM part WHERE message_id = ? ORDER BY id`
	err := db.each(ctx, query, []any{source.MaxLine, message}, func(rows *sql.Rows) error {
		var id string
		var data sql.RawBytes
		if err := rows.Scan(&id, &data); err != nil {
			return err
		}
		if len(data) > room {
			data = nil
		}
		room -= len(data)
		parts = append(parts, row.object("part "+id, data, "id", id))
		return nil
	})
	return parts, err
}
