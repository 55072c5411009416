import { History, Redo2, Undo2, X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactElement, useRef, useState } from 'react';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { askToUndo, closeDiff, redo, useChanges } from '../../state/changes.ts';
import { useToday } from '../../state/clock.ts';
import { useFleet } from '../../state/fleet.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { useSingleKeys } from '../diff/use-single-keys.ts';
import { ChangeReview, ChangeTotals } from './change-review.tsx';

/** One turn's changes. It takes the whole window, and Escape leads back to where the person was. */
export function DiffDialog({ agentId, entryId }: { agentId: number; entryId: number }): ReactElement {
  const [opener] = useState(document.activeElement);
  const content = useRef<HTMLDivElement>(null);
  const scope = { kind: 'turn', entryId } as const;
  const changes = useChanges(agentId, scope);
  const agentName = useFleet(({ agents }) => agents.get(agentId)?.name);
  const today = useToday();
  const { turns: [turn] = [], files = [] } = changes.value ?? {};
  const undo = files.some(({ isUndone }) => !isUndone) ? () => askToUndo(agentId, { entryId }) : undefined;
  useSingleKeys(content, { u: undo });

  return (
    <Dialog.Root open onOpenChange={closeDiff}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-20 flex bg-scrim p-4">
          <Dialog.Content
            ref={content}
            className="flex min-w-0 flex-1 flex-col overflow-hidden rounded-xl border bg-page shadow-float outline-none"
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              content.current?.focus();
            }}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            onInteractOutside={(event) => event.preventDefault()}
            onEscapeKeyDown={(event) => {
              if (document.activeElement?.closest('[data-takes-escape]')) event.preventDefault();
            }}
          >
            <div className="flex h-13 shrink-0 items-center gap-2 border-b pr-3 pl-4">
              <Dialog.Title className="text-lg font-semibold whitespace-nowrap">
                {turn ? turnName(turn) : 'Changes'}
              </Dialog.Title>
              <Dialog.Description className="min-w-0 flex-1 truncate text-muted">
                {agentName}
                {turn && ` · ${formatMoment(turn.startedAt, today)} · `}
                {turn && <ChangeTotals files={files} />}
              </Dialog.Description>
              <Button
                variant="ghost"
                icon={History}
                title="Undo this and everything after it"
                onClick={() => askToUndo(agentId, { entryId, andLater: true })}
              >
                Undo back to here…
              </Button>
              {files.some(({ isUndone }) => isUndone) && (
                <Button icon={Redo2} onClick={() => redo(agentId, entryId)}>
                  Redo
                </Button>
              )}
              {undo && (
                <Button icon={Undo2} title="Undo these changes (U)" onClick={undo}>
                  Undo…
                </Button>
              )}
              <IconButton icon={X} label="Close" onClick={closeDiff} />
            </div>
            <ChangeReview agentId={agentId} scope={scope} changes={changes} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
