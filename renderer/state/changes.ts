import { create } from 'zustand';
import type { ChangeScope, ChangeSet, UndoRequest } from '../../shared/api/changes.ts';
import { counted } from '../../shared/format.ts';
import { attempt } from './api.ts';
import { usePushCount } from './push-count.ts';
import { type Query, useQuery } from './query.ts';
import { toast, toastProblem } from './toasts.ts';

const NAMED_CONFLICTS = 5;

export type UndoTarget = Partial<Omit<UndoRequest, 'force'>>;

interface ChangeDialogs {
  diff: { agentId: number; scope: ChangeScope } | null;
  undo: { agentId: number; target: UndoTarget } | null;
}

export const useChangeDialogs = create<ChangeDialogs>(() => ({ diff: null, undo: null }));

/** Kept current as turns end and are undone, redone or reviewed. */
export function useChanges(agentId: number, scope: ChangeScope): Query<ChangeSet> {
  return useQuery('changes.list', { agentId, scope }, usePushCount('changes', agentId));
}

export function openDiff(agentId: number, entryId: number): void {
  openChanges(agentId, { kind: 'turn', entryId });
}

export function openChanges(agentId: number, scope: ChangeScope): void {
  useChangeDialogs.setState({ diff: { agentId, scope } });
}

export function closeDiff(): void {
  useChangeDialogs.setState({ diff: null });
}

/** Opens the preview, from which the person undoes it. */
export function askToUndo(agentId: number, target: UndoTarget): void {
  useChangeDialogs.setState({ undo: { agentId, target } });
}

/** An undo that waited for a tick may end while the preview of another is open. */
export function closeUndo(target: UndoTarget): void {
  if (useChangeDialogs.getState().undo?.target === target) useChangeDialogs.setState({ undo: null });
}

export async function redo(agentId: number, entryId: number): Promise<void> {
  const redone = await attempt('changes.redo', { agentId, entryId });
  if (!redone.ok) return;
  const { isDone, files, conflicts } = redone.value;
  if (isDone) {
    toast(`Brought back the changes to ${counted(files.length, 'file')}`);
    return;
  }
  const named = conflicts.slice(0, NAMED_CONFLICTS).map(({ path, reason }) => `${path} ${reason}`);
  if (conflicts.length > named.length) named.push(`and ${counted(conflicts.length - named.length, 'more file')}`);
  toastProblem({
    code: 'undo',
    cause: `Nothing was redone: ${named.join('; ')}.`,
    remedy: 'Take back those later changes first.',
  });
}

export async function markReviewed(agentId: number, throughEntryId: number): Promise<void> {
  await attempt('changes.markReviewed', { agentId, throughEntryId }, 'Marked as reviewed');
}
