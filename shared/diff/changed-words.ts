import { diffWordsWithSpace } from 'diff';

const MAX_LINE_LENGTH = 2000;
const MAX_CHANGED_WORDS = 60;
/** Two lines that share less than this are different lines, and marks in them would only be noise. */
const MIN_SHARED = 0.4;

type Span = [from: number, to: number];

/** What is in `text` and not in the most similar of `counterparts`. */
export function changedWords(text: string, counterparts: string[]): Span[] {
  const likeness = counterparts.flatMap((other) => compare(text, other) ?? []);
  const [best] = likeness.toSorted((a, b) => b.shared - a.shared);
  return best && best.shared >= MIN_SHARED ? best.spans : [];
}

function compare(text: string, other: string): { spans: Span[]; shared: number } | null {
  if (Math.max(text.length, other.length) > MAX_LINE_LENGTH) return null;
  const parts = diffWordsWithSpace(other, text, { maxEditLength: MAX_CHANGED_WORDS });
  if (!parts) return null;
  const spans: Span[] = [];
  let [at, sharedLength] = [0, 0];
  for (const { value, added } of parts.filter(({ removed }) => !removed)) {
    const last = spans.at(-1);
    if (!added) sharedLength += inkOf(value);
    else if (last && text.slice(last[1], at).trim() === '') last[1] = at + value.length;
    else spans.push([at, at + value.length]);
    at += value.length;
  }
  return { spans, shared: (2 * sharedLength) / (inkOf(text) + inkOf(other) || 1) };
}

function inkOf(text: string): number {
  return text.replaceAll(/\s/g, '').length;
}
