// How the rows of each bucket are stored. A part is the lists of a range of buckets. Each list has its bucket's distance
// from the one before, then twice its size (plus one for a bitmap), and then its rows: a bitmap, or each row's distance
// from the one before. A number takes seven bits to a byte.
import type { Postings } from './postings.ts';

export interface Part {
  firstBucket: number;
  lastBucket: number;
  lists: Uint8Array;
}

/** Three fill a page of the database. A longer list is a part by itself. */
const PART_BYTES = 1340;
const NUMBER_BYTES = 5;

/** Parts that cover these buckets with no gap. */
export function* partsOf(postings: Postings, firstBucket: number, lastBucket: number): Generator<Part, undefined> {
  postings.sort();
  const { buckets, rows, count } = postings;
  const out = new Writer(count * 3 * NUMBER_BYTES);
  let [partAt, partBucket, previous] = [0, firstBucket, firstBucket];
  for (let start = 0, end = 0; start < count; start = end) {
    const bucket = buckets[start] ?? 0;
    while (end < count && buckets[end] === bucket) end += 1;
    const header = headerOf(rows, start, end);
    if (out.at > partAt && out.at - partAt + (header >>> 1) > PART_BYTES) {
      yield { firstBucket: partBucket, lastBucket: bucket - 1, lists: out.bytes.subarray(partAt, out.at) };
      [partAt, partBucket, previous] = [out.at, bucket, bucket];
    }
    out.number(bucket - previous);
    out.list(header, rows, start, end);
    previous = bucket;
  }
  yield { firstBucket: partBucket, lastBucket, lists: out.bytes.subarray(partAt, out.at) };
}

/** Whichever form is smaller. */
function headerOf(rows: Int32Array, start: number, end: number): number {
  let bytes = 0;
  for (let index = start, previous = 0; index < end; index += 1) {
    const row = rows[index] ?? 0;
    for (let rest = (row - previous) >>> 7; rest > 0; rest >>>= 7) bytes += 1;
    bytes += 1;
    previous = row;
  }
  const bitmapBytes = ((rows[end - 1] ?? 0) >>> 3) + 1;
  return bitmapBytes < bytes ? 2 * bitmapBytes + 1 : 2 * bytes;
}

function setBit(bitmap: Uint8Array, bit: number): void {
  bitmap[bit >>> 3] = (bitmap[bit >>> 3] ?? 0) | (1 << (bit & 7));
}

export function eachBit(bitmap: Uint8Array, visit: (bit: number) => void): void {
  for (let at = 0; at < bitmap.length; at += 1) {
    for (let bits = bitmap[at] ?? 0; bits !== 0; bits &= bits - 1) visit(8 * at + 31 - Math.clz32(bits & -bits));
  }
}

class Writer {
  readonly bytes: Uint8Array;
  at = 0;

  constructor(room: number) {
    this.bytes = new Uint8Array(room);
  }

  number(value: number): void {
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.bytes[this.at++] = rest | 128;
    this.bytes[this.at++] = rest;
  }

  list(header: number, rows: Int32Array, start: number, end: number): void {
    this.number(header);
    if (header % 2 === 1) {
      for (let index = start; index < end; index += 1) setBit(this.bytes, 8 * this.at + (rows[index] ?? 0));
      this.at += header >>> 1;
      return;
    }
    this.number(rows[start] ?? 0);
    for (let index = start + 1; index < end; index += 1) this.number((rows[index] ?? 0) - (rows[index - 1] ?? 0));
  }
}

/** Steps through a part's lists. */
export class ListReader {
  bucket: number;
  readonly #bytes: Uint8Array;
  #at = 0;
  #end = 0;
  #isBitmap = false;

  constructor({ firstBucket, lists }: Part) {
    this.bucket = firstBucket;
    this.#bytes = lists;
  }

  /** Moves on to the next list whose bucket is in this range. False when there is none. */
  next(firstBucket: number, lastBucket: number): boolean {
    while (this.#end < this.#bytes.length) {
      this.#at = this.#end;
      this.bucket += this.#number();
      const header = this.#number();
      this.#isBitmap = header % 2 === 1;
      this.#end = this.#at + (header >>> 1);
      if (this.bucket >= firstBucket) return this.bucket <= lastBucket;
    }
    return false;
  }

  eachRow(visit: (row: number) => void): void {
    if (this.#isBitmap) eachBit(this.#bytes.subarray(this.#at, this.#end), visit);
    else for (let row = 0; this.#at < this.#end;) visit((row += this.#number()));
  }

  /** Makes `bitmap` hold this list's rows. */
  copyTo(bitmap: Uint8Array): void {
    bitmap.fill(0);
    if (this.#isBitmap) bitmap.set(this.#bytes.subarray(this.#at, this.#end));
    else for (let row = 0; this.#at < this.#end;) setBit(bitmap, (row += this.#number()));
  }

  #number(): number {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = this.#bytes[this.#at++] ?? 0;
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }
}
