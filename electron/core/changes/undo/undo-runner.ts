import { join } from 'node:path';
import { listedBriefly, namedTurns } from '../../../../shared/change-words.ts';
import { describeProblem } from '../../../../shared/problem.ts';
import type { GitSurroundings } from '../../git/git.ts';
import type { Journal } from '../../journal/journal.ts';
import { type AgentStore, commitNow } from '../../store/agent-store.ts';
import { beginOwnWrites, endOwnWrites } from '../../store/own-writes.ts';
import { countChanges, listTurnChanges, setUndonePaths } from '../../store/turn-changes.ts';
import { insertUndo, listUndos, setUndoState, startRedo } from '../../store/undos.ts';
import { treesOf } from '../diff/sum.ts';
import { shownPath } from '../paths.ts';
import { recordOf } from '../records.ts';
import type { SnapshotStore } from '../snapshots/snapshot-store.ts';
import { attempt, Trouble } from '../trouble.ts';
import { applyPlan, backwards } from './apply.ts';
import { bringBranchAlong } from './branch.ts';
import { type UndoRecord, undoRecordOf } from './undo-record.ts';

interface Needs {
  store: AgentStore;
  snapshots: Pick<SnapshotStore, 'git' | 'cameraFor'>;
  journal: Pick<Journal, 'note'>;
  gitSurroundings: () => Promise<GitSurroundings>;
  onDone: (entryIds: number[]) => void;
}

type Direction = 'undoing' | 'redoing';

/** Stores what an undo or a redo will write, and only then writes it, so that the next launch can finish it. */
export class UndoRunner {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async undo(record: UndoRecord): Promise<void> {
    const { store, snapshots } = this.#needs;
    const trees = await treesOf(snapshots.git, record.plan.files);
    const row = { agentId: store.agentId, trees, body: JSON.stringify(record) };
    await this.#carryOut(
      this.#commit(() => insertUndo(store.database, row)),
      'undoing',
      record,
    );
  }

  async redo(id: number, record: UndoRecord): Promise<void> {
    await this.#storePlan(id, record);
    await this.#carryOut(id, 'redoing', record);
  }

  async finishCutOff(): Promise<void> {
    const { store, journal } = this.#needs;
    for (const direction of ['undoing', 'redoing'] as const) {
      for (const row of listUndos(store.database, store.agentId, direction)) {
        const finished = await attempt(() => this.#carryOut(row.id, direction, undoRecordOf(row)));
        if (!finished.ok)
          journal.note(
            'warning',
            `An undo was cut off, and could not be finished. ${describeProblem(finished.problem)}`,
          );
      }
    }
  }

  async #carryOut(id: number, direction: Direction, record: UndoRecord): Promise<void> {
    const { store, snapshots, journal, onDone } = this.#needs;
    const { database, writes, agentId } = store;
    const { folder, plan, plannedAt, turns } = record;
    const isUndo = direction === 'undoing';
    const paths = plan.files.map(({ path }) => shownPath(path));
    this.#commit(() =>
      beginOwnWrites(
        database,
        agentId,
        paths.map((path) => join(folder, path)),
        plannedAt,
      ),
    );
    try {
      // It refuses a folder that has become a link.
      await snapshots.cameraFor(folder);
      await applyPlan(snapshots.git, folder, plan);
    } catch (error) {
      // The files are as they were, so a redo can be asked for again.
      if (!isUndo) await this.#storePlan(id, { ...record, plan: backwards(plan) });
      writes.add(() => setUndoState(database, id, isUndo ? 'redone' : 'undone'));
      throw error;
    } finally {
      const endedAt = Date.now();
      writes.add(() => endOwnWrites(database, agentId, plannedAt, endedAt));
      writes.flush();
    }
    await this.#bringBranchAlong(record, `${isUndo ? 'Undo' : 'Redo'} ${namedTurns(turns)}`);
    writes.add(() => {
      setUndoState(database, id, isUndo ? 'undone' : 'redone');
      this.#mark(record, isUndo);
    });
    journal.note(
      'info',
      `${isUndo ? 'Undid' : 'Redid'} ${namedTurns(turns)}: ${listedBriefly(paths) || 'no file had to change'}`,
    );
    writes.flush();
    onDone(turns.map((turn) => turn.id));
  }

  async #storePlan(id: number, record: UndoRecord): Promise<void> {
    const { store, snapshots } = this.#needs;
    const trees = await treesOf(snapshots.git, record.plan.files);
    this.#commit(() => startRedo(store.database, id, { trees, body: JSON.stringify(record) }));
  }

  async #bringBranchAlong({ folder, branch, plan }: UndoRecord, subject: string): Promise<void> {
    if (branch === null) return;
    const { snapshots, journal, gitSurroundings } = this.#needs;
    const place = { folder, around: await gitSurroundings() };
    const brought = await attempt(() =>
      snapshots.git.withScratch((scratch) => bringBranchAlong(place, branch, { moves: plan.files, subject, scratch })),
    );
    if (!brought.ok)
      journal.note('warning', `The files have changed, but not ${branch.name}. ${describeProblem(brought.problem)}`);
  }

  #mark({ marks }: UndoRecord, isUndone: boolean): void {
    const { database, agentId } = this.#needs.store;
    for (const { changeId, entryId, paths } of marks) {
      const row = listTurnChanges(database, agentId, { kind: 'turn', entryId }).find(({ id }) => id === changeId);
      if (row === undefined) continue;
      const { undone } = recordOf(row);
      setUndonePaths(database, changeId, [
        ...(isUndone ? undone.union(new Set(paths)) : undone.difference(new Set(paths))),
      ]);
      countChanges(database, entryId);
    }
  }

  #commit<Value>(write: () => Value): Value {
    const result = commitNow(this.#needs.store, write);
    if (!result.ok) throw new Trouble(result.problem.code, result.problem.cause, result.problem.remedy);
    return result.value;
  }
}
