import { spawn } from 'node:child_process';
import { markerVariable } from './marker.ts';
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

/** No spawn has it, so no other's end takes this one for its own. */
const SERIAL = '0';

/**
 * For a program that runs nothing of an agent's and leaves nothing behind. That spares the searches of the process
 * table, which take longer than a quick program does. It is marked, so it is ended with a supervisor that dies.
 */
export function runTrusted(command: TrustedCommand, spawnerId: string): Promise<TrustedResult> {
  const { file, args, cwd, env, input, timeoutMs } = command;
  const child = spawn(file, args, {
    cwd,
    env: { ...env, [markerVariable(spawnerId)]: SERIAL },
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
