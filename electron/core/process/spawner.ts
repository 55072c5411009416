import { fail, messageOf, type Result } from '../../../shared/problem.ts';
import { createFamily, type Root } from './family.ts';
import { newSpawnerId } from './marker.ts';
import { loadPtyModule, type Pty, type PtyCommand, spawnOnPty } from './pty.ts';
import { createReaper } from './reaper.ts';
import { type RunCommand, type RunResult, runToEnd } from './run.ts';
import { removeScratchFolder } from './scratch-folder.ts';
import { type Command, neverStarted, type Spawned, spawnMarked } from './spawned.ts';
import { Standby } from './standby.ts';
import { sweep } from './sweep.ts';
import type { SpawnContext, Tracked } from './track.ts';

export type { RunCommand, RunResult } from './run.ts';
export type { Command, Spawned } from './spawned.ts';

export interface Spawner {
  /** Store it before the first spawn, so that the next supervisor can pass it to `sweepAbandoned`. */
  id: string;
  spawn(command: Command): Spawned;
  /** As `spawn`, on a terminal of its own. */
  spawnOnPty(command: PtyCommand): Promise<Result<Pty>>;
  /** Runs a command to its end, and leaves nothing of it behind. Never rejects. */
  run(command: RunCommand): Promise<RunResult>;
  /** For the snapshots' runs of git, which are many and short. */
  standby: Pick<Standby, 'run'>;
  /** Ends all that a dead supervisor's spawner started, and resolves when it is gone. */
  sweepAbandoned(spawnerId: string): Promise<void>;
  /** Ends everything, the reaper too. Later spawns fail. */
  close(): Promise<void>;
}

export interface SpawnerOptions {
  reaperScript: string;
  /** For the log: a reaper that died, or a process that could not be ended. */
  warn?: (message: string) => void;
}

const SHUTTING_DOWN = 'Tickwork is shutting down.';

/** One for each supervisor. */
export function createSpawner({ reaperScript, warn = () => undefined }: SpawnerOptions): Spawner {
  const id = newSpawnerId();
  const reaper = createReaper({ script: reaperScript, spawnerId: id, warn });
  const standby = new Standby(id);
  const unended = new Set<Tracked>();
  const roots = new Map<number, Root>();
  let lastSerial = 0;
  let closed = false;

  function spawn(command: Command): Spawned {
    if (closed) return neverStarted(SHUTTING_DOWN);
    const spawned: Spawned = spawnMarked(
      command,
      beforeSpawn(() => unended.delete(spawned)),
    );
    unended.add(spawned);
    return spawned;
  }

  async function spawnTerminal(command: PtyCommand): Promise<Result<Pty>> {
    const module = await loadPtyModule();
    if (!module.ok) return module;
    if (closed) return fail('closing', SHUTTING_DOWN, 'Try again once it is back.');
    const pty: Result<Pty> = spawnOnPty(
      module.value,
      command,
      beforeSpawn(() => pty.ok && unended.delete(pty.value)),
    );
    if (pty.ok) unended.add(pty.value);
    return pty;
  }

  function beforeSpawn(onEnded: () => void): SpawnContext {
    const serial = ++lastSerial;
    // The reaper comes first, so that there is no moment with a child and no reaper.
    reaper.guard([...roots.values()]);
    const onRoot = (root: Root | null): void => {
      if (root) roots.set(serial, root);
      else roots.delete(serial);
      reaper.guard([...roots.values()]);
    };
    return { spawnerId: id, serial, warn, onRoot, onEnded };
  }

  async function sweepAbandoned(spawnerId: string): Promise<void> {
    const survivors = await sweep(createFamily({ spawnerId, serial: null }));
    if (survivors.length > 0) warn(`Could not end these processes of an earlier launch: ${survivors.join(', ')}`);
    await removeScratch(spawnerId);
  }

  async function close(): Promise<void> {
    closed = true;
    await Promise.all([...unended].map((spawned) => spawned.end()));
    await Promise.all([standby.close(), removeScratch(id)]);
    await reaper.dismiss();
  }

  function removeScratch(spawnerId: string): Promise<void> {
    return removeScratchFolder(spawnerId).catch((error: unknown) =>
      warn(`Could not remove a scratch folder: ${messageOf(error)}`),
    );
  }

  return {
    id,
    spawn,
    spawnOnPty: spawnTerminal,
    run: (command) => runToEnd(spawn(command), command),
    standby,
    sweepAbandoned,
    close,
  };
}
