export const ENTRY_TOOLS = `
CREATE INDEX entries_in_order_by_outcome ON entries (agent_id, outcome) WHERE quiet = 0;

-- The tools that each turn called. The outcome is repeated here, so that a filter by both reads only what passes.
CREATE TABLE entry_tools (
  entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  tool TEXT NOT NULL,
  agent_id INTEGER NOT NULL,
  outcome TEXT,
  PRIMARY KEY (entry_id, tool)
) STRICT, WITHOUT ROWID;
CREATE INDEX entry_tools_by_tool ON entry_tools (agent_id, tool, entry_id);
CREATE INDEX entry_tools_by_outcome ON entry_tools (agent_id, tool, outcome, entry_id);

CREATE TRIGGER entry_tools_outcome AFTER UPDATE OF outcome ON entries WHEN new.outcome IS NOT old.outcome BEGIN
  UPDATE entry_tools SET outcome = new.outcome WHERE entry_id = new.id;
END;

INSERT OR IGNORE INTO entry_tools
SELECT entry_id, body ->> 'tool', agent_id, outcome FROM events JOIN entries ON id = entry_id
WHERE body ->> 'type' = 'tool-call';
`;
