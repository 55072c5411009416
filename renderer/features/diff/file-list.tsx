import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, memo, type ReactElement, useId, useLayoutEffect, useRef } from 'react';
import type { ChangedFile } from '../../../shared/api/changes.ts';
import { LineCounts } from '../changes/line-counts.tsx';
import { FilePath, StatusMark } from './file-name.tsx';

const ROW_PX = 28;
const PAGE_ROWS = 15;

interface FileListProps {
  files: ChangedFile[];
  chosenAt: number;
  onChoose: (at: number) => void;
}

/** Only the rows in view are in the page. */
export function FileList({ files, chosenAt, onChoose }: FileListProps): ReactElement {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react/incompatible-library -- It warns of the React Compiler, which is not in use.
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
  });
  useLayoutEffect(() => list.scrollToIndex(chosenAt), [list, chosenAt]);
  const items = list.getVirtualItems();

  function move(event: KeyboardEvent): void {
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_ROWS,
      PageUp: -PAGE_ROWS,
      End: Infinity,
      Home: -Infinity,
    };
    if (!(event.key in steps) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onChoose(chosenAt + steps[event.key as keyof typeof steps]);
  }

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label="Changed files"
      aria-activedescendant={items.some(({ index }) => index === chosenAt) ? `${id}-${chosenAt}` : undefined}
      tabIndex={0}
      className="group min-h-0 flex-1 overflow-y-auto bg-page contain-strict outline-none"
      onKeyDown={move}
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const file = files[index];
          return (
            file && (
              <div
                key={file.path}
                id={`${id}-${index}`}
                role="option"
                aria-selected={index === chosenAt}
                aria-posinset={index + 1}
                aria-setsize={files.length}
                className="absolute inset-x-0 flex items-center gap-2 px-3 -outline-offset-2 outline-accent select-none hover:bg-hover/50 aria-selected:bg-hover group-focus-visible:aria-selected:outline-2"
                style={{ top: start, height: ROW_PX }}
                onClick={() => onChoose(index)}
              >
                <FileLine file={file} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}

const FileLine = memo(function FileLine({ file }: { file: ChangedFile }) {
  return (
    <>
      <StatusMark status={file.status} />
      <FilePath path={file.path} />
      {file.isUndone ? <span className="text-sm text-muted">Undone</span> : <LineCounts {...file} />}
    </>
  );
});
