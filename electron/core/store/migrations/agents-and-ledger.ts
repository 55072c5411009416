export const AGENTS_AND_LEDGER = `
CREATE TABLE agents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  definition TEXT NOT NULL,
  prompt_version INTEGER NOT NULL
) STRICT;

-- Apart from agents, since it is rewritten at every tick and a definition may be large.
CREATE TABLE agent_memory (
  agent_id INTEGER PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  memory TEXT NOT NULL
) STRICT;

CREATE TABLE prompt_versions (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  version INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  ticks INTEGER NOT NULL DEFAULT 0,
  failed INTEGER NOT NULL DEFAULT 0,
  cost_usd REAL NOT NULL DEFAULT 0,
  text TEXT NOT NULL,
  PRIMARY KEY (agent_id, version)
) STRICT;

CREATE TABLE conversations (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  session_id TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  end_reason TEXT,
  ticks INTEGER NOT NULL DEFAULT 0,
  cost_usd REAL NOT NULL DEFAULT 0,
  input_tokens INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  cache_read_tokens INTEGER NOT NULL DEFAULT 0,
  cache_write_tokens INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (agent_id, session_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX conversations_by_start ON conversations (agent_id, started_at);

CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  kind TEXT NOT NULL,
  quiet INTEGER NOT NULL,
  number INTEGER,
  trigger TEXT,
  outcome TEXT,
  reason_code TEXT,
  reason TEXT,
  summary TEXT,
  count INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  session_id TEXT,
  prompt_version INTEGER,
  cost_usd REAL NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cache_read_tokens INTEGER NOT NULL,
  cache_write_tokens INTEGER NOT NULL
) STRICT;
CREATE INDEX entries_by_agent ON entries (agent_id, quiet);
CREATE INDEX entries_ticks ON entries (agent_id) WHERE kind = 'tick';
CREATE INDEX entries_running ON entries (agent_id) WHERE ended_at IS NULL;

CREATE TABLE events (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  at INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_entry ON events (entry_id);

-- By quarter of an hour, of which every time zone's days are made. They outlast the history and the agent.
CREATE TABLE totals (
  period_start INTEGER NOT NULL,
  agent_id INTEGER NOT NULL,
  cost_usd REAL NOT NULL DEFAULT 0,
  input_tokens INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  cache_read_tokens INTEGER NOT NULL DEFAULT 0,
  cache_write_tokens INTEGER NOT NULL DEFAULT 0,
  missed INTEGER NOT NULL DEFAULT 0,
  skipped INTEGER NOT NULL DEFAULT 0,
  interrupted INTEGER NOT NULL DEFAULT 0,
  failed INTEGER NOT NULL DEFAULT 0,
  blocked INTEGER NOT NULL DEFAULT 0,
  worked INTEGER NOT NULL DEFAULT 0,
  idle INTEGER NOT NULL DEFAULT 0,
  -- Of the skipped ticks, those for which a gate found nothing.
  gated INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (period_start, agent_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE documents (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;
`;
