package hookstate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"minectl/internal/check"
)

// SessionLife is how long a session's file outlasts its last change.
const SessionLife = 30 * 24 * time.Hour

const maxSessionSize = 1 << 20

// Session is what minehook remembers of one conversation, subagents included.
type Session struct {
	ID       string         `json:"id"`
	Project  string         `json:"project"`
	Turn     Turn           `json:"turn,omitzero"`
	Progress check.Progress `json:"progress,omitzero"`
	// Counts holds whatever else must last the session, such as what was said already. Keys hold no transcript text.
	Counts map[string]int `json:"counts,omitempty"`
	// Recent tells a second registration's call from a new one.
	Recent []Delivery `json:"recent,omitempty"`
}

// Turn is what is forgotten at the person's next prompt.
type Turn struct {
	Request check.Request `json:"request,omitzero"`
	// Denials is counted apart for each agent and subagent, and for each purpose.
	Denials map[string]int `json:"denials,omitempty"`
	Stopped []string       `json:"stopped,omitempty"` // the checks that stopped a call in this turn
	Earlier []string       `json:"earlier,omitempty"` // and in the turn before, which a bare yes answers
	// Held is context for an agent that takes it only after the call.
	Held []string `json:"held,omitempty"`
}

// Delivery is one event as one registration passed it on.
type Delivery struct {
	Event  uint64    `json:"event"`
	Caller uint64    `json:"caller"`
	Time   time.Time `json:"time"`
}

func (s Store) sessionsDir() string { return filepath.Join(s.dir, "sessions") }

// The id comes from outside, so it never becomes a path.
func (s Store) sessionFile(id string) string {
	sum := sha256.Sum256([]byte(id))
	return filepath.Join(s.sessionsDir(), hex.EncodeToString(sum[:16])+".json")
}

// Update lets change alter a session under its lock. A damaged file counts as a new session.
func (s Store) Update(ctx context.Context, id string, change func(*Session)) (err error) {
	file, closeFile, err := open(ctx, s.sessionFile(id))
	if err != nil {
		return fmt.Errorf("open session state: %w", err)
	}
	defer func() { err = errors.Join(err, closeFile()) }()
	before, err := io.ReadAll(io.LimitReader(file, maxSessionSize))
	if err != nil {
		return fmt.Errorf("read session state: %w", err)
	}
	var session Session
	if json.Unmarshal(before, &session) != nil {
		session = Session{}
	}
	session.ID = id
	if session.Counts == nil {
		session.Counts = map[string]int{}
	}
	change(&session)
	after, err := json.Marshal(session)
	if err == nil && !bytes.Equal(before, after) {
		err = overwrite(file, after)
	}
	if err != nil {
		return fmt.Errorf("save session state: %w", err)
	}
	return nil
}

func overwrite(file *os.File, data []byte) error {
	if _, err := file.WriteAt(data, 0); err != nil {
		return err
	}
	return file.Truncate(int64(len(data)))
}

// Called reports whether a session of the last [SessionLife] called minehook.
func (s Store) Called(session string) bool {
	_, err := os.Stat(s.sessionFile(session))
	return err == nil
}

// Expire removes the sessions that have outlasted [SessionLife].
func (s Store) Expire(now time.Time) error {
	return s.removeSessions(func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && now.Sub(info.ModTime()) > SessionLife
	})
}

func (s Store) removeSessions(doomed func(path string) bool) error {
	entries, err := os.ReadDir(s.sessionsDir())
	problems := []error{ignoreMissing(err)}
	for _, entry := range entries {
		if path := filepath.Join(s.sessionsDir(), entry.Name()); doomed(path) {
			problems = append(problems, ignoreMissing(os.Remove(path)))
		}
	}
	return errors.Join(problems...)
}

func ignoreMissing(err error) error {
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}
