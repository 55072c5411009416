/** Nothing is indexed here: that happens in the background, and a search reads for itself what the index lacks. */
export const SEARCH_BLOCKS = `
DROP TRIGGER events_leave_search;
DROP TRIGGER entries_leave_search;
DROP TABLE events_search;
DROP TABLE entries_search;
UPDATE search_progress SET indexed_to = 0;

-- A run of a source's rows. It is stale while it holds the words of a deleted one.
CREATE TABLE search_blocks (
  id INTEGER PRIMARY KEY,
  source TEXT NOT NULL,
  first_key INTEGER NOT NULL,
  last_key INTEGER NOT NULL,
  first_at INTEGER NOT NULL,
  characters INTEGER NOT NULL,
  parts INTEGER NOT NULL,
  is_stale INTEGER NOT NULL DEFAULT 0,
  UNIQUE (source, last_key)
) STRICT;
CREATE INDEX search_blocks_stale ON search_blocks (id) WHERE is_stale;

CREATE TABLE search_texts (
  block_id INTEGER PRIMARY KEY REFERENCES search_blocks ON DELETE CASCADE,
  deflated BLOB NOT NULL
) STRICT;

-- A block's filter is cut into parts, so that ruling the block out reads a page or two of it.
CREATE TABLE search_filters (
  block_id INTEGER NOT NULL REFERENCES search_blocks ON DELETE CASCADE,
  part INTEGER NOT NULL,
  bits BLOB NOT NULL,
  PRIMARY KEY (block_id, part)
) STRICT;

CREATE TRIGGER events_leave_search AFTER DELETE ON events BEGIN
  UPDATE search_blocks SET is_stale = 1 WHERE NOT is_stale AND first_key <= old.seq AND id = (
    SELECT id FROM search_blocks WHERE source = 'events' AND last_key >= old.seq ORDER BY last_key LIMIT 1
  );
END;
CREATE TRIGGER entries_leave_search AFTER DELETE ON entries WHEN old.quiet = 0 BEGIN
  UPDATE search_blocks SET is_stale = 1 WHERE NOT is_stale AND first_key <= old.id AND id = (
    SELECT id FROM search_blocks WHERE source = 'entries' AND last_key >= old.id ORDER BY last_key LIMIT 1
  );
END;
`;
