import { ArrowRight, Columns2, Rows2, Undo2 } from 'lucide-react';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';
import type { ChangedFile } from '../../../shared/api/changes.ts';
import { openPlace } from '../../state/places.ts';
import { usePreferences } from '../../state/preferences.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { ErrorBoundary } from '../../ui/error-boundary.tsx';
import { ResizeHandle, usePanelSize } from '../../ui/resize-handle.tsx';
import { PlaceButtons } from '../agent/place-buttons.tsx';
import { NotPlainlyWritten } from '../changes/not-plainly-written.tsx';
import { type DiffScope, FileDiff } from './file-diff.tsx';
import { FileList } from './file-list.tsx';
import { FilePath, StatusMark } from './file-name.tsx';
import { useSingleKeys } from './use-single-keys.ts';

const PANEL = 'Changed files';
/** A shorter list is in view as a whole. */
const FILES_WITHOUT_FILTER = 12;
const KEY_HINTS = [
  ['J K', 'file'],
  ['N P', 'change'],
];
const REAL_FILE_HINTS = [
  ['O', 'editor'],
  ['C', 'comment, or click a line number'],
];

interface DiffViewProps {
  agentId: number;
  scope: DiffScope;
  files: ChangedFile[];
  /** Not for a trial, whose files cannot be undone, opened or commented on. */
  onUndoFile?: (file: ChangedFile) => void;
  /** Under the list of files. */
  children?: ReactNode;
}

/** A list of files, with the chosen one's diff beside it. It fills a flex column, and brings CodeMirror with it. */
export function DiffView({ agentId, scope, files: allFiles, onUndoFile, children }: DiffViewProps): ReactElement {
  const root = useRef<HTMLDivElement>(null);
  const [filter, setFilter] = useState('');
  const [chosenPath, setChosenPath] = useState<string>();
  const files = allFiles.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
  const chosenAt = Math.max(
    0,
    files.findIndex(({ path }) => path === chosenPath),
  );
  const file = files[chosenAt];
  const choose = (at: number): void => setChosenPath(files[Math.max(0, Math.min(at, files.length - 1))]?.path);
  // A later tick may bring a file that sorts before the one that is being read.
  if (file && file.path !== chosenPath) setChosenPath(file.path);
  useSingleKeys(root, {
    j: () => choose(chosenAt + 1),
    k: () => choose(chosenAt - 1),
    s: switchLayout,
    o: file && onUndoFile && (({ repeat }) => repeat || openPlace('editor', agentId, file.path)),
  });

  return (
    <div ref={root} className="flex min-h-0 flex-1">
      <div
        className="relative flex w-[min(28%,22rem)] max-w-[50%] min-w-48 shrink-0 flex-col border-r"
        style={{ width: usePanelSize(PANEL) }}
      >
        {(allFiles.length > FILES_WITHOUT_FILTER || filter !== '') && (
          <div className="flex h-10 shrink-0 items-center border-b px-2">
            <input
              aria-label="Filter the files"
              placeholder="Filter"
              spellCheck={false}
              className="h-7 control"
              value={filter}
              onChange={({ target }) => setFilter(target.value)}
            />
          </div>
        )}
        {file ? <FileList files={files} chosenAt={chosenAt} onChoose={choose} /> : <div className="flex-1" />}
        {children}
        <ResizeHandle panel={PANEL} edge="right" />
      </div>
      {file ? (
        <section aria-label={`Diff of ${file.path}`} className="flex min-w-0 flex-1 flex-col bg-card">
          <FileBar agentId={agentId} file={file} onUndo={onUndoFile && (() => onUndoFile(file))} />
          <ErrorBoundary key={file.path}>
            <FileDiff agentId={agentId} scope={scope} file={file} onLeave={(step) => choose(chosenAt + step)} />
          </ErrorBoundary>
          <p className="flex shrink-0 gap-4 overflow-hidden border-t bg-page px-3.5 py-1.5 text-sm whitespace-nowrap text-muted">
            {[...KEY_HINTS, ...(onUndoFile ? REAL_FILE_HINTS : [])].map(([keys = '', what]) => (
              <span key={keys} className="flex items-center gap-1">
                {keys.split(' ').map((key) => (
                  <Badge key={key}>{key}</Badge>
                ))}
                {what}
              </span>
            ))}
          </p>
        </section>
      ) : (
        <p className="grid flex-1 place-items-center text-muted">
          {allFiles.length === 0 ? 'No file is different.' : 'No changed file has that in its path.'}
        </p>
      )}
    </div>
  );
}

function FileBar({ agentId, file, onUndo }: { agentId: number; file: ChangedFile; onUndo?: () => void }): ReactElement {
  const isSideBySide = usePreferences(({ diffLayout }) => diffLayout === 'side-by-side');
  return (
    <div className="flex h-10 shrink-0 items-center gap-2 border-b bg-page pr-2 pl-3.5">
      <StatusMark status={file.status} />
      {file.oldPath !== null && (
        <>
          <span className="max-w-[30%] truncate text-muted" title={file.oldPath}>
            {file.oldPath}
          </span>
          <ArrowRight size={13} className="shrink-0 text-muted" />
        </>
      )}
      <FilePath path={file.path} />
      {onUndo && !file.isPlainlyWritten && <NotPlainlyWritten />}
      {onUndo && file.status !== 'deleted' && <PlaceButtons agentId={agentId} path={file.path} />}
      {file.isUndone ? (
        <Badge>Undone</Badge>
      ) : (
        onUndo && (
          <Button small variant="ghost" icon={Undo2} onClick={onUndo}>
            Undo file…
          </Button>
        )
      )}
      <Button
        small
        variant="ghost"
        icon={isSideBySide ? Rows2 : Columns2}
        title="Switch the layout (S)"
        onClick={switchLayout}
      >
        {isSideBySide ? 'Unified' : 'Side by side'}
      </Button>
    </div>
  );
}

function switchLayout(): void {
  usePreferences.setState(({ diffLayout }) => ({ diffLayout: diffLayout === 'unified' ? 'side-by-side' : 'unified' }));
}
