import type { ReactElement } from 'react';
import type { Hunk } from '../../shared/events.ts';
import { diffLines } from '../../shared/timeline/diff-lines.ts';
import { ShowMore, useShownCount } from './show-more.tsx';

const FIRST_LINES = 16;
const TINTS = { '+': 'bg-good-mark/14', '-': 'bg-bad-mark/14', ' ': 'text-muted', gap: 'bg-hover/50 text-muted' };

/** For two texts, `structuredPatch` of the `diff` package makes the hunks. */
export function Diff({ hunks, firstLines = FIRST_LINES }: { hunks: Hunk[]; firstLines?: number }): ReactElement {
  const lines = diffLines(hunks);
  const [shown, showMore] = useShownCount(firstLines);
  const width = `${String(String(lines.at(-1)?.number ?? '').length)}ch`;
  return (
    <div>
      {lines.slice(0, shown).map(({ sign, number, text }, index) => (
        <div key={index} className={`flex gap-2 px-3.5 font-mono text-sm ${TINTS[sign]}`}>
          <span className="shrink-0 text-right text-muted select-none" style={{ minWidth: width }}>
            {number}
          </span>
          <span className="w-[1ch] shrink-0 select-none">{sign === 'gap' ? '⋯' : sign}</span>
          <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">{text}</span>
        </div>
      ))}
      <ShowMore left={lines.length - shown} noun="line" className="mx-1.5 my-1" onClick={showMore} />
    </div>
  );
}
