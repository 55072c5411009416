import { AFTER_ALL, type Database } from '../database.ts';
import { BUCKETS, FIRST_GROUP_BUCKET, groupOf } from './grams.ts';
import { Postings } from './postings.ts';
import {
  deleteSegment,
  eachPosting,
  insertSegment,
  IS_WHOLE,
  type Segment,
  SEGMENT_CHARACTERS,
  SELECT_SEGMENTS,
  writePostings,
} from './segments.ts';
import { type Source, SOURCES } from './sources.ts';

/** A search reads a few parts of every segment, however large it is. */
export const SEGMENTS_PER_MERGE = 64;

/** Begins to make one segment out of many small ones. False when there are too few. */
export function beginDueMerge(database: Database): boolean {
  const due = SOURCES.map((source) => dueSegments(database, source)).find((segments) => segments.length > 0);
  if (due) beginMerge(database, due);
  return due !== undefined;
}

function dueSegments(database: Database, { name }: Source): Segment[] {
  const select = `${SELECT_SEGMENTS} WHERE source = ? AND is_merged = ? AND last_key > ? ORDER BY last_key LIMIT ?`;
  const small = database.all<Segment>(select, name, 0, 0, SEGMENTS_PER_MERGE + 1);
  const next = database.get<Segment>(select, name, 1, small[0]?.lastKey ?? AFTER_ALL, 1);
  // Those before a merged one have replaced another, and no more will join them.
  if (next) return small.filter(({ lastKey }) => lastKey < next.firstKey);
  // The newest may still grow.
  return small.length > SEGMENTS_PER_MERGE ? small.slice(0, -1) : [];
}

/** Of segments that follow one another. */
export function beginMerge(database: Database, inputs: Segment[]): void {
  const [first, last] = [inputs[0], inputs.at(-1)];
  if (first === undefined || last === undefined) return;
  const [characters, rows] = [total(inputs, 'characters'), total(inputs, 'rows')];
  database.transaction(() => {
    const id = insertSegment(database, { ...first, lastKey: last.lastKey, characters, rows, isMerged: 1 });
    database.run('UPDATE search_segments SET merged_to = 0 WHERE id = ?', id);
  });
}

/** A little of the merge that has been begun. False when there is none. */
export function mergeStep(database: Database): boolean {
  const target = database.get<Segment>(`${SELECT_SEGMENTS} WHERE merged_to IS NOT NULL`);
  if (target) database.transaction(() => mergeSome(database, target));
  return target !== undefined;
}

function mergeSome(database: Database, { id, source, firstKey, lastKey, characters }: Segment): void {
  const sql = `${SELECT_SEGMENTS} WHERE source = ? AND last_key BETWEEN ? AND ? AND ${IS_WHOLE} ORDER BY last_key`;
  const inputs = database.all<Segment>(sql, source, firstKey, lastKey);
  const from = database.number('SELECT merged_to FROM search_segments WHERE id = ?', id);
  // About as much as one small segment holds.
  const to = Math.min(BUCKETS, from + Math.ceil((BUCKETS * SEGMENT_CHARACTERS) / characters));
  const postings = new Postings();
  for (const input of inputs) {
    const [rowShift, groupShift] = [input.baseKey - firstKey, groupOf(input.baseKey) - groupOf(firstKey)];
    eachPosting(database, input, [from, to - 1], (bucket, listed) => {
      postings.add(bucket, listed + (bucket < FIRST_GROUP_BUCKET ? rowShift : groupShift));
    });
  }
  writePostings(database, id, [from, to - 1], postings);

  if (to < BUCKETS) {
    database.run('UPDATE search_segments SET merged_to = ? WHERE id = ?', to, id);
    return;
  }
  for (const input of inputs) deleteSegment(database, input);
  database.run('UPDATE search_segments SET merged_to = NULL, deleted = ? WHERE id = ?', total(inputs, 'deleted'), id);
}

function total(segments: Segment[], field: 'characters' | 'rows' | 'deleted'): number {
  return segments.reduce((sum, segment) => sum + segment[field], 0);
}
