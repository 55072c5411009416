export const SCOPE = `
CREATE TABLE trust (
  agent_id INTEGER PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
  folder TEXT NOT NULL,
  record TEXT NOT NULL
) STRICT;

-- Apart from the events, so that the counts outlast the pruning of timelines.
CREATE TABLE tool_calls (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  tool TEXT NOT NULL,
  calls INTEGER NOT NULL,
  last_called_at INTEGER NOT NULL,
  PRIMARY KEY (agent_id, tool)
) STRICT, WITHOUT ROWID;

CREATE TABLE server_tools (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  server TEXT NOT NULL,
  tools TEXT NOT NULL,
  PRIMARY KEY (agent_id, server)
) STRICT;

CREATE TABLE unanswered_requests (
  id TEXT PRIMARY KEY,
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  digest TEXT NOT NULL,
  request TEXT NOT NULL
) STRICT;
CREATE INDEX unanswered_requests_by_agent ON unanswered_requests (agent_id);
`;
