-- What format 2 adds. The records themselves are unchanged.

-- The tickets that count only for a project's hook line.
CREATE TABLE IF NOT EXISTS project_tickets (ticket_id TEXT PRIMARY KEY) WITHOUT ROWID;

-- What the user had said by the time of a ticket. `turn` is a digest of kind, owner and evidence id, with no tree, since
-- a fork copies what was said. `ended` keeps the time of the use or revocation once the ticket is pruned.
CREATE TABLE IF NOT EXISTS heard (
    turn TEXT NOT NULL, ticket_id TEXT NOT NULL, place TEXT NOT NULL, ended INTEGER, PRIMARY KEY (turn, ticket_id)
) WITHOUT ROWID;
