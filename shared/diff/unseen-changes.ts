import type { FileContent } from '../api/changes.ts';

const OWNER_RUNS = 0o100;

/** What differs between two versions of a file and would not show in their lines. */
export function unseenChanges(before: FileContent | null, after: FileContent | null): string[] {
  if (!before || !after) return [];
  const notes: string[] = [];
  if ((before.kind === 'link') !== (after.kind === 'link')) {
    notes.push(after.kind === 'link' ? 'It was a file, and is now a link.' : 'It was a link, and is now a file.');
  } else if (before.mode !== after.mode) {
    const change = `${before.mode.toString(8)} to ${after.mode.toString(8)}`;
    const becameProgram = after.mode & ~before.mode & OWNER_RUNS;
    notes.push(becameProgram ? `It was made executable (${change}).` : `Its permissions changed from ${change}.`);
  }
  if (before.kind !== 'text' || after.kind !== 'text') return notes;
  const [oldEnding, newEnding] = [endingOf(before.text), endingOf(after.text)];
  if (oldEnding && newEnding && oldEnding !== newEnding) {
    notes.push(`Line endings changed from ${oldEnding} to ${newEnding}.`);
  }
  if (before.text && after.text && before.text.endsWith('\n') !== after.text.endsWith('\n')) {
    notes.push(after.text.endsWith('\n') ? 'It now ends with a newline.' : 'It no longer ends with a newline.');
  }
  return notes;
}

function endingOf(text: string): string | null {
  const [hasCrlf, hasLf] = [text.includes('\r\n'), /(?<!\r)\n/.test(text)];
  if (hasCrlf) return hasLf ? 'mixed' : 'CRLF';
  return hasLf ? 'LF' : null;
}
