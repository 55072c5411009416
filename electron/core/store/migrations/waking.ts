export const WAKING = `
-- What a trigger brought, until a tick has dealt with it. The payload is last, so that a scan need not read it.
CREATE TABLE queued_events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  kind TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'waiting',
  failures INTEGER NOT NULL DEFAULT 0,
  last_reason TEXT,
  received_at INTEGER NOT NULL,
  label TEXT NOT NULL,
  payload TEXT NOT NULL
) STRICT;
CREATE INDEX queued_events_by_agent ON queued_events (agent_id, state);

-- Small JSON values of one agent: its notes, webhook token, gate baseline and worktree.
CREATE TABLE waking_values (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (agent_id, key)
) STRICT, WITHOUT ROWID;
`;
