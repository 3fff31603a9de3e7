package storage

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"minectl/internal/record"
	"minectl/storage/internal/scrub"
)

// A shorter text would match inside ordinary words, all over the store.
const minForgottenText = 4

func forgetText(ctx context.Context, tx *sql.Tx, text string) (record.Forgotten, error) {
	var count record.Forgotten
	text = strings.TrimSpace(text)
	if len(text) < minForgottenText {
		return count, fmt.Errorf("the text must have at least %d characters", minForgottenText)
	}
	marks := scrub.Marks(text)
	err := buryText(ctx, tx, marks)
	if err != nil {
		return count, err
	}
	if count.Events, count.Sessions, err = scrubEvents(ctx, tx, marks); err != nil {
		return count, err
	}
	if count.Frames, err = scrubFrames(ctx, tx, marks); err != nil {
		return count, err
	}
	if err := scrubPositions(ctx, tx, marks); err != nil {
		return count, err
	}
	if err := scrubBranches(ctx, tx, marks); err != nil {
		return count, err
	}
	gone := erasure{texts: marks}
	return count, gone.purgeQuotes(ctx, tx)
}

func scrubEvents(ctx context.Context, tx *sql.Tx, marks scrub.Set) (events, sessions int, err error) {
	var holding []record.Event
	err = each(ctx, tx, func(rows *sql.Rows) error {
		e, err := scanEvent(rows)
		if marks.Finds([]byte(e.Text)) || e.Call != nil && marks.Finds(fmt.Append(nil, *e.Call)) {
			holding = append(holding, e)
		}
		return err
	}, selectEvents)
	if err != nil {
		return 0, 0, err
	}
	for _, e := range holding {
		err = execAll(ctx, tx, []string{
			`UPDATE events SET text = ?2, detail = ?3 WHERE ref = ?1`,
			`DELETE FROM vectors WHERE ref = ?1`,
			`UPDATE projects SET revision = revision + 1 WHERE path = ?4`,
		}, refKey(e.Ref), marks.String(e.Text), encodeDetail(e, marks), e.Project)
		if err != nil {
			return 0, 0, err
		}
	}
	return len(holding), len(groupBy(holding, func(e record.Event) string { return e.Session })), nil
}

func scrubBranches(ctx context.Context, tx *sql.Tx, marks scrub.Set) error {
	branches, err := all(ctx, tx, func(rows *sql.Rows) (branch string, err error) {
		err = rows.Scan(&branch)
		return branch, err
	}, `SELECT DISTINCT branch FROM sessions`)
	if err != nil {
		return err
	}
	for _, branch := range branches {
		if clean := marks.String(branch); clean != branch {
			if _, err := tx.ExecContext(ctx, `UPDATE sessions SET branch = ? WHERE branch = ?`, clean, branch); err != nil {
				return err
			}
		}
	}
	return nil
}

func scrubFrames(ctx context.Context, tx *sql.Tx, marks scrub.Set) (int, error) {
	frames, err := frameRows(ctx, tx)
	if err != nil {
		return 0, err
	}
	changed := 0
	for _, f := range frames {
		data, err := readFrame(ctx, tx, f.id)
		if err != nil {
			return 0, err
		}
		if !marks.Finds(data) {
			continue
		}
		if _, err := tx.ExecContext(ctx, `UPDATE frames SET data = ? WHERE id = ?`, compress(marks.Bytes(data)), f.id); err != nil {
			return 0, err
		}
		changed++
	}
	return changed, nil
}

// scrubPositions drops a reader's saved state when it holds the text. The file is then read again, harmlessly.
func scrubPositions(ctx context.Context, tx *sql.Tx, marks scrub.Set) error {
	positions, err := all(ctx, tx, scanJSON[record.Position], `SELECT position FROM files WHERE position IS NOT NULL`)
	if err != nil {
		return err
	}
	for _, p := range positions {
		if marks.Finds(p.State) {
			if _, err := tx.ExecContext(ctx, `UPDATE files SET position = NULL WHERE path = ?`, p.Path); err != nil {
				return err
			}
		}
	}
	return nil
}
