import { PassThrough, Readable, type Writable } from 'node:stream';
import { execa, type ResultPromise } from 'execa';
import { messageOf } from '../../../shared/problem.ts';
import { createFamily, type Root } from './family.ts';
import { markerVariable } from './marker.ts';
import { relayOutput } from './output-relay.ts';
import type { ProcessDetails } from './process-table.ts';
import { sweep } from './sweep.ts';

export interface Command {
  file: string;
  args: string[];
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
  /** `file` is a command line for the system's shell. */
  shell?: boolean;
}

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

export interface Spawned {
  pid: number | undefined;
  /** Writing to a dead process is no error. */
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Resolves on the process's own exit, once its output has been delivered. Never rejects. */
  exited: Promise<Exit>;
  /** Ends the process and all that it started, and resolves when they are gone. Call it after a natural exit too. */
  end(): Promise<void>;
  /** Itself and all that it started. */
  processes(): Promise<ProcessInfo[]>;
}

export interface SpawnContext {
  spawnerId: string;
  serial: number;
  warn: (message: string) => void;
  /** Called with the root at the spawn, and with null at its exit. */
  onRoot?: (root: Root | null) => void;
  onEnded?: () => void;
}

/** `claude` ends its own tools and saves its conversation in about 0.2 s. This allows for a loaded machine. */
const KILL_GRACE_MS = 3000;

export function spawnMarked(command: Command, context: SpawnContext): Spawned {
  const { spawnerId, serial, warn, onRoot, onEnded } = context;
  const notBeforeMs = Date.now();
  let subprocess: ReturnType<typeof launch>;
  try {
    subprocess = launch(command, { [markerVariable(spawnerId)]: String(serial) });
  } catch (error) {
    return neverStarted(messageOf(error), onEnded);
  }
  const { pid, stdin, nodeChildProcess: child } = subprocess;
  if (pid === undefined) {
    return neverStarted(
      subprocess.then((result) => result.originalMessage ?? 'The process could not be started.'),
      onEnded,
    );
  }

  const family = createFamily({ spawnerId, serial });
  const root = { pid, notBeforeMs, notAfterMs: Date.now() };
  family.roots.add(root);
  onRoot?.(root);
  stdin.on('error', () => undefined);
  const stdout = relayOutput(subprocess.stdout);
  const stderr = relayOutput(subprocess.stderr);

  const complain = (error: unknown): [] => {
    warn(`Could not list the processes under ${String(pid)}: ${messageOf(error)}`);
    return [];
  };
  const died = new Promise<Exit>((resolve) => {
    child.once('exit', (code, signal) => {
      resolve({ code, signal, error: null });
    });
  });
  const groupRecorded = died.then(async () => {
    // The last moment at which the group's id is sure to be ours.
    const lastLook = family.members().catch(complain);
    family.roots.delete(root);
    onRoot?.(null);
    await lastLook;
  });
  const exited = died.then(async (exit) => {
    await Promise.all([stdout.finish(), stderr.finish()]);
    return exit;
  });

  async function endFamily(): Promise<void> {
    if (child.exitCode === null && child.signalCode === null) {
      // Look first: the process's death cuts the line to descendants that carry no marker.
      await family.members().catch(complain);
      child.kill('SIGTERM');
      const killTimer = setTimeout(() => child.kill('SIGKILL'), KILL_GRACE_MS);
      await died;
      clearTimeout(killTimer);
    }
    await groupRecorded;
    const survivors = await sweep(family).catch(complain);
    if (survivors.length > 0) warn(`Could not end these processes: ${survivors.join(', ')}`);
    await exited;
    onEnded?.();
  }

  async function processes(): Promise<ProcessInfo[]> {
    const members = await family.members().catch(complain);
    return Promise.all(
      members.map(async (member) => {
        const details = await member.details();
        return { pid: member.pid, parentPid: member.parentPid, command: details.argv.join(' '), ...details };
      }),
    );
  }

  let ending: Promise<void> | undefined;
  const end = (): Promise<void> => (ending ??= endFamily());
  return { pid, stdin, stdout: stdout.stream, stderr: stderr.stream, exited, end, processes };
}

export function neverStarted(reason: string | Promise<string>, onEnded?: () => void): Spawned {
  const exited = Promise.resolve(reason).then((error) => {
    onEnded?.();
    return { code: null, signal: null, error };
  });
  return {
    pid: undefined,
    stdin: new PassThrough().on('error', () => undefined).resume(),
    stdout: Readable.from([]),
    stderr: Readable.from([]),
    exited,
    end: () => exited.then(() => undefined),
    processes: () => Promise.resolve([]),
  };
}

const LAUNCH_OPTIONS = {
  extendEnv: false,
  buffer: false,
  reject: false,
  // A group of its own keeps a terminal's Ctrl-C from it. On Windows this would open a console instead.
  detached: process.platform !== 'win32',
} as const;

function launch(command: Command, marker: Record<string, string>): ResultPromise<typeof LAUNCH_OPTIONS> {
  const { file, args, cwd, env, shell = false } = command;
  return execa(file, args, { ...LAUNCH_OPTIONS, cwd, shell, env: { ...env, ...marker } });
}
