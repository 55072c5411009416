import type { ReactElement } from 'react';
import type { Hunk } from '../../../shared/events.ts';
import { revealHidden } from '../../../shared/timeline/describe-call.ts';
import { Diff } from '../../ui/diff.tsx';

/** A person answers for all of it, so only a change too large to draw at once is folded. */
const FIRST_LINES = 400;

/** A change that someone is asked to agree to. */
export function FileDiff({ title, hunks }: { title: string; hunks: Hunk[] }): ReactElement {
  const plain = hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map((line) => revealHidden(line.replace(/\r$/, ''))),
  }));
  return (
    <figure className="overflow-hidden card">
      <figcaption className="border-b px-3.5 py-1.5 text-sm font-medium wrap-anywhere">
        {revealHidden(title)}
      </figcaption>
      {hunks.length > 0 ? (
        <Diff hunks={plain} firstLines={FIRST_LINES} />
      ) : (
        <p className="px-3.5 py-1.5 text-sm text-muted">No visible difference. A masked value may have changed.</p>
      )}
    </figure>
  );
}
