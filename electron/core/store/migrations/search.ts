/**
 * The indexes hold neither the text nor positions in it: they name the rows that have all of a query's trigrams, and
 * the search reads those rows. Case is folded before the text gets here, so that both agree on what matches.
 */
const INDEX = "fts5(text, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1')";

export const SEARCH = `
CREATE VIRTUAL TABLE events_search USING ${INDEX};
CREATE VIRTUAL TABLE entries_search USING ${INDEX};

CREATE TABLE search_progress (
  source TEXT PRIMARY KEY,
  indexed_to INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO search_progress VALUES ('events', 0), ('entries', 0);

CREATE TRIGGER events_leave_search AFTER DELETE ON events BEGIN
  DELETE FROM events_search WHERE rowid = old.seq;
END;
CREATE TRIGGER entries_leave_search AFTER DELETE ON entries WHEN old.quiet = 0 BEGIN
  DELETE FROM entries_search WHERE rowid = old.id;
END;
`;
