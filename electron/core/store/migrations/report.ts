export const REPORT = `
CREATE INDEX entries_by_outcome ON entries (agent_id, outcome, ended_at) WHERE quiet = 0;
CREATE INDEX entries_holds ON entries (agent_id, started_at) WHERE kind = 'note' AND reason_code = 'held';

-- The few events that a report lists, so that it reads none of the others.
CREATE TABLE deeds (
  seq INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
  agent_id INTEGER NOT NULL,
  entry_id INTEGER NOT NULL,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX deeds_by_agent ON deeds (agent_id, kind, at);
`;
