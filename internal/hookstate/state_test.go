package hookstate_test

import (
	"strings"
	"testing"
	"time"

	"minectl/internal/check"
	"minectl/internal/config"
	"minectl/internal/hookstate"
)

func newStore(t *testing.T) hookstate.Store {
	t.Helper()
	return hookstate.In(config.PathsIn(t.TempDir(), t.TempDir()))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLogKeepsTheNewest(t *testing.T) {
	store := newStore(t)
	const written = 60
	for i := range written {
		must(t, store.Log(t.Context(), hookstate.Entry{Name: strings.Repeat("x", 100<<10), Tokens: i}))
	}
	entries, err := store.Entries()
	must(t, err)
	if n := len(entries); n < 20 || n > 42 || entries[n-1].Tokens != written-1 || entries[0].Tokens != written-n {
		t.Errorf("kept %d entries, from %d to %d", n, entries[0].Tokens, entries[n-1].Tokens)
	}
}

func TestPurge(t *testing.T) {
	store, now := newStore(t), time.Now()
	for id, project := range map[string]string{"a": "/one", "b": "/two", "c": "/one"} {
		must(t, store.Update(t.Context(), id, func(s *hookstate.Session) {
			s.Project, s.Turn.Request = project, check.ReadRequest("run it")
		}))
		must(t, store.Log(t.Context(), hookstate.Entry{Session: id, Project: project, Time: now}))
	}
	must(t, store.Log(t.Context(), hookstate.Entry{Session: "c", Project: "/one", Time: now.Add(-2 * time.Hour)}))
	must(t, store.Purge(t.Context(), hookstate.Forgetting{
		Sessions: []string{"a"}, Projects: []string{"/two"}, Before: now.Add(-time.Hour), Words: true,
	}))
	entries, err := store.Entries()
	must(t, err)
	if store.Called("a") || store.Called("b") || !store.Called("c") || len(entries) != 1 || entries[0].Session != "c" {
		t.Errorf("left %+v", entries)
	}
	must(t, store.Update(t.Context(), "c", func(s *hookstate.Session) {
		if s.Project != "/one" || s.Turn.Request.Wanted != nil {
			t.Errorf("left %+v", s)
		}
	}))
}

func TestSessionsExpireAndChoresComeDue(t *testing.T) {
	store, now := newStore(t), time.Now()
	must(t, store.Update(t.Context(), "a", func(*hookstate.Session) {}))
	for _, later := range []time.Duration{time.Hour, hookstate.SessionLife + time.Hour} {
		must(t, store.Expire(now.Add(later)))
		if store.Called("a") != (later == time.Hour) {
			t.Errorf("after %v, called is %v", later, store.Called("a"))
		}
	}
	if !store.Due("x", time.Hour, now) || store.Due("x", time.Hour, now.Add(time.Minute)) || !store.Due("x", time.Hour, now.Add(2*time.Hour)) {
		t.Error("a chore is not due exactly once a period")
	}
}
