export const CHANGES = `
ALTER TABLE entries ADD COLUMN changes TEXT;
ALTER TABLE entries ADD COLUMN check_result TEXT;
ALTER TABLE prompt_versions ADD COLUMN checked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE prompt_versions ADD COLUMN passed INTEGER NOT NULL DEFAULT 0;

-- What a turn did to the files. A background turn has a row for each stretch between other turns.
CREATE TABLE turn_changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  agent_id INTEGER NOT NULL,
  began_at INTEGER NOT NULL,
  files INTEGER NOT NULL,
  added INTEGER NOT NULL,
  removed INTEGER NOT NULL,
  commits INTEGER NOT NULL,
  undone_files INTEGER NOT NULL DEFAULT 0,
  is_reviewed INTEGER NOT NULL DEFAULT 0,
  old_tree TEXT NOT NULL,
  new_tree TEXT NOT NULL,
  undone_paths TEXT NOT NULL DEFAULT '[]',
  body TEXT NOT NULL,
  UNIQUE (entry_id, began_at)
) STRICT;
CREATE INDEX turn_changes_by_agent ON turn_changes (agent_id);
CREATE INDEX turn_changes_unreviewed ON turn_changes (agent_id, entry_id)
  WHERE is_reviewed = 0 AND (files > undone_files OR (files = 0 AND commits > 0));

-- Each goes with the latest of the changes that it took back.
CREATE TABLE undos (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  change_id INTEGER NOT NULL REFERENCES turn_changes ON DELETE CASCADE,
  agent_id INTEGER NOT NULL,
  state TEXT NOT NULL,
  told_state TEXT NOT NULL DEFAULT 'redone',
  old_tree TEXT NOT NULL,
  new_tree TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX undos_by_change ON undos (change_id);
CREATE INDEX undos_by_agent ON undos (agent_id, state);
CREATE INDEX undos_untold ON undos (agent_id) WHERE state != told_state;

-- What a tick was sent before its prompt.
CREATE TABLE briefings (
  entry_id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
  parts TEXT NOT NULL
) STRICT;

-- What a tick began with, so that a trial can run it again. Every idle tick has one, so it is kept small.
CREATE TABLE tick_inputs (
  entry_id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
  agent_id INTEGER NOT NULL,
  is_pinned INTEGER NOT NULL DEFAULT 0,
  start_id INTEGER,
  prompt_uuid BLOB,
  is_opening INTEGER NOT NULL DEFAULT 0,
  long_events TEXT
) STRICT;

-- The files that a run of ticks began with. id is the entry of the first. tree is null once its snapshot is let go.
CREATE TABLE tick_starts (
  id INTEGER PRIMARY KEY,
  last_entry_id INTEGER NOT NULL,
  agent_id INTEGER NOT NULL,
  tree TEXT,
  files TEXT NOT NULL
) STRICT;
CREATE INDEX tick_starts_by_agent ON tick_starts (agent_id);
CREATE TRIGGER tick_starts_unused AFTER DELETE ON tick_inputs BEGIN
  DELETE FROM tick_starts WHERE id = old.start_id AND NOT EXISTS (
    SELECT 1 FROM tick_inputs WHERE entry_id BETWEEN tick_starts.id AND last_entry_id AND start_id = tick_starts.id
  );
END;
CREATE INDEX tick_inputs_pinned ON tick_inputs (agent_id) WHERE is_pinned = 1;

ALTER TABLE totals ADD COLUMN trial_usd REAL NOT NULL DEFAULT 0;

CREATE TABLE trials (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  stop_reason TEXT,
  head TEXT NOT NULL
) STRICT;
CREATE INDEX trials_by_agent ON trials (agent_id);

-- One prompt on one tick, which it may outlast.
CREATE TABLE trial_cells (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  trial_id INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE,
  tick_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  row TEXT NOT NULL,
  cell TEXT NOT NULL,
  changes TEXT,
  UNIQUE (trial_id, tick_id, name)
) STRICT;

CREATE TABLE trial_events (
  seq INTEGER PRIMARY KEY,
  cell_id INTEGER NOT NULL REFERENCES trial_cells ON DELETE CASCADE,
  at INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX trial_events_by_cell ON trial_events (cell_id);

CREATE TABLE trial_files (
  cell_id INTEGER NOT NULL REFERENCES trial_cells ON DELETE CASCADE,
  path TEXT NOT NULL,
  versions TEXT NOT NULL,
  PRIMARY KEY (cell_id, path)
) STRICT;

-- When Tickwork itself wrote to a file, or anywhere in a folder. That wakes no file trigger.
CREATE TABLE own_writes (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  path TEXT NOT NULL,
  from_at INTEGER NOT NULL,
  to_at INTEGER NOT NULL
) STRICT;
CREATE INDEX own_writes_by_path ON own_writes (path, agent_id);
CREATE INDEX own_writes_by_agent ON own_writes (agent_id, to_at);

-- The start of a random id nearly tells it apart, in a quarter of the room.
CREATE INDEX entries_by_conversation ON entries (substr(session_id, 1, 4)) WHERE summary IS NOT NULL;

-- What an agent has left for the user to read.
CREATE TABLE news (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  agent_id INTEGER NOT NULL,
  kind TEXT NOT NULL,
  at INTEGER NOT NULL,
  text TEXT NOT NULL,
  is_read INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX news_by_entry ON news (entry_id);
CREATE INDEX news_by_agent ON news (agent_id, at);
CREATE INDEX news_unread ON news (agent_id, kind) WHERE is_read = 0;

-- The search index is built again in the background. A search reads for itself what the index lacks.
DROP TRIGGER events_leave_search;
DROP TRIGGER entries_leave_search;
DROP TABLE search_filters;
DROP TABLE search_texts;
DROP TABLE search_blocks;
UPDATE search_progress SET indexed_to = 0;

-- While a segment is being merged from others, it has the buckets below merged_to. While one is being replaced
-- row by row, its first_key moves on from its base_key, from which its lists count.
CREATE TABLE search_segments (
  id INTEGER PRIMARY KEY,
  source TEXT NOT NULL,
  base_key INTEGER NOT NULL,
  first_key INTEGER NOT NULL,
  last_key INTEGER NOT NULL,
  first_at INTEGER NOT NULL,
  characters INTEGER NOT NULL,
  rows INTEGER NOT NULL,
  deleted INTEGER NOT NULL DEFAULT 0,
  is_merged INTEGER NOT NULL,
  merged_to INTEGER
) STRICT;
CREATE INDEX search_segments_by_key ON search_segments (source, last_key);
CREATE INDEX search_segments_by_size ON search_segments (source, is_merged, last_key);
CREATE INDEX search_segments_stale ON search_segments (deleted) WHERE deleted > 0;
CREATE INDEX search_segments_begun ON search_segments (merged_to) WHERE merged_to IS NOT NULL;

-- A part's id is its segment's, followed by the twenty bits of its last bucket.
CREATE TABLE search_parts (
  id INTEGER PRIMARY KEY,
  first_bucket INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  lists BLOB NOT NULL
) STRICT;
CREATE TRIGGER parts_leave_search AFTER DELETE ON search_segments BEGIN
  DELETE FROM search_parts WHERE id >= old.id << 20 AND id < (old.id + 1) << 20;
END;
CREATE TRIGGER events_leave_search AFTER DELETE ON events BEGIN
  UPDATE search_segments SET deleted = deleted + 1 WHERE first_key <= old.seq AND id = (
    SELECT id FROM search_segments WHERE source = 'events' AND last_key >= old.seq AND merged_to IS NULL
    ORDER BY last_key LIMIT 1
  );
END;
CREATE TRIGGER entries_leave_search AFTER DELETE ON entries WHEN old.quiet = 0 BEGIN
  UPDATE search_segments SET deleted = deleted + 1 WHERE first_key <= old.id AND id = (
    SELECT id FROM search_segments WHERE source = 'entries' AND last_key >= old.id AND merged_to IS NULL
    ORDER BY last_key LIMIT 1
  );
END;
`;
