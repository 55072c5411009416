import type { Database } from '../../../electron/core/store/database.ts';
import { writeDocument } from '../../../electron/core/store/documents.ts';
import { BUCKETS, bucketsSought, KEYS_PER_GROUP } from '../../../electron/core/store/search/grams.ts';
import { beginMerge, mergeStep } from '../../../electron/core/store/search/merge-step.ts';
import { Postings } from '../../../electron/core/store/search/postings.ts';
import { eachPosting, SELECT_SEGMENTS, writePostings } from '../../../electron/core/store/search/segments.ts';
import { PERIOD_MS } from '../../../electron/core/store/totals.ts';
import { RARE, withoutJournal } from './invent-history.ts';

/**
 * Fills an empty database with an invented history, told several times over and ending when it did. Copying rows and
 * index takes a fraction of the time of making them. Each rare reply keeps its phrase in one telling only.
 */
export function repeatHistory(database: Database, file: string, times: number) {
  database.run('ATTACH ? AS once', file);
  const most = (value: string, table: string) => database.number(`SELECT max(${value}) FROM once.${table}`);
  const spanMs = most('period_start', 'totals') + most('-period_start', 'totals') + PERIOD_MS;
  // So that each row stays in the same group of the index.
  const seqs = Math.ceil(most('seq', 'events') / KEYS_PER_GROUP) * KEYS_PER_GROUP;
  const [ids, numbers] = [most('id', 'entries'), most('number', 'entries')];
  const rare = database.all(`SELECT seq FROM once.events WHERE body LIKE '%${RARE.text}%'`);

  /** With these amounts added to those columns. */
  function copy(table: string, shifts: Record<string, number> = {}) {
    const columns = database.all(`PRAGMA table_info(${table})`).map(({ name }) => name);
    const values = columns.map((name) => `"${name}"${name in shifts ? ` + ${shifts[name]}` : ''}`);
    database.exec(`INSERT INTO main.${table} SELECT ${values.join()} FROM once.${table}`);
  }

  function tell(time: number) {
    const [seq, id, at] = [time * seqs, time * ids, (time + 1 - times) * spanMs];
    copy('entries', { id, number: time * numbers, due_at: at, started_at: at, ended_at: at });
    copy('events', { seq, entry_id: id, at });
    copy('entry_tools', { entry_id: id });
    copy('totals', { period_start: at });
    const segment = database.number('SELECT max(id) FROM main.search_segments');
    copy('search_segments', { id: segment, base_key: seq, first_key: seq, last_key: seq, first_at: at });
    copy('search_parts', { id: segment * BUCKETS });
    for (const row of rare.filter((_, index) => index % times !== time)) dropPhrase(database, row.seq + seq);
    // Only the newest segments of a history are small.
    if (time === times - 1) return;
    beginMerge(database, database.all(`${SELECT_SEGMENTS} WHERE NOT is_merged ORDER BY last_key`));
    while (mergeStep(database));
  }

  withoutJournal(database, () => {
    database.transaction(() => {
      for (const table of ['agents', 'prompt_versions']) copy(table);
      for (let time = 0; time < times; time++) tell(time);
      database.exec(`UPDATE main.search_progress SET indexed_to =
        iif(source = 'events', (SELECT max(seq) FROM main.events), (SELECT max(id) FROM main.entries))`);
    });
    database.exec('DETACH once');
    // It is longer and larger than the app keeps by default.
    writeDocument(database, 'settings', { keepDays: null, keepMb: null });
  });
}

/** From the row, and from the list of the phrase's first letters, so that a search for it does not stop there. */
function dropPhrase(database: Database, seq: number) {
  database.run("UPDATE main.events SET body = replace(body, ?, 'gap') WHERE seq = ?", RARE.text, seq);
  const [dropped] = bucketsSought([RARE.text], undefined);
  const segment = database.get(`${SELECT_SEGMENTS} WHERE ? BETWEEN first_key AND last_key`, seq);
  const part = database.get(
    'SELECT id, first_bucket AS first FROM main.search_parts WHERE id >= ? ORDER BY id LIMIT 1',
    segment.id * BUCKETS + dropped,
  );
  const range = [part.first, part.id % BUCKETS] as const;
  const postings = new Postings();
  eachPosting(database, segment, range, (bucket, row) => {
    if (bucket !== dropped || segment.baseKey + row !== seq) postings.add(bucket, row);
  });
  database.run('DELETE FROM main.search_parts WHERE id = ?', part.id);
  writePostings(database, segment.id, range, postings);
}
