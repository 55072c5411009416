import type { changeMethods } from '../../../../shared/api/changes.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { agentFinder, type Handlers } from './handler.ts';

export function changeHandlers(fleet: Pick<Fleet, 'get'>): Handlers<keyof typeof changeMethods> {
  const withAgent = agentFinder(fleet);
  return {
    'changes.list': withAgent(async ({ changes }, { scope }) => {
      await changes.recover();
      return changes.diffs.list(scope);
    }),
    'changes.file': withAgent(({ changes }, { scope, path }) => changes.diffs.file(scope, path)),
    'changes.patch': withAgent(({ changes }, { scope }) => changes.diffs.patch(scope)),
    'changes.markReviewed': withAgent(({ changes }, { throughEntryId }) => changes.review.mark(throughEntryId)),
    'changes.previewUndo': withAgent(({ changes }, request) => changes.previewUndo(request)),
    'changes.undo': withAgent(({ changes }, request, withdrawn) => changes.undo(request, withdrawn)),
    'changes.redo': withAgent(({ changes }, { entryId }, withdrawn) => changes.redo(entryId, withdrawn)),
  };
}
