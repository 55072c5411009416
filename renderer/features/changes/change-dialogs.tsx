import type { ReactElement } from 'react';
import { useChangeDialogs } from '../../state/changes.ts';
import { lazily } from '../../ui/lazily.tsx';

const DiffDialog = lazily(async () => (await import('./diff-dialog.tsx')).DiffDialog);
const UndoDialog = lazily(async () => (await import('./undo-dialog.tsx')).UndoDialog);

/** What `openDiff` and `askToUndo` open, over any screen. */
export function ChangeDialogs(): ReactElement {
  const { diff, undo } = useChangeDialogs();
  return (
    <>
      {diff && <DiffDialog key={JSON.stringify(diff)} {...diff} />}
      {undo && <UndoDialog {...undo} />}
    </>
  );
}
