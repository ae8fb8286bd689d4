-- Format 1. The first four statements are the Python capt-hook's format, which has no version.

CREATE TABLE IF NOT EXISTS tickets (id TEXT PRIMARY KEY, kind TEXT NOT NULL, tree TEXT NOT NULL, body TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS tickets_by_kind ON tickets (kind, tree);
CREATE TABLE IF NOT EXISTS uses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ticket_id TEXT NOT NULL REFERENCES tickets(id),
    at TEXT NOT NULL,
    state TEXT NOT NULL,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    call TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    summary TEXT NOT NULL,
    UNIQUE (ticket_id, call)
);
CREATE TABLE IF NOT EXISTS orca_terminals (
    handle TEXT NOT NULL, tree TEXT NOT NULL, at TEXT NOT NULL, PRIMARY KEY (handle, tree)
);

-- Below, a time is microseconds since 1970 and `slot` is a digest of kind, tree and place.

-- One row for each unrevoked ticket. `action` is the fingerprint after `=`, or `*` for a place ticket.
CREATE TABLE IF NOT EXISTS coverage (
    ticket_id TEXT PRIMARY KEY, slot TEXT NOT NULL, action TEXT NOT NULL,
    reserved INTEGER NOT NULL, created INTEGER NOT NULL, expires INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS coverage_by_expiry ON coverage (slot, action, reserved, expires, created);
CREATE INDEX IF NOT EXISTS coverage_by_age ON coverage (slot, action, reserved, created, ticket_id, expires);

CREATE TABLE IF NOT EXISTS reservations (
    ticket_id TEXT PRIMARY KEY, slot TEXT NOT NULL, call TEXT NOT NULL, digest TEXT NOT NULL,
    frees_on_failure INTEGER NOT NULL, at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS reservations_by_slot ON reservations (slot, at);
CREATE INDEX IF NOT EXISTS reservations_by_call ON reservations (call);

-- The newest revocation, or pruned reservation, of each slot. Never deleted.
CREATE TABLE IF NOT EXISTS cutoffs (slot TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;

-- Tickets that were written after they were last indexed. The triggers run inside every program that writes the file,
-- so they use no extension and cannot break a constraint, whatever conflict rule the outer statement imposes.
CREATE TABLE IF NOT EXISTS unindexed (kind TEXT, tree TEXT, ticket_id TEXT);
CREATE INDEX IF NOT EXISTS unindexed_by_kind ON unindexed (kind, tree);
CREATE TRIGGER IF NOT EXISTS ticket_added AFTER INSERT ON tickets BEGIN
    INSERT INTO unindexed VALUES (new.kind, new.tree, new.id);
END;
CREATE TRIGGER IF NOT EXISTS ticket_changed AFTER UPDATE ON tickets BEGIN
    INSERT INTO unindexed VALUES (new.kind, new.tree, new.id);
END;
CREATE TRIGGER IF NOT EXISTS ticket_removed AFTER DELETE ON tickets BEGIN
    DELETE FROM coverage WHERE ticket_id = old.id;
END;

INSERT INTO unindexed SELECT kind, tree, id FROM tickets;
