import { PassThrough, Readable, type Writable } from 'node:stream';
import { execa, type ResultPromise } from 'execa';
import { messageOf } from '../../../shared/problem.ts';
import { markerVariable } from './marker.ts';
import { relayOutput } from './output-relay.ts';
import { type Exit, type SpawnContext, track, type Tracked } from './track.ts';

export interface Command {
  file: string;
  args: string[];
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
  /** `file` is a command line for the system's shell. */
  shell?: boolean;
}

export interface Spawned extends Tracked {
  pid: number | undefined;
  /** Writing to a dead process is no error. */
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
}

export function spawnMarked(command: Command, context: SpawnContext): Spawned {
  const { spawnerId, serial, onEnded } = context;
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

  stdin.on('error', () => undefined);
  const stdout = relayOutput(subprocess.stdout);
  const stderr = relayOutput(subprocess.stderr);
  const died = new Promise<Exit>((resolve) => {
    child.once('exit', (code, signal) => {
      resolve({ code, signal, error: null });
    });
  });
  const root = { pid, notBeforeMs, notAfterMs: Date.now() };
  const drain = (): Promise<unknown> => Promise.all([stdout.finish(), stderr.finish()]);
  const tracked = track({ root, died, kill: (signal) => child.kill(signal), drain }, context);
  return { ...tracked, pid, stdin, stdout: stdout.stream, stderr: stderr.stream };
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
