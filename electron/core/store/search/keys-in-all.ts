import type { Database } from '../database.ts';
import { FIRST_GROUP_BUCKET, groupOf, KEYS_PER_GROUP } from './grams.ts';
import { eachBit, type ListReader } from './row-lists.ts';
import { readList, type Segment } from './segments.ts';

/** The rows that are in every bucket. One that left none moves to the front, as likely to do so in the next segment. */
export function keysInAll(database: Database, segment: Segment, buckets: number[]): { keys: number[]; reads: number } {
  const words = ((segment.lastKey - segment.baseKey) >>> 5) + 1;
  const [left, listed] = [new Int32Array(words).fill(-1), new Int32Array(words)];
  const bitmap = new Uint8Array(listed.buffer);
  for (const [index, bucket] of buckets.entries()) {
    const list = readList(database, segment, bucket);
    if (bucket < FIRST_GROUP_BUCKET) list?.copyTo(bitmap);
    else if (list !== null) copyGroups(list, segment, bitmap);
    if (list !== null && keepCommon(left, listed)) continue;
    buckets.unshift(...buckets.splice(index, 1));
    return { keys: [], reads: index + 1 };
  }
  const keys: number[] = [];
  eachBit(new Uint8Array(left.buffer), (row) => keys.push(segment.baseKey + row));
  return { keys: keys.filter((key) => key >= segment.firstKey), reads: buckets.length };
}

/** Sets the bits of the groups' rows, and a few beside them. */
function copyGroups(list: ListReader, { baseKey }: Segment, bitmap: Uint8Array): void {
  bitmap.fill(0);
  list.eachRow((group) => {
    const row = (groupOf(baseKey) + group) * KEYS_PER_GROUP - baseKey;
    bitmap.fill(0xff, Math.max(0, row) >>> 3, (row + KEYS_PER_GROUP + 7) >>> 3);
  });
}

/** False when no bit is left. */
function keepCommon(left: Int32Array, other: Int32Array): boolean {
  let any = 0;
  for (let at = 0; at < left.length; at += 1) any |= left[at] = (left[at] ?? 0) & (other[at] ?? 0);
  return any !== 0;
}
