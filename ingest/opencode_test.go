package ingest_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"minectl/ingest"
)

const openCodeTables = `
	PRAGMA journal_mode = wal;
	PRAGMA synchronous = off;
	CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, permission TEXT, time_created INTEGER);
	CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, data TEXT);
	CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, data TEXT);
	INSERT INTO session VALUES ('ses_1', NULL, '/home/dev/shop', NULL, 1772618401000);`

type openCode struct {
	t    *testing.T
	db   *sql.DB
	path string
	now  int64
}

func newOpenCode(t *testing.T) *openCode {
	t.Helper()
	o := &openCode{t: t, path: filepath.Join(scratch(t), "opencode.db"), now: 1772618500000}
	var err error
	o.db, err = sql.Open("sqlite", o.path)
	must(t, err)
	t.Cleanup(func() { must(t, o.db.Close()) })
	o.exec(openCodeTables)
	return o
}

func (o *openCode) exec(query string, args ...any) {
	o.t.Helper()
	_, err := o.db.ExecContext(o.t.Context(), query, args...)
	must(o.t, err)
}

func (o *openCode) message(id, role string) {
	o.now += 1000
	o.exec(`INSERT INTO message VALUES (?, 'ses_1', ?, ?)`, id, o.now, fmt.Sprintf(`{"role":%q,"time":{"created":%d}}`, role, o.now))
}

func (o *openCode) text(message, text string) {
	o.exec(`REPLACE INTO part VALUES (?1, ?1, ?2)`, message, fmt.Sprintf(`{"type":"text","text":%q}`, text))
}

func TestOpenCodeGenerationsAgreeWithItsExport(t *testing.T) {
	o, storage := newOpenCode(t), filepath.Join(scratch(t), "storage")
	export := gjson.ParseBytes(load(t, "opencode.json"))
	write(t, storage+"/session/project/ses_1.json", export.Get("info").Raw)
	for _, message := range export.Get("messages").Array() {
		id := message.Get("info.id").Str
		o.exec(`INSERT INTO message VALUES (?, 'ses_1', ?, ?)`, id, message.Get("info.time.created").Int(), message.Get("info").Raw)
		write(t, storage+"/message/ses_1/"+id+".json", message.Get("info").Raw)
		for i, part := range message.Get("parts").Array() {
			o.exec(`INSERT INTO part VALUES (?, ?, ?)`, fmt.Sprint(id, i), id, part.Raw)
			write(t, fmt.Sprintf("%s/part/%s/prt_%d.json", storage, id, i), part.Raw)
		}
	}
	must(t, o.db.Close())
	want := newArchive(t).sync("testdata/opencode.json").events
	database := newArchive(t).sync(filepath.Dir(o.path))
	equal(t, "database", want, database.events, ignoring("File", "Line"))
	equal(t, "early folders", want, newArchive(t).sync(storage).events, ignoring("File", "Line"))
	equal(t, "the database's archive", want, newArchive(t).sync(transcript(t, string(database.raw()))).events, ignoring("File", "Line"))
	left, err := os.ReadDir(filepath.Dir(o.path))
	must(t, err)
	equal(t, "files beside the database", 1, len(left))
}

func TestOpenCodeDatabaseWhileItIsWritten(t *testing.T) {
	o, a := newOpenCode(t), newArchive(t)
	o.message("msg_1", "user")
	a.sync(o.path).wantTurns()
	o.text("msg_1", "one")
	o.message("msg_2", "assistant")
	o.text("msg_2", "Half a rep")
	equal(t, "events while streaming", 1, len(a.sync(o.path).events))
	o.text("msg_2", "Half a reply, and the rest.")
	o.exec(`UPDATE message SET data = json_set(data, '$.time.completed', 1) WHERE id = 'msg_2'`)
	equal(t, "reply", "Half a reply, and the rest.", a.sync(o.path).events[1].Text)

	// After a revert the next message takes the deleted one's row number.
	o.exec(`DELETE FROM message WHERE id = 'msg_2'`)
	o.message("msg_3", "user")
	o.text("msg_3", "two")
	a.sync(o.path).wantTurns("one", "two")

	frames := len(a.frames)
	o.exec(`UPDATE session SET directory = directory || ''; CREATE TABLE other (x)`)
	equal(t, "frames when no message changed", frames, len(a.sync(o.path).frames))
	equal(t, "repeated refs", 0, a.repeats)
	if file, ok := ingest.Stat(o.path + "-wal"); !ok || file.Path != o.path {
		t.Errorf("Stat of the log = %+v", file)
	}

	o.message("msg_4", "user")
	o.exec(`INSERT INTO part VALUES ('prt_bad', 'msg_4', '{"type":')`)
	o.text("msg_4", "three")
	a.sync(o.path).wantTurns("one", "two", "three")
	a.wantDamage(3, "part prt_bad")
}

func TestOpenCodeMigrationDoublesNothing(t *testing.T) {
	o, a := newOpenCode(t), newArchive(t)
	o.message("msg_1", "user")
	o.text("msg_1", "one")
	a.sync(o.path)
	o.exec(`
		CREATE TABLE session_v2 (id TEXT PRIMARY KEY, parent_id TEXT, fork_session_id TEXT, directory TEXT, time_created INTEGER);
		CREATE TABLE session_message (id TEXT PRIMARY KEY, session_id TEXT, type TEXT, seq INTEGER, time_created INTEGER, data TEXT);
		INSERT INTO session_v2 VALUES ('ses_1', NULL, NULL, '/home/dev/shop', 1772618401000), ('ses_2', 'ses_1', NULL, '/home/dev/shop', 1772618401000);
		INSERT INTO session_message VALUES
			('msg_1', 'ses_1', 'user', 1, 1, '{"text":"one"}'),
			('msg_2', 'ses_1', 'synthetic', 2, 2, '{"text":"Go on."}'),
			('msg_3', 'ses_2', 'user', 1, 3, '{"text":"a task"}'),
			('msg_4', 'ses_1', 'user', 3, 4, '{"text":"two"}'),
			('msg_5', 'ses_1', 'assistant', 4, 5, '{"time":{"completed":1},"content":[{"type":"tool","id":"t","name":"shell",
				"state":{"status":"completed","input":{"command":"make"},"content":[{"type":"text","text":"No rule"}],"structured":{"exit":2}}}]}')`)
	for _, read := range []*archive{a.sync(o.path), newArchive(t).sync(o.path)} {
		read.wantTurns("one", "two")
		last := read.events[len(read.events)-1]
		equal(t, "result", []any{"No rule", 2}, []any{last.Text, last.Result.ExitCode})
	}
}

func TestOtherDatabaseIsReported(t *testing.T) {
	o := newOpenCode(t)
	o.exec(`DROP TABLE message`)
	newArchive(t).sync(o.path).wantDamage(0, "without the session tables")
}
