import { describeProblem } from '../../../shared/problem.ts';
import type { SandboxSetting } from '../../../shared/sandbox/rules.ts';
import type { GitSurroundings } from '../git/git.ts';
import type { Journal } from '../journal/journal.ts';
import type { Spawner } from '../process/spawner.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { selectEntries } from '../store/entries.ts';
import { hostsOpenTo } from './calls.ts';
import { Changes } from './changes.ts';
import { Diffs } from './diff/diffs.ts';
import { Review } from './review.ts';
import { CAPS, megabytes } from './snapshots/caps.ts';
import { SnapshotStore } from './snapshots/snapshot-store.ts';
import { tidy } from './snapshots/tidy.ts';
import { Stretches } from './stretches.ts';
import { attempt } from './trouble.ts';
import { TurnFollower } from './turn-follower.ts';
import { UndoRunner } from './undo/undo-runner.ts';
import { Undoer } from './undo/undoer.ts';

export interface ChangesNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'append' | 'note' | 'log' | 'shown' | 'announce'>;
  dataFolder: string;
  spawner: Pick<Spawner, 'id' | 'run' | 'standby'>;
  baseEnv: () => Promise<Record<string, string>>;
  workplace: { cwd: string; worktree: { path: string; branch: string } | null };
  takesSnapshots: () => boolean;
  hasBackgroundTasks: () => boolean;
  sandbox: () => SandboxSetting;
  /** Hands the journal the secrets of the agent's environment and servers. */
  readSecrets: () => Promise<unknown>;
  /** The number of unreviewed turns may have changed. */
  onChange: () => void;
}

/** Measuring the store takes a run of git. */
export const RECORDS_PER_TIDY = 20;

export function buildChanges(needs: ChangesNeeds): Changes {
  const { store, journal, dataFolder, spawner, baseEnv, workplace, hasBackgroundTasks } = needs;
  const { database, agentId } = store;
  const cwd = (): string => workplace.cwd;
  const gitSurroundings = async (): Promise<GitSurroundings> => ({ spawner, env: await baseEnv() });
  const snapshots = new SnapshotStore({ agentId, dataFolder, standby: spawner.standby, baseEnv });
  const masker = async (): Promise<(text: string) => string> => {
    await needs.readSecrets();
    return (text) => journal.shown(text);
  };
  const diffs = new Diffs({ store, snapshots, masker });
  const review = new Review(store, () => announce([]));
  let records = 0;
  const onRecorded = (entryId: number): void => {
    announce([entryId]);
    if (records++ % RECORDS_PER_TIDY === 0) void tidyStore();
  };
  const openHosts = (): string[] => hostsOpenTo(needs.sandbox());
  const stretches = new Stretches({ store, snapshots, journal, cwd, gitSurroundings, openHosts, onRecorded });
  const inLine = (work: () => Promise<void>): Promise<void> =>
    snapshots.inLine(async () => {
      const done = await attempt(work);
      if (!done.ok) journal.log(`Snapshots: ${describeProblem(done.problem)}`);
    });
  const follower = new TurnFollower({ stretches, inLine, isOn: needs.takesSnapshots, hasBackgroundTasks });
  const runner = new UndoRunner({ store, snapshots, journal, gitSurroundings, onDone: announce });
  const undoer = new Undoer({ store, snapshots, runner, worktree: () => workplace.worktree, gitSurroundings });

  function announce(entryIds: number[]): void {
    const entries = entryIds.flatMap((id) => selectEntries(database, 'WHERE id = ? AND ended_at IS NOT NULL', id));
    diffs.forget();
    review.forget();
    journal.announce({ type: 'changes', agentId, entries });
    needs.onChange();
  }

  function tidyStore(): Promise<void> {
    return inLine(async () => {
      const { unreviewedTurns } = review;
      const inUse = stretches.open ? [stretches.open.before.tree] : [];
      const hasDropped = await tidy({ git: snapshots.git, store, inUse, maxBytes: CAPS.storeBytes });
      if (hasDropped)
        journal.note(
          'info',
          `Its snapshots passed ${megabytes(CAPS.storeBytes)}, so the oldest ticks can no longer be undone`,
        );
      diffs.forget();
      review.forget();
      if (hasDropped || review.unreviewedTurns !== unreviewedTurns) announce([]);
    });
  }

  return new Changes({
    store,
    snapshots,
    stretches,
    follower,
    undoer,
    runner,
    diffs,
    review,
    cwd,
    inLine,
    tidy: tidyStore,
  });
}
