import { Redo2, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { counted } from '../../../shared/format.ts';
import type { Entry } from '../../../shared/ledger.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { askToUndo, openDiff, redo } from '../../state/changes.ts';
import { IconButton } from '../../ui/button.tsx';
import { LineCounts } from './line-counts.tsx';

/** For a turn's row: its counts, which open the diff, and its undo or redo. */
export function TurnChanges({ entry }: { entry: Entry }): ReactElement | null {
  const { agentId, id: entryId, changes } = entry;
  if (!changes?.files) return null;
  const name = turnName(entry).toLowerCase();
  return (
    <div className="mr-2 -ml-1 flex shrink-0 items-center gap-0.5">
      <button
        title={`Show what ${name} changed`}
        className="flex h-6 items-center gap-1.5 rounded-md border px-2 text-sm whitespace-nowrap hover:bg-hover"
        onClick={() => openDiff(agentId, entryId)}
      >
        {counted(changes.files, 'file')}{' '}
        {changes.undone ? <span className="text-muted">undone</span> : <LineCounts {...changes} />}
      </button>
      {changes.undone ? (
        <IconButton small icon={Redo2} label={`Redo ${name}`} onClick={() => redo(agentId, entryId)} />
      ) : (
        <IconButton small icon={Undo2} label={`Undo ${name}…`} onClick={() => askToUndo(agentId, { entryId })} />
      )}
    </div>
  );
}
