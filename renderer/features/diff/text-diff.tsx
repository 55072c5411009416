import {
  type KeyboardEvent,
  type ReactElement,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { blocksOfHunks, compareLines, linesOf } from '../../../shared/diff/compare-lines.ts';
import { changeStarts, type DiffRow, diffRows } from '../../../shared/diff/diff-rows.ts';
import { lineName } from '../../../shared/diff/line-comment.ts';
import type { Hunk } from '../../../shared/events.ts';
import { usePreferences } from '../../state/preferences.ts';
import { CommentBox } from './comment-box.tsx';
import { drawDiff, type DrawnDiff } from './draw-diff.ts';
import { useSingleKeys } from './use-single-keys.ts';

const ARROW_STEPS: Record<string, number | undefined> = { ArrowUp: -1, ArrowDown: 1 };

interface TextDiffProps {
  /** The id of the agent that gets a comment. Null where none can be made. */
  commentsTo: number | null;
  path: string;
  oldText: string;
  newText: string;
  /** Where the texts themselves do not show all that changed. */
  hunks: Hunk[] | null;
  /** Called when there is no further change in this direction. */
  onLeave: (step: 1 | -1) => void;
}

export function TextDiff({ commentsTo, path, oldText, newText, hunks, onLeave }: TextDiffProps): ReactElement {
  // By value, so that a fresh answer with the same lines leaves the reader where they are.
  const hunksText = JSON.stringify(hunks);
  const rows = useMemo(
    () => rowsOf(oldText, newText, JSON.parse(hunksText) as Hunk[] | null),
    [oldText, newText, hunksText],
  );
  const starts = useMemo(() => changeStarts(rows), [rows]);
  const hasTwoSides = oldText !== '' && newText !== '';
  const isSideBySide = usePreferences(({ diffLayout }) => diffLayout === 'side-by-side') && hasTwoSides;
  const scroller = useRef<HTMLDivElement>(null);
  const drawn = useRef<DrawnDiff>(null);
  const [pickedAt, setPickedAt] = useState(starts[0] ?? 0);
  const [commented, setCommented] = useState<DiffRow | null>(null);

  function pick(at: number): void {
    const row = rows[at];
    if (!row) return;
    setPickedAt(at);
    drawn.current?.pick(row);
  }

  function goToChange(step: 1 | -1): void {
    const at = step > 0 ? starts.find((start) => start > pickedAt) : starts.findLast((start) => start < pickedAt);
    if (at === undefined) {
      onLeave(step);
      return;
    }
    pick(at);
    // So that the arrow keys carry on from there.
    scroller.current?.focus({ focusVisible: false });
  }

  function moveByLine(event: KeyboardEvent): void {
    const step = ARROW_STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    pick(pickedAt + step);
  }

  const commentOn = useEffectEvent((row: DiffRow) => {
    pick(rows.indexOf(row));
    setCommented(row);
  });
  const pickAgain = useEffectEvent(() => pick(pickedAt));
  useLayoutEffect(() => {
    if (!scroller.current) return;
    const diff = drawDiff({
      parent: scroller.current,
      path,
      rows,
      isSideBySide,
      onNumberClick: (row) => commentOn(row),
    });
    drawn.current = diff;
    pickAgain();
    return diff.destroy;
  }, [path, rows, isSideBySide]);
  useSingleKeys(scroller, {
    n: () => goToChange(1),
    p: () => goToChange(-1),
    c: () => setCommented(rows[pickedAt] ?? null),
  });

  return (
    <>
      <div
        ref={scroller}
        role="group"
        aria-label="Lines"
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto bg-card contain-strict -outline-offset-2 [&_.cm-mergeView]:overflow-visible!"
        onKeyDown={moveByLine}
      />
      {commented && commentsTo !== null && (
        <CommentBox
          key={lineName(commented)}
          agentId={commentsTo}
          path={path}
          row={commented}
          onClose={() => {
            setCommented(null);
            scroller.current?.focus();
          }}
        />
      )}
    </>
  );
}

function rowsOf(oldText: string, newText: string, hunks: Hunk[] | null): DiffRow[] {
  const [oldLines, newLines] = [linesOf(oldText), linesOf(newText)];
  return diffRows(oldLines, newLines, hunks ? blocksOfHunks(hunks) : compareLines(oldLines, newLines));
}
