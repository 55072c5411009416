import { Info } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import type { ChangedFile, ChangeScope, FileContent, FileVersions } from '../../../shared/api/changes.ts';
import type { CellAddress } from '../../../shared/api/trials.ts';
import { unseenChanges } from '../../../shared/diff/unseen-changes.ts';
import { usePushCount } from '../../state/push-count.ts';
import { useQuery } from '../../state/query.ts';
import { Loading } from '../../ui/loading.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { formatSize } from './file-size.ts';
import { ImageDiff } from './image-diff.tsx';
import { TextDiff } from './text-diff.tsx';
import { useSingleKeys } from './use-single-keys.ts';

export type DiffScope = ChangeScope | CellAddress;

interface FileDiffProps {
  agentId: number;
  scope: DiffScope;
  file: ChangedFile;
  /** Called when there is no further change in this direction. */
  onLeave: (step: 1 | -1) => void;
}

/** One file, before and after. It fills a flex column. */
export function FileDiff({ agentId, scope, file, onLeave }: FileDiffProps): ReactElement {
  const { path } = file;
  const isTrial = 'trialId' in scope;
  const { value: versions, problem } = useQuery(
    isTrial ? 'trials.file' : 'changes.file',
    isTrial ? { agentId, ...scope, path } : { agentId, scope, path },
    usePushCount('changes', agentId),
  );
  const texts = versions && textsOf(versions);
  const root = useRef<HTMLDivElement>(null);
  const hasNoLines = (versions ?? problem) !== undefined && !texts;
  useSingleKeys(root, hasNoLines ? { n: () => onLeave(1), p: () => onLeave(-1) } : {});

  return (
    <div ref={root} className="flex min-h-0 flex-1 flex-col">
      {problem && (
        <div className="p-4">
          <ProblemNotice problem={problem} />
        </div>
      )}
      {!versions && !problem && <Loading what="the file" />}
      {versions && <Notes file={file} versions={versions} />}
      {texts && (
        <TextDiff
          commentsTo={isTrial ? null : agentId}
          path={path}
          {...texts}
          hunks={versions.maskedHunks}
          onLeave={onLeave}
        />
      )}
      {versions && !texts && <WithoutLines file={file} versions={versions} />}
    </div>
  );
}

function Notes({ file, versions }: { file: ChangedFile; versions: FileVersions }): ReactElement | null {
  const notes = unseenChanges(versions.old, versions.new);
  if ((versions.new ?? versions.old)?.kind === 'link') notes.push('This is a link. The line is where it points.');
  if (file.isPrivate) notes.push('This file may hold secrets, so its contents are masked.');
  else if (versions.maskedHunks) notes.push('Secrets are masked.');
  if (notes.length === 0) return null;
  return (
    <p className="flex shrink-0 gap-2 border-b px-3.5 py-1.5 text-sm text-muted">
      <Info size={14} className="mt-0.5 shrink-0" />
      {notes.join(' ')}
    </p>
  );
}

function WithoutLines({ file, versions }: { file: ChangedFile; versions: FileVersions }): ReactElement {
  const contents = [versions.old, versions.new].filter((content) => content !== null);
  const has = (kind: FileContent['kind']): boolean => contents.some((content) => content.kind === kind);
  if (has('image')) return <ImageDiff versions={versions} />;
  const sizes = contents.map(({ bytes }) => formatSize(bytes)).join(' → ');
  let text = file.status === 'renamed' ? 'Renamed, with the same contents.' : 'No line has changed.';
  if (contents.every(({ bytes }) => bytes === 0)) text = 'An empty file.';
  if (has('binary')) text = `A binary file: ${sizes}.`;
  if (has('too-large')) text = `Too large to show: ${sizes}.`;
  return <p className="grid flex-1 place-items-center p-8 text-muted">{text}</p>;
}

/** Null unless there are lines, and they differ. */
function textsOf(versions: FileVersions): { oldText: string; newText: string } | null {
  const [oldText, newText] = [textOf(versions.old), textOf(versions.new)];
  if (oldText === null || newText === null) return null;
  return oldText !== newText || versions.maskedHunks?.length ? { oldText, newText } : null;
}

function textOf(content: FileContent | null): string | null {
  if (content === null) return '';
  if (content.kind === 'link') return content.target;
  return content.kind === 'text' ? content.text : null;
}
