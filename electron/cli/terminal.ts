import { createInterface } from 'node:readline/promises';
import { stripVTControlCharacters, styleText } from 'node:util';
import { quote } from '../core/process/quote.ts';

export type Tone = 'plain' | 'faint' | 'strong' | 'good' | 'warning' | 'error';

const STYLES = { faint: 'dim', strong: 'bold', good: 'green', warning: 'yellow', error: 'red' } as const;

const PATCH_TONES: Record<string, Tone> = { '+': 'good', '-': 'error', '@': 'faint', d: 'strong' };

// All control characters but tab and newline, and the marks that reorder text.
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu;

// A reader that went away, as `head` does, is no failure. `untilStopped` ends the commands that would go on.
process.stdout.on('error', () => undefined);
process.stderr.on('error', () => undefined);

/** All output passes through this file, so that nothing an agent or a tool wrote can drive the terminal. */
export function print(text: string, tone: Tone = 'plain'): void {
  const safe = asPlainText(text);
  process.stdout.write(`${tone === 'plain' ? safe : styleText(STYLES[tone], safe)}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${asPlainText(text)}\n`);
}

/** Loses nothing: what JSON would leave raw, it escapes. */
export function printJson(value: unknown, indent?: number): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value, null, indent).replaceAll(UNPRINTABLE, escape)}\n`);
}

export function printTable(head: string[], rows: string[][]): void {
  const cells = [head, ...rows].map((row) => row.map((cell) => asPlainText(cell).replaceAll(/\s+/g, ' ')));
  const widths = head.map((_, column) => cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0));
  for (const [index, row] of cells.entries()) {
    const line = row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
    print(line.trimEnd(), index === 0 ? 'faint' : 'plain');
  }
}

/** For a program, byte for byte. */
export function printPatch(patch: Buffer): void {
  if (!process.stdout.isTTY) process.stdout.write(patch);
  else for (const line of patch.toString().trimEnd().split('\n')) print(line, PATCH_TONES[line.charAt(0)]);
}

/** False where nobody can be asked. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } catch {
    // Ctrl-C and Ctrl-D abort the question.
    return false;
  } finally {
    terminal.close();
  }
}

export function asPlainText(text: string): string {
  return stripVTControlCharacters(text).replaceAll(UNPRINTABLE, '');
}

/** Times in JSON are ISO 8601 in UTC. */
export function isoTime(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}

/** A word that can be pasted into a shell. */
export function shellWord(word: string, platform = process.platform): string {
  if (/^[\p{L}\p{N}_./-]+$/u.test(word)) return word;
  if (platform !== 'win32') return quote(word);
  // Double quotes are all that cmd and PowerShell share. What either would expand inside them is quoted for PowerShell.
  return /["$`%!“”„]/.test(word) ? `'${word.replaceAll(/['‘’‚‛]/g, '$&$&')}'` : `"${word}"`;
}
