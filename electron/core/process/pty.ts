import { chmod } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { join } from 'node:path';
import type * as NodePty from 'node-pty';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { markerVariable } from './marker.ts';
import type { Command } from './spawned.ts';
import { sendSignal } from './sweep.ts';
import { type Exit, type SpawnContext, track, type Tracked } from './track.ts';

export interface PtyCommand extends Omit<Command, 'shell'> {
  columns: number;
  rows: number;
  onOutput: (text: string) => void;
}

/** Writing to or resizing a dead one is no error. */
export interface Pty extends Tracked {
  write: (text: string) => void;
  resize: (columns: number, rows: number) => void;
}

/** The one native module. All else works where it could not be built, so it is loaded at first use. */
export async function loadPtyModule(): Promise<Result<typeof NodePty>> {
  try {
    if (process.platform === 'darwin') await makeHelperRunnable();
    return ok(await import('node-pty'));
  } catch (error) {
    return fail(
      'no-terminal',
      `The terminal's native module, node-pty, did not load (${messageOf(error).split('\n')[0] ?? ''}).`,
      'Install Python, make and a C++ compiler. Then run `npm ci` in a checkout, or else install Tickwork again with npm and --allow-scripts=node-pty, and restart it.',
    );
  }
}

/** node-pty 1.1 is published without the right to run its helper for macOS, and then opens no terminal. */
async function makeHelperRunnable(): Promise<void> {
  const manifest = createRequire(import.meta.url).resolve('node-pty/package.json');
  // A packaged app cannot be changed, and has the right already.
  await chmod(join(manifest, `../prebuilds/darwin-${process.arch}/spawn-helper`), 0o755).catch(() => undefined);
}

export function spawnOnPty(module: typeof NodePty, command: PtyCommand, context: SpawnContext): Result<Pty> {
  const { file, args, cwd, columns, rows, onOutput } = command;
  const env = { ...command.env, COLORTERM: 'truecolor', [markerVariable(context.spawnerId)]: String(context.serial) };
  const notBeforeMs = Date.now();
  let child: NodePty.IPty;
  try {
    child = module.spawn(file, args, { name: 'xterm-256color', cols: columns, rows, cwd, env });
  } catch (error) {
    return fail('no-terminal', `A terminal could not be opened (${messageOf(error)}).`, 'Try again.');
  }
  child.onData(onOutput);
  const died = new Promise<Exit>((resolve) => {
    child.onExit(({ exitCode, signal }) => {
      const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? null;
      resolve({ code: name === null ? exitCode : null, signal: name, error: null });
    });
  });

  function kill(signal: NodeJS.Signals): void {
    if (process.platform !== 'win32') child.kill(signal);
    // There node-pty takes no signal, may close its console only once, and puts that off until the first output.
    else if (signal === 'SIGTERM') child.kill();
    else sendSignal(child.pid, signal);
  }

  function resize(newColumns: number, newRows: number): void {
    try {
      child.resize(newColumns, newRows);
    } catch {
      // The terminal closes a moment before its exit is reported.
    }
  }

  const root = { pid: child.pid, notBeforeMs, notAfterMs: Date.now() };
  return ok({ ...track({ root, died, kill }, context), write: (text) => child.write(text), resize });
}
