import { spawn } from 'node:child_process';
import { markerVariable, TRUSTED_SERIAL } from './marker.ts';
import type { Command } from './spawned.ts';
import type { Exit } from './track.ts';

export interface TrustedCommand extends Omit<Command, 'shell'> {
  input?: Buffer | string;
  timeoutMs: number;
}

export interface TrustedResult extends Exit {
  stdout: Buffer;
  stderr: string;
}

let freeTurn: Promise<void> = Promise.resolve();

/**
 * For a program that runs nothing of an agent's and leaves nothing behind. That spares the searches of the process
 * table, which take longer than a quick program does. It is marked, so it is ended with a supervisor that dies.
 */
export async function runTrusted(command: TrustedCommand, spawnerId: string): Promise<TrustedResult> {
  await turnToStart();
  const { file, args, cwd, env, input, timeoutMs } = command;
  const child = spawn(file, args, {
    cwd,
    env: { ...env, [markerVariable(spawnerId)]: TRUSTED_SERIAL },
    timeout: timeoutMs,
    // A group of its own keeps a terminal's Ctrl-C from it. On Windows this would open a console instead.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  return new Promise((resolve) => {
    const end = (exit: Exit): void =>
      resolve({ ...exit, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    child.on('error', ({ message }) => end({ code: null, signal: null, error: message }));
    child.on('close', (code, signal) => end({ code, signal, error: null }));
    // One that could not be started may have no pipes.
    if (child.pid === undefined) return;
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.stdin.on('error', () => undefined).end(input);
  });
}

/**
 * One start for each turn of the event loop. A start blocks this process for milliseconds, so those of twenty agents'
 * snapshots in a row would hold up every agent's output.
 */
function turnToStart(): Promise<void> {
  const turn = freeTurn;
  freeTurn = turn.then(() => new Promise((resolve) => setImmediate(resolve)));
  return turn;
}
