import { diffWordsWithSpace } from 'diff';
import { type ReactElement, useMemo } from 'react';

/** Past this many changed words a diff takes long and tells nothing, so both texts are shown whole. */
const MAX_CHANGED_WORDS = 1500;

export function WordDiff({ older, newer }: { older: string; newer: string }): ReactElement {
  const stretches = useMemo(() => stretchesOf(older, newer), [older, newer]);
  return (
    <pre className="card px-3.5 py-2 text-sm wrap-anywhere whitespace-pre-wrap">
      {stretches.map(({ same, removed, added }, index) => (
        <span key={index}>
          {same}
          {removed && <del className="rounded-xs bg-bad-mark/18">{removed}</del>}
          {added && <ins className="rounded-xs bg-good-mark/18 underline-offset-3">{added}</ins>}
        </span>
      ))}
    </pre>
  );
}

/** What stays, and the change that follows it. */
interface Stretch {
  same: string;
  removed: string;
  added: string;
}

function stretchesOf(older: string, newer: string): Stretch[] {
  const parts = diffWordsWithSpace(older, newer, { maxEditLength: MAX_CHANGED_WORDS });
  if (!parts) return [{ same: '', removed: `${older}\n`, added: newer }];
  let last: Stretch = { same: '', removed: '', added: '' };
  const stretches = [last];
  for (const [index, { value, added, removed }] of parts.entries()) {
    // A phrase that was replaced reads as one, although its spaces stayed.
    const joinsChanges = !added && !removed && value === ' ' && index > 0 && index < parts.length - 1;
    if (removed || joinsChanges) last.removed += value;
    if (added || joinsChanges) last.added += value;
    if (!added && !removed && !joinsChanges) stretches.push((last = { same: value, removed: '', added: '' }));
  }
  return stretches;
}
