import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../../shared/problem.ts';
import { createFamily, type Root } from './family.ts';
import { startOf } from './proc-folder.ts';
import type { ProcessDetails, ProcessEntry } from './process-entry.ts';
import { sweep } from './sweep.ts';

export interface Exit {
  code: number | null;
  signal: string | null;
  /** Why it could not be started. */
  error: string | null;
}

export interface ProcessInfo extends ProcessDetails {
  pid: number;
  parentPid: number;
  /** `argv`, joined by spaces. */
  command: string;
}

export interface Tracked {
  /** Resolves on the process's own exit, once its output has been delivered. Never rejects. */
  exited: Promise<Exit>;
  /** Ends the process and all that it started, and resolves when they are gone. Call it after a natural exit too. */
  end: () => Promise<void>;
  /** Itself and all that it started. Callers of one moment may share a reading of the table. */
  processes: (reading?: Promise<ProcessEntry[]>) => Promise<ProcessInfo[]>;
}

export interface SpawnContext {
  spawnerId: string;
  serial: number;
  warn: (message: string) => void;
  /** Called with the root at the spawn, and with null at its exit. */
  onRoot?: (root: Root | null) => void;
  onEnded?: () => void;
}

/** A process that has just been started with its marker, on pipes or on a terminal. */
interface Started {
  root: Root;
  died: Promise<Exit>;
  kill: (signal: 'SIGTERM' | 'SIGKILL') => void;
  /** Delivers what is left of its output. */
  drain?: () => Promise<unknown>;
}

/** `claude` ends its own tools and saves its conversation in about 0.2 s. This allows for a loaded machine. */
const KILL_GRACE_MS = 3000;
/** What outlives SIGKILL this long is stuck in the kernel, and must not hold up Stop or Quit. */
const GIVE_UP_MS = 15_000;

/** Keeps track of all that a process starts, so that all of it can be listed and ended. */
export function track({ root, died, kill, drain }: Started, context: SpawnContext): Tracked {
  const { spawnerId, serial, warn, onRoot, onEnded } = context;
  const family = createFamily({ spawnerId, serial }, startOf(root.pid));
  family.roots.add(root);
  onRoot?.(root);

  const complain = (error: unknown): [] => {
    warn(`Could not list the processes under ${String(root.pid)}: ${messageOf(error)}`);
    return [];
  };
  const groupRecorded = died.then(async () => {
    root.diedAtMs = Date.now();
    // The last moment at which the group's id is sure to be ours.
    const lastLook = family.members().catch(complain);
    family.roots.delete(root);
    onRoot?.(null);
    return lastLook;
  });
  const exited = died.then(async (exit) => {
    await drain?.();
    return exit;
  });

  async function endFamily(): Promise<void> {
    // Look first: the process's death cuts the line to descendants that carry no marker.
    if (family.roots.has(root)) await family.members().catch(complain);
    if (family.roots.has(root)) {
      kill('SIGTERM');
      const killTimer = setTimeout(kill, KILL_GRACE_MS, 'SIGKILL');
      const exit = await Promise.race([died, delay(GIVE_UP_MS, null, { ref: false })]);
      clearTimeout(killTimer);
      if (exit === null) {
        await sweep(family).catch(complain);
        warn(`Could not end process ${String(root.pid)}`);
        return;
      }
    }
    // A second look finds what was forked during the first. On Windows it costs a PowerShell, and cannot find that.
    const isOver = (await groupRecorded).length === 0 && process.platform === 'win32';
    const survivors = isOver ? [] : await sweep(family).catch(complain);
    if (survivors.length > 0) warn(`Could not end these processes: ${survivors.join(', ')}`);
    await exited;
    onEnded?.();
  }

  async function processes(reading?: Promise<ProcessEntry[]>): Promise<ProcessInfo[]> {
    const members = await family.members(reading).catch(complain);
    return Promise.all(
      members.map(async (member) => {
        const details = await member.details();
        return { pid: member.pid, parentPid: member.parentPid, command: details.argv.join(' '), ...details };
      }),
    );
  }

  let ending: Promise<void> | undefined;
  return { exited, end: () => (ending ??= endFamily()), processes };
}

export function describeExit({ code, signal, error }: Exit): string {
  return error ?? signal ?? `exit code ${String(code)}`;
}
