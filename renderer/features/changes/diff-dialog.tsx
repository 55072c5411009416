import { Check, History, Redo2, Undo2, X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { ChangeScope } from '../../../shared/api/changes.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { askToUndo, closeDiff, markReviewed, redo, useChanges } from '../../state/changes.ts';
import { useToday } from '../../state/clock.ts';
import { useFleet } from '../../state/fleet.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { useSingleKeys } from '../diff/use-single-keys.ts';
import { MergeReviewed } from '../merge/merge-reviewed.tsx';
import { ChangeReview } from './change-review.tsx';
import { ChangeTotals } from './change-totals.tsx';

/** The changes of one turn, or of several. It takes the whole window, and Escape leads back to where the person was. */
export function DiffDialog({ agentId, scope }: { agentId: number; scope: ChangeScope }): ReactElement {
  const [opener] = useState(document.activeElement);
  const content = useRef<HTMLDivElement>(null);
  const changes = useChanges(agentId, scope);
  const status = useFleet(({ agents }) => agents.get(agentId));
  const today = useToday();
  const { turns = [], files = [] } = changes.value ?? {};
  const [turn, last] = [turns[0], turns.at(-1)];
  const isOneTurn = scope.kind === 'turn';
  const entryId = isOneTurn ? scope.entryId : turn?.id;
  const canUndo = files.some(({ isUndone }) => !isUndone);
  const undo = canUndo ? () => askToUndo(agentId, { entryId, andLater: !isOneTurn }) : undefined;
  const review = scope.kind === 'unreviewed' && last ? () => markReviewed(agentId, last.id) : undefined;
  const merge = (): void => content.current?.querySelector<HTMLElement>('[data-key=m]')?.click();
  useSingleKeys(content, { u: undo, e: review, m: merge });

  const isAllReviewed = scope.kind === 'unreviewed' && changes.value?.turns.length === 0;
  useEffect(() => {
    if (isAllReviewed) closeDiff();
  }, [isAllReviewed]);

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
            <div className="flex h-13 shrink-0 items-center gap-2 border-b pr-3 pl-4 shows-keys">
              <Dialog.Title className="text-lg font-semibold whitespace-nowrap">
                {turn && isOneTurn ? turnName(turn) : 'Changes'}
              </Dialog.Title>
              <Dialog.Description className="min-w-0 flex-1 truncate text-muted">
                {status?.name}
                {turn && ` · ${isOneTurn ? '' : 'since '}${formatMoment(turn.startedAt, today)} · `}
                {turn && <ChangeTotals files={files} />}
              </Dialog.Description>
              {isOneTurn && (
                <Button
                  variant="ghost"
                  icon={History}
                  title="Undo this and everything after it"
                  onClick={() => askToUndo(agentId, { entryId, andLater: true })}
                >
                  Undo back to here…
                </Button>
              )}
              {isOneTurn && turn && files.some(({ isUndone }) => isUndone) && (
                <Button icon={Redo2} onClick={() => redo(agentId, turn.id)}>
                  Redo
                </Button>
              )}
              {undo && (
                <Button icon={Undo2} data-key="u" title="Undo these changes (U)" onClick={undo}>
                  Undo…
                </Button>
              )}
              {review && (
                <Button variant="primary" icon={Check} data-key="e" onClick={review}>
                  Mark as reviewed
                </Button>
              )}
              <IconButton icon={X} label="Close" onClick={closeDiff} />
            </div>
            {review && status && last && (
              <MergeReviewed
                status={status}
                throughEntryId={last.id}
                className="max-h-[35%] shrink-0 overflow-y-auto border-b px-4 py-2 shows-keys"
              />
            )}
            <ChangeReview agentId={agentId} scope={scope} changes={changes} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
