// A gram is a run of characters, known by its hash: its bucket. Buckets are stored, so a change to the grams or the
// hash needs a migration that empties the index.

export const BUCKETS = 2 ** 20;
/** The buckets below this list rows. The others list only groups of rows, which takes far less room. */
export const FIRST_GROUP_BUCKET = BUCKETS / 2;
export const KEYS_PER_GROUP = 1024;

const SPACE = 32;
const LONGEST_FOR_ROWS = 3;
/** Many rows have all the short runs of a word that none has, as `content interface` has those of `onter`. */
const LONGEST_FOR_GROUPS = 6;
/** Of the words on either side of a space. No more can be counted on: a search may begin and end inside a word. */
const EDGE = 2;
/** Such words are in most rows, and so are their pairs. Only the words on both sides tell one place from another. */
const SHORT_WORD = 4;
const FNV_OFFSET = 0x81_1c_9d_c5 | 0;
const FNV_PRIME = 0x01_00_01_93;

/**
 * The runs within each word that have at least `shortest` characters, and those around each space and each short word.
 * A part of a text has no gram that the whole lacks.
 */
export function eachGram(text: string, shortest: number, visit: (bucket: number) => void): void {
  let lastSpace = -1;
  for (let at = 0; at < text.length; at += 1) {
    let hash = FNV_OFFSET;
    for (let length = 1; length <= LONGEST_FOR_GROUPS && at + length <= text.length; length += 1) {
      const code = text.charCodeAt(at + length - 1);
      if (code === SPACE) break;
      hash = Math.imul(hash ^ code, FNV_PRIME);
      if (length >= shortest) visit(bucketOf(hash) + (length > LONGEST_FOR_ROWS ? FIRST_GROUP_BUCKET : 0));
    }
    if (text.charCodeAt(at) !== SPACE) continue;

    if (at >= 1 && at + 2 <= text.length) visit(bucketOfRun(text, at - 1, at + 2));
    const end = at + 1 + EDGE;
    if (at >= EDGE && end <= text.length) {
      visit(bucketOfRun(text, at - EDGE, end));
      if (lastSpace >= EDGE && at - lastSpace - 1 <= SHORT_WORD) visit(bucketOfRun(text, lastSpace - EDGE, end));
    }
    // One letter, as in `is a`, gives too little to go by on its side.
    if (lastSpace >= 1 && at - lastSpace - 1 <= EDGE && at + 2 <= text.length)
      visit(bucketOfRun(text, lastSpace - 1, at + 2));
    lastSpace = at;
  }
}

/** Each of an agent's rows is in this bucket too. No text has a line break. */
export function bucketOfAgent(agentId: number): number {
  const name = `\n${String(agentId)}`;
  return bucketOfRun(name, 0, name.length);
}

/** Every row that has words is in it. */
export const EVERY_ROW = bucketOfAgent(0);

/** The buckets that a row is in if it has all of these terms, and is that agent's where one is given. */
export function bucketsSought(terms: string[], agentId: number | undefined): number[] {
  const buckets = new Set(agentId === undefined ? [] : [bucketOfAgent(agentId)]);
  const add = (bucket: number): void => void buckets.add(bucket);
  for (const term of terms) {
    // A shorter run says nothing new, unless it is a whole word.
    for (const word of term.split(' ')) if (word.length < LONGEST_FOR_ROWS) eachGram(word, word.length, add);
    eachGram(term, LONGEST_FOR_ROWS, add);
  }
  return [...buckets];
}

export function groupOf(key: number): number {
  return Math.floor(key / KEYS_PER_GROUP);
}

function bucketOfRun(text: string, from: number, to: number): number {
  let hash = FNV_OFFSET;
  for (let at = from; at < to; at += 1) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
  return bucketOf(hash);
}

function bucketOf(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x85_eb_ca_6b) >>> 13;
}
