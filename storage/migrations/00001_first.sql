-- +goose Up

-- Times are Unix milliseconds. A ref is stored as its 64-bit hash.

CREATE TABLE projects (
    id             INTEGER PRIMARY KEY,
    path           TEXT NOT NULL UNIQUE,
    revision       INTEGER NOT NULL DEFAULT 0,
    mined_revision INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE files (
    id       INTEGER PRIMARY KEY,
    path     TEXT NOT NULL UNIQUE,
    position TEXT -- JSON; NULL makes the next scan read the file again
);

CREATE TABLE sessions (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL, -- the agent's own id
    agent    TEXT NOT NULL,
    project  INTEGER NOT NULL REFERENCES projects,
    dir      TEXT NOT NULL,
    branch   TEXT NOT NULL,
    parent   TEXT NOT NULL,
    fork_of  TEXT NOT NULL,
    scripted INTEGER NOT NULL,
    started  INTEGER NOT NULL DEFAULT 0,
    ended    INTEGER NOT NULL DEFAULT 0,
    turns    INTEGER NOT NULL DEFAULT 0,
    events   INTEGER NOT NULL DEFAULT 0,
    UNIQUE (name, agent)
);
CREATE INDEX sessions_by_project ON sessions (project, started);

-- Ids are never reused, because the index remembers the last one it holds.
CREATE TABLE events (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    ref       INTEGER NOT NULL UNIQUE,
    session   INTEGER NOT NULL REFERENCES sessions,
    file      INTEGER NOT NULL REFERENCES files,
    line      INTEGER NOT NULL,
    time      INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    turn      INTEGER NOT NULL,
    recovered INTEGER NOT NULL, -- from a history file, until a transcript gives it
    text      TEXT NOT NULL,
    detail    TEXT -- the fields of the call or the result, with U+001F between them
);
CREATE INDEX events_by_session ON events (session);
CREATE INDEX turns_by_time ON events (time) WHERE turn;
CREATE INDEX recovered_events ON events (time) WHERE recovered;

CREATE TABLE corrections (
    ref     INTEGER PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES projects
);

-- The raw archive: zstd frames of the source bytes from start to stop.
CREATE TABLE frames (
    id      INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions,
    start   INTEGER NOT NULL,
    stop    INTEGER NOT NULL,
    data    BLOB NOT NULL
);
CREATE INDEX frames_by_session ON frames (session, start, stop);

-- A fork's frames repeat the original's words, so forgetting the original must reach them.
CREATE TABLE copies (
    original INTEGER NOT NULL REFERENCES sessions,
    copy     INTEGER NOT NULL REFERENCES sessions,
    PRIMARY KEY (original, copy)
) WITHOUT ROWID;

CREATE TABLE patterns (
    project TEXT NOT NULL,
    origin  TEXT NOT NULL,
    body    TEXT NOT NULL, -- JSON
    PRIMARY KEY (project, origin)
);

CREATE TABLE proposals (
    id      TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    status  TEXT NOT NULL,
    score   REAL NOT NULL,
    body    TEXT NOT NULL -- JSON
);
CREATE INDEX proposals_by_project ON proposals (project);

CREATE TABLE graduations (
    ref      INTEGER NOT NULL,
    proposal TEXT NOT NULL,
    PRIMARY KEY (ref, proposal)
) WITHOUT ROWID;

CREATE TABLE digests (
    id   INTEGER PRIMARY KEY,
    body TEXT NOT NULL -- JSON
);

CREATE TABLE vectors (
    ref    INTEGER PRIMARY KEY,
    model  TEXT NOT NULL,
    vector BLOB -- in the model's own encoding
);

CREATE TABLE state (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
);

-- Tombstones: hashes of what was forgotten, so that a rescan leaves it out.
CREATE TABLE forgotten_scopes (
    hash  BLOB PRIMARY KEY, -- of a session's or a project's name
    until INTEGER NOT NULL  -- later events are welcome
) WITHOUT ROWID;

CREATE TABLE forgotten_refs (ref INTEGER PRIMARY KEY);

CREATE TABLE forgotten_texts (
    hash    BLOB PRIMARY KEY,
    length  INTEGER NOT NULL,
    rolling INTEGER NOT NULL
) WITHOUT ROWID;

-- An index built for another epoch is thrown away.
INSERT INTO state VALUES ('index.epoch', json_quote(hex(randomblob(8))));
