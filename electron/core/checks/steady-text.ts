import { createHash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';

const TIMINGS = [
  /\b(duration|elapsed|time|took|real|user|sys)(_ms|Ms)?\b["':=\s]{1,8}\d[\d.,:]{0,30}\w{0,12}/gi,
  // Some runners give a test's time only when it was slow.
  /[([]?\b(\d{1,4}m ?)?\d{1,15}([.,]\d{1,15})? ?([nuµm]?s|secs?|(milli)?seconds?|min|minutes?)\b[)\]]?/g,
  /(\b\d{4}-\d\d-\d\d[T ]|\b)\d\d?:\d\d:\d\d([.,]\d{1,9})?/g,
];
/** Process ids, seeds, addresses and temporary folders. In a list of work these could be what tells items apart. */
const CHANCE = /\/(tmp|var\/folders)\/\S+|\b0x[\da-f]+|\b[\da-f]{8,}\b|\d{1,15}\.\d+|\d{4,}/gi;

/** Equal for two outputs that differ only in how long things took, and when. */
export function printOf(output: string): string {
  return digestOfLines(withoutTimings(output));
}

/** The same for the output of a test runner, in which more is left to chance. */
export function printOfTestRun(output: string): string {
  return digestOfLines(withoutTimings(output).replaceAll(CHANCE, ''));
}

function withoutTimings(output: string): string {
  return TIMINGS.reduce((text, timing) => text.replaceAll(timing, ''), stripVTControlCharacters(output));
}

/** Tests that run side by side end in any order. */
function digestOfLines(text: string): string {
  const lines = text.split('\n').map((line) => line.replaceAll(/\s+/g, ' ').trim());
  return createHash('sha256').update(lines.filter(Boolean).sort().join('\n')).digest('base64');
}
