import type { UndoReport, UndoRequest } from '../../../../shared/api/changes.ts';
import { isInside, realPath } from '../../files/real-path.ts';
import type { GitSurroundings } from '../../git/git.ts';
import type { AgentStore } from '../../store/agent-store.ts';
import { listUndos } from '../../store/undos.ts';
import { joinReach } from '../calls.ts';
import { pathsOf } from '../diff/difference.ts';
import { type Path, shownPath } from '../paths.ts';
import { notCoveredIn, type TurnRecord, turnsOf } from '../records.ts';
import type { SnapshotStore } from '../snapshots/snapshot-store.ts';
import { Trouble } from '../trouble.ts';
import { type BranchWork, planBranchWork } from './branch.ts';
import { type Proposal, propose } from './plan.ts';
import { select } from './selection.ts';
import { type UndoRecord, undoRecordOf } from './undo-record.ts';
import type { UndoRunner } from './undo-runner.ts';

interface Needs {
  store: AgentStore;
  snapshots: Pick<SnapshotStore, 'git' | 'cameraFor'>;
  runner: Pick<UndoRunner, 'undo' | 'redo'>;
  worktree: () => { path: string; branch: string } | null;
  gitSurroundings: () => Promise<GitSurroundings>;
}

/** Works out what an undo or a redo comes to, and has it carried out. Each method must be called in the store's line. */
export class Undoer {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async preview(request: UndoRequest): Promise<UndoReport> {
    return (await this.#plan(request)).report;
  }

  async undo(request: UndoRequest, by: string): Promise<UndoReport> {
    const { report, record } = await this.#plan(request);
    if (report.conflicts.length > 0) return report;
    await this.#needs.runner.undo({ ...record, by });
    return { ...report, isDone: true };
  }

  async redo(entryId: number | undefined): Promise<UndoReport> {
    const { store, snapshots, runner } = this.#needs;
    const row = listUndos(store.database, store.agentId, 'undone').find(
      (each) => entryId === undefined || undoRecordOf(each).turns.some(({ id }) => id === entryId),
    );
    if (row === undefined) {
      const cause = entryId === undefined ? 'Nothing is undone.' : 'Nothing of that tick is undone.';
      throw new Trouble('no-changes', cause, 'A redo takes back an undo.');
    }
    const undone = undoRecordOf(row);
    const proposal = await propose(snapshots.git, await snapshots.cameraFor(undone.folder), undone.plan, false);
    const record = { ...undone, plan: proposal.plan, plannedAt: Date.now() };
    const conflicts = proposal.conflicts.map((conflict) => ({ ...conflict, canForce: false }));
    if (conflicts.length === 0) await runner.redo(row.id, record);
    return { ...reportOf(proposal, record, []), conflicts, isDone: conflicts.length === 0 };
  }

  async #plan(request: UndoRequest): Promise<{ report: UndoReport; record: Omit<UndoRecord, 'by'> }> {
    const { store, snapshots } = this.#needs;
    const { folder, records } = select(store, request);
    const latestFirst = records.toReversed();
    const past = {
      files: latestFirst.flatMap(({ files, onlyCopies }) => {
        const staying = new Set(onlyCopies);
        return files.filter(({ path }) => !staying.has(path));
      }),
      guarded: records.flatMap(({ files, guarded }) => {
        const chosen = new Set(files.map(({ path }) => path));
        return guarded.filter(({ path }) => chosen.has(path));
      }),
      folders: latestFirst.flatMap(({ folders }) => folders),
    };
    const proposal = await propose(snapshots.git, await snapshots.cameraFor(folder), past, request.force);
    const changing = records.filter(({ files }) => files.length > 0);
    const record = {
      folder,
      turns: turnsOf(changing),
      marks: changing.map(({ id, turn, files }) => ({
        changeId: id,
        entryId: turn.id,
        paths: files.map(({ path }) => path),
      })),
      plan: proposal.plan,
      branch: await this.#planBranch(folder, records, [...proposal.actions.keys()]),
      plannedAt: Date.now(),
    };
    return { report: reportOf(proposal, record, records), record };
  }

  async #planBranch(folder: string, records: TurnRecord[], paths: Path[]): Promise<BranchWork | null> {
    const worktree = this.#needs.worktree();
    if (worktree === null || !isInside(realPath(worktree.path), folder)) return null;
    const place = { folder, around: await this.#needs.gitSurroundings() };
    return planBranchWork(place, worktree.branch, records[0]?.head ?? null, paths);
  }
}

function reportOf(
  { actions, conflicts }: Proposal,
  { turns, plan, branch }: Omit<UndoRecord, 'by'>,
  records: TurnRecord[],
): UndoReport {
  const changes = records.flatMap(({ files }) => files);
  const doubted = new Set(changes.filter(({ isPlainlyWritten }) => !isPlainlyWritten).flatMap(pathsOf));
  return {
    isDone: false,
    turns,
    files: plan.files.map(({ path }) => ({
      path: shownPath(path),
      action: actions.get(path) ?? 'restore',
      isPlainlyWritten: !doubted.has(path),
    })),
    conflicts,
    notCovered: notCoveredIn(records),
    commits: records.flatMap(({ commits }) => commits),
    branch: branch && branch.paths.length > 0 ? branch.name : null,
    beyondReach: joinReach(records.map(({ beyondReach }) => beyondReach)),
  };
}
