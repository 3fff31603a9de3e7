package hookstate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Forgetting names what to purge. Whatever matches any field goes.
type Forgetting struct {
	Sessions []string
	Projects []string
	Before   time.Time
	// Words purges all that derives from what people typed, in every session, as when some text is forgotten.
	Words bool
}

func (f Forgetting) covers(session, project string, at time.Time) bool {
	return slices.Contains(f.Sessions, session) || slices.Contains(f.Projects, project) || at.Before(f.Before)
}

// Purge removes sessions' state and log entries.
func (s Store) Purge(ctx context.Context, what Forgetting) error {
	var problems []error
	err := s.removeSessions(func(path string) bool {
		var session Session
		data, err := os.ReadFile(path)
		info, statErr := os.Stat(path)
		if errors.Join(err, statErr) != nil || json.Unmarshal(data, &session) != nil ||
			filepath.Base(path) != filepath.Base(s.sessionFile(session.ID)) ||
			what.covers(session.ID, session.Project, info.ModTime()) {
			return true
		}
		if what.Words {
			problems = append(problems, s.Update(ctx, session.ID, func(live *Session) { live.Turn, live.Recent = Turn{}, nil }))
		}
		return false
	})
	if err := errors.Join(err, errors.Join(problems...), s.purgeLog(ctx, what)); err != nil {
		return fmt.Errorf("purge hook state: %w", err)
	}
	return nil
}

func (s Store) purgeLog(ctx context.Context, what Forgetting) (err error) {
	if _, err := os.Stat(s.logFile()); err != nil {
		return ignoreMissing(err)
	}
	file, closeFile, err := open(ctx, s.logFile())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeFile()) }()
	entries, err := s.Entries()
	if err != nil {
		return err
	}
	return overwrite(file, encode(slices.DeleteFunc(entries, func(e Entry) bool { return what.covers(e.Session, e.Project, e.Time) })))
}
