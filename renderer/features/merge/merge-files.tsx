import type { ReactElement, ReactNode } from 'react';
import type { MergedFile } from '../../../shared/api/merge.ts';
import { Notice } from '../../ui/notice.tsx';
import { ShowMore, useShownCount } from '../../ui/show-more.tsx';

const FIRST_SHOWN = 50;

export function MergedFiles({ files }: { files: MergedFile[] }): ReactElement | null {
  if (files.length === 0) return null;
  return (
    <details>
      <summary className="w-fit cursor-pointer text-sm text-muted">What would be merged</summary>
      <div tabIndex={0} role="group" aria-label="What would be merged" className="mt-1 max-h-40 overflow-y-auto">
        <FileList files={files} />
      </div>
    </details>
  );
}

interface ObstaclesProps {
  conflicts: string[];
  overlaps: string[];
  action: ReactNode;
}

export function Obstacles({ conflicts, overlaps, action }: ObstaclesProps): ReactElement | null {
  if (conflicts.length + overlaps.length === 0) return null;
  return (
    <Notice actions={action}>
      <div className="space-y-2">
        {conflicts.length > 0 && (
          <div>
            <p>You and the agent changed these files in ways that conflict.</p>
            <FileList files={conflicts.map((path) => ({ path }))} />
          </div>
        )}
        {overlaps.length > 0 && (
          <div>
            <p>
              A merge would overwrite these files of yours. Commit, stash or move them, or ask the agent to leave them
              alone.
            </p>
            <FileList files={overlaps.map((path) => ({ path }))} />
          </div>
        )}
      </div>
    </Notice>
  );
}

function FileList({ files }: { files: { path: string; status?: string }[] }): ReactElement {
  const [shown, showMore] = useShownCount(FIRST_SHOWN);
  return (
    <>
      <ul className="text-sm">
        {files.slice(0, shown).map(({ path, status }) => (
          <li key={path} className="flex gap-2">
            {status && <span className="w-16 shrink-0 text-muted">{status}</span>}
            <code className="wrap-anywhere">{path}</code>
          </li>
        ))}
      </ul>
      <ShowMore left={files.length - shown} noun="file" onClick={showMore} />
    </>
  );
}
