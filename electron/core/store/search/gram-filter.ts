// A Bloom filter over the runs of bytes (grams) in some texts. Filters are stored: a change to the grams, the hashes or
// the layout needs a migration that empties the index.

/**
 * Each word of a phrase may be in every block, but hardly each of its longer grams. Short grams are few, and a short
 * search has little else to go by, so they set more bits. Those `ofAgent` rule a block out for one agent alone.
 */
const GRAMS = [
  { bytes: 1, bits: 4, ofAgent: true },
  { bytes: 2, bits: 4, ofAgent: false },
  { bytes: 3, bits: 4, ofAgent: false },
  { bytes: 4, bits: 2, ofAgent: false },
  { bytes: 4, bits: 1, ofAgent: true },
  { bytes: 5, bits: 1, ofAgent: false },
  { bytes: 6, bits: 1, ofAgent: false },
  { bytes: 8, bits: 1, ofAgent: false },
  { bytes: 11, bits: 1, ofAgent: false },
  { bytes: 16, bits: 1, ofAgent: false },
];

/** One part fills one page of the database. */
const WORDS_PER_PART = 1000;
/** What a mix of prose and code comes to. */
const USUAL_CHARACTERS_PER_PART = 7500;
/** A filter this close to its best size is not built again. */
const SIZE_TOLERANCE = 0.2;
const FNV_OFFSET = 0x81_1c_9d_c5;
const FNV_PRIME = 0x01_00_01_93;

interface AgentText {
  agentId: number;
  text: string;
}

export interface Gram {
  hash: number;
  /** 1, 2 or 4. */
  bits: number;
}

export interface Filter {
  /** Differs from filter to filter, so that a gram which collides with a common one does so in one filter only. */
  salt: number;
  parts: number;
  readWord: (part: number, place: number) => number;
}

/** The filter's parts: as many as leave about half of the bits set, at which it errs least for its size. */
export function buildFilter(texts: readonly AgentText[], salt: number): Int32Array[] {
  const guess = Math.ceil(texts.reduce((sum, { text }) => sum + text.length, 0) / USUAL_CHARACTERS_PER_PART);
  const trial = filled(texts, salt, guess);
  // The bits are alike, so the lowest of each word is a fair sample. A full filter counts as nearly full.
  const shareClear = trial.reduce((clear, word) => clear + (~word & 1), 1) / (trial.length + 2);
  const best = Math.ceil(-guess * Math.log2(shareClear));
  const words = Math.abs(best - guess) <= guess * SIZE_TOLERANCE ? trial : filled(texts, salt, best);
  return Array.from({ length: words.length / WORDS_PER_PART }, (_, part) =>
    words.subarray(part * WORDS_PER_PART, (part + 1) * WORDS_PER_PART),
  );
}

/** The grams that a filter has if the text is in it: in that agent's rows, where one is given. */
export function gramsOf(text: string, agentId: number | undefined): Gram[] {
  const grams: Gram[] = [];
  hashGrams(text, agentId, (hashes, count, seed, bits) => {
    for (const hash of new Set(hashes.subarray(0, count))) grams.push({ hash: hash ^ seed, bits });
  });
  return grams;
}

/** False is certain. The gram that proved it moves to the front, since the next filter probably lacks it too. */
export function mayHoldAll({ salt, parts, readWord }: Filter, grams: Gram[]): boolean {
  const lacking = grams.findIndex(({ hash, bits }) => {
    const mixed = mix(hash ^ salt);
    const word = wordOf(mixed, parts * WORDS_PER_PART);
    return (maskOf(mixed, bits) & ~readWord(Math.floor(word / WORDS_PER_PART), word % WORDS_PER_PART)) !== 0;
  });
  if (lacking > 0) grams.unshift(...grams.splice(lacking, 1));
  return lacking === -1;
}

function filled(texts: readonly AgentText[], salt: number, parts: number): Int32Array {
  const words = new Int32Array(parts * WORDS_PER_PART);
  const add: Visitor = (hashes, count, seed, bits) => {
    setBits(words, hashes, count, seed ^ salt, bits);
  };
  for (const { text, agentId } of texts) hashGrams(text, agentId, add);
  return words;
}

function setBits(words: Int32Array, hashes: Int32Array, count: number, salt: number, bits: number): void {
  const size = words.length;
  for (let start = 0; start < count; start += 1) {
    const mixed = mix((hashes[start] ?? 0) ^ salt);
    const word = wordOf(mixed, size);
    words[word] = (words[word] ?? 0) | maskOf(mixed, bits);
  }
}

/** Gets the grams of one length at a time. A call for each gram would make indexing several times slower. */
type Visitor = (hashes: Int32Array, count: number, seed: number, bits: number) => void;

function hashGrams(text: string, agentId: number | undefined, visit: Visitor): void {
  const encoded = Buffer.from(text);
  const hashes = new Int32Array(encoded.length).fill(FNV_OFFSET);
  let hashed = 0;
  for (const { bytes, bits, ofAgent } of GRAMS) {
    const count = encoded.length - bytes + 1;
    if (count <= 0) return;
    for (; hashed < bytes; hashed += 1) {
      for (let start = 0; start < count; start += 1)
        hashes[start] = Math.imul((hashes[start] ?? 0) ^ (encoded[start + hashed] ?? 0), FNV_PRIME);
    }
    if (!ofAgent) visit(hashes, count, 0, bits);
    else if (agentId !== undefined) visit(hashes, count, mix(agentId), bits);
  }
}

/** All of a gram's bits are in one word, so that one read answers for it. The high bits of its hash choose the word. */
function wordOf(mixed: number, words: number): number {
  return ((mixed >>> 8) * (words / 0x1_00_00_00)) | 0;
}

/** A shift takes only the lowest five bits of its count. */
function maskOf(mixed: number, bits: number): number {
  if (bits === 1) return 1 << mixed;
  const more = Math.imul(mixed, FNV_OFFSET);
  const two = (1 << mixed) | (1 << (more >>> 27));
  return bits === 2 ? two : two | (1 << (more >>> 22)) | (1 << (more >>> 17));
}

/** Spreads each bit of a number over all 32. */
function mix(value: number): number {
  const product = Math.imul(value ^ (value >>> 16), 0x85_eb_ca_6b);
  return product ^ (product >>> 15);
}
