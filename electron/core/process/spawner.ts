import { createFamily, type Root } from './family.ts';
import { newSpawnerId } from './marker.ts';
import { createReaper } from './reaper.ts';
import { runToEnd, type RunCommand, type RunResult } from './run.ts';
import { neverStarted, spawnMarked, type Command, type Spawned } from './spawned.ts';
import { sweep } from './sweep.ts';

export type { RunCommand, RunResult } from './run.ts';
export type { Command, Exit, ProcessInfo, Spawned } from './spawned.ts';

export interface Spawner {
  /** Store it before the first spawn, so that the next supervisor can pass it to `sweepAbandoned`. */
  id: string;
  spawn(command: Command): Spawned;
  /** Runs a command to its end, and leaves nothing of it behind. Never rejects. */
  run(command: RunCommand): Promise<RunResult>;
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

/** One for each supervisor. */
export function createSpawner({ reaperScript, warn = () => undefined }: SpawnerOptions): Spawner {
  const id = newSpawnerId();
  const reaper = createReaper({ script: reaperScript, spawnerId: id, warn });
  const unended = new Set<Spawned>();
  const roots = new Map<number, Root>();
  let lastSerial = 0;
  let closed = false;

  function spawn(command: Command): Spawned {
    if (closed) return neverStarted('Tickwork is shutting down.');
    const serial = ++lastSerial;
    // The reaper comes first, so that there is no moment with a child and no reaper.
    reaper.guard([...roots.values()]);
    const spawned = spawnMarked(command, {
      spawnerId: id,
      serial,
      warn,
      onRoot: (root) => {
        if (root) roots.set(serial, root);
        else roots.delete(serial);
        reaper.guard([...roots.values()]);
      },
      onEnded: () => unended.delete(spawned),
    });
    unended.add(spawned);
    return spawned;
  }

  async function sweepAbandoned(spawnerId: string): Promise<void> {
    const survivors = await sweep(createFamily({ spawnerId, serial: null }));
    if (survivors.length > 0) warn(`Could not end these processes of an earlier launch: ${survivors.join(', ')}`);
  }

  async function close(): Promise<void> {
    closed = true;
    await Promise.all([...unended].map((spawned) => spawned.end()));
    await reaper.dismiss();
  }

  return { id, spawn, run: (command) => runToEnd(spawn(command), command), sweepAbandoned, close };
}
