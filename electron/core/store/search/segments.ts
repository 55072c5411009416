import { crc32 } from 'node:zlib';
import type { Database } from '../database.ts';
import { BUCKETS } from './grams.ts';
import type { Postings } from './postings.ts';
import { ListReader, type Part, partsOf } from './row-lists.ts';
import type { Source } from './sources.ts';

/** A run of a source's rows. For each bucket, it lists the rows that have a gram in it. */
export interface Segment {
  id: number;
  source: Source['name'];
  /** Its lists count from this key. `firstKey` is a later one while the segment is being replaced. */
  baseKey: number;
  firstKey: number;
  lastKey: number;
  firstAt: number;
  characters: number;
  rows: number;
  /** Of the rows in its range, since it was made. */
  deleted: number;
  isMerged: 0 | 1;
}

/** What a new segment holds: as much as can be indexed without holding up the agents. */
export const SEGMENT_CHARACTERS = 128 * 1024;

export type BucketRange = readonly [first: number, last: number];
export const ALL_BUCKETS: BucketRange = [0, BUCKETS - 1];

/** SQLite does not notice damage inside a blob. Its checksum does. */
export class DamagedSegment extends Error {
  readonly segment: Segment;

  constructor(segment: Segment) {
    super('A segment of the search index is damaged.');
    this.segment = segment;
  }
}

export const SELECT_SEGMENTS = `SELECT id, source, base_key AS baseKey, first_key AS firstKey, last_key AS lastKey, first_at AS firstAt,
  characters, rows, deleted, is_merged AS isMerged FROM search_segments`;
/** Any other is still being merged from those that it will replace. */
export const IS_WHOLE = 'merged_to IS NULL';

export function insertSegment(database: Database, segment: Omit<Segment, 'id' | 'baseKey' | 'deleted'>): number {
  const { source, firstKey, lastKey, firstAt, characters, rows, isMerged } = segment;
  const sql = `INSERT INTO search_segments (source, base_key, first_key, last_key, first_at, characters, rows, is_merged)
    VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6, ?7)`;
  return database.run(sql, source, firstKey, lastKey, firstAt, characters, rows, isMerged).rowId;
}

export function deleteSegment(database: Database, { id }: Segment): void {
  database.run('DELETE FROM search_segments WHERE id = ?', id);
}

export function writePostings(database: Database, segmentId: number, range: BucketRange, postings: Postings): void {
  for (const { firstBucket, lastBucket, lists } of partsOf(postings, ...range)) {
    const sql = 'INSERT INTO search_parts VALUES (?, ?, ?, ?)';
    database.run(sql, segmentId * BUCKETS + lastBucket, firstBucket, crc32(lists, firstBucket), lists);
  }
}

export function eachPosting(
  database: Database,
  segment: Segment,
  [first, last]: BucketRange,
  visit: (bucket: number, row: number) => void,
): void {
  for (let bucket = first; bucket <= last;) {
    const part = readPart(database, segment, bucket);
    const list = new ListReader(part);
    const visitRow = (row: number): void => visit(list.bucket, row);
    while (list.next(first, last)) list.eachRow(visitRow);
    bucket = part.lastBucket + 1;
  }
}

/** Null where no row is in the bucket. */
export function readList(database: Database, segment: Segment, bucket: number): ListReader | null {
  const list = new ListReader(readPart(database, segment, bucket));
  return list.next(bucket, bucket) ? list : null;
}

function readPart(database: Database, segment: Segment, bucket: number): Part {
  const part = database.get<Part & { checksum: number }>(
    `SELECT first_bucket AS firstBucket, id - ?1 AS lastBucket, checksum, lists FROM search_parts
     WHERE id >= ?1 + ?2 ORDER BY id LIMIT 1`,
    BigInt(segment.id * BUCKETS),
    BigInt(bucket),
  );
  const isThere = part !== undefined && part.firstBucket <= bucket && part.lastBucket < BUCKETS;
  if (!isThere || part.checksum !== crc32(part.lists, part.firstBucket >>> 0)) throw new DamagedSegment(segment);
  return part;
}
