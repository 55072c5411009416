import { bucketOfAgent, BUCKETS, eachGram, EVERY_ROW, FIRST_GROUP_BUCKET, groupOf } from './grams.ts';
import type { Line } from './sources.ts';

const DIGIT_BITS = 10;
const DIGITS = 2 ** DIGIT_BITS;
const FIRST_ROOM = 2 ** 18;

/** Pairs of a bucket and a row or group that is in it, which is known by its distance from the first of its segment. */
export class Postings {
  count = 0;
  buckets: Int32Array = new Int32Array(FIRST_ROOM);
  rows: Int32Array = new Int32Array(FIRST_ROOM);
  /** A bit for each bucket that the row being added, or its group, is in already. */
  readonly #seen = new Int32Array(BUCKETS / 32);
  #group = 0;

  /** Each bucket's rows must come in rising order. */
  add(bucket: number, row: number): void {
    if (this.count === this.rows.length) [this.buckets, this.rows] = [doubled(this.buckets), doubled(this.rows)];
    this.buckets[this.count] = bucket;
    this.rows[this.count] = row;
    this.count += 1;
  }

  addLine({ key, agentId, text }: Line, firstKey: number): void {
    const [seen, first] = [this.#seen, this.count];
    const [row, group] = [key - firstKey, groupOf(key) - groupOf(firstKey)];
    if (group !== this.#group) seen.fill(0);
    this.#group = group;
    const addOnce = (bucket: number): void => {
      const word = seen[bucket >>> 5] ?? 0;
      if ((word & (1 << bucket)) !== 0) return;
      seen[bucket >>> 5] = word | (1 << bucket);
      this.add(bucket, bucket < FIRST_GROUP_BUCKET ? row : group);
    };
    addOnce(EVERY_ROW);
    addOnce(bucketOfAgent(agentId));
    eachGram(text, 1, addOnce);
    for (let index = first; index < this.count; index += 1) {
      const bucket = this.buckets[index] ?? 0;
      if (bucket < FIRST_GROUP_BUCKET) seen[bucket >>> 5] = 0;
    }
  }

  /** By bucket, and with each pair once. It is a radix sort, which keeps the rows in order and compares nothing. */
  sort(): void {
    let [buckets, rows]: [Int32Array, Int32Array] = [new Int32Array(this.count), new Int32Array(this.count)];
    for (let shift = 0; 2 ** shift < BUCKETS; shift += DIGIT_BITS) {
      this.#sortInto(buckets, rows, shift);
      [this.buckets, this.rows, buckets, rows] = [buckets, rows, this.buckets, this.rows];
    }
    this.#dropRepeats();
  }

  /** A group may have been begun in one step and ended in another. */
  #dropRepeats(): void {
    const { buckets, rows, count } = this;
    let kept = Math.min(1, count);
    for (let index = 1; index < count; index += 1) {
      if (rows[index] === rows[kept - 1] && buckets[index] === buckets[kept - 1]) continue;
      buckets[kept] = buckets[index] ?? 0;
      rows[kept] = rows[index] ?? 0;
      kept += 1;
    }
    this.count = kept;
  }

  #sortInto(sortedBuckets: Int32Array, sortedRows: Int32Array, shift: number): void {
    const { buckets, rows, count } = this;
    const places = new Int32Array(DIGITS + 1);
    for (let index = 0; index < count; index += 1) {
      const next = (((buckets[index] ?? 0) >>> shift) & (DIGITS - 1)) + 1;
      places[next] = (places[next] ?? 0) + 1;
    }
    for (let digit = 1; digit < DIGITS; digit += 1) places[digit] = (places[digit] ?? 0) + (places[digit - 1] ?? 0);
    for (let index = 0; index < count; index += 1) {
      const bucket = buckets[index] ?? 0;
      const digit = (bucket >>> shift) & (DIGITS - 1);
      const place = places[digit] ?? 0;
      places[digit] = place + 1;
      sortedBuckets[place] = bucket;
      sortedRows[place] = rows[index] ?? 0;
    }
  }
}

function doubled(values: Int32Array): Int32Array {
  const more = new Int32Array(2 * values.length);
  more.set(values);
  return more;
}
