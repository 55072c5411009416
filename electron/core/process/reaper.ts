import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { Writable } from 'node:stream';
import type { Root } from './family.ts';
import { reaperCommand } from './reaper-command.ts';

export interface Reaper {
  /** Starts the reaper if none is running, and tells it which spawns are alive. */
  guard(roots: Root[]): void;
  dismiss(): Promise<void>;
}

interface ReaperOptions {
  script: string;
  spawnerId: string;
  warn: (message: string) => void;
}

/** Short, because nothing is guarded meanwhile. It doubles, so that a reaper that cannot start does not spin. */
const FIRST_RESTART_MS = 100;
const LONGEST_RESTART_MS = 30_000;

/** The supervisor's end of `reaper-main.ts`. */
export function createReaper({ script, spawnerId, warn }: ReaperOptions): Reaper {
  let running: { child: ChildProcessByStdio<Writable, null, null>; gone: Promise<void> } | null = null;
  let liveRoots: Root[] = [];
  let restartMs = FIRST_RESTART_MS;
  let restartTimer: NodeJS.Timeout | null = null;
  let dismissed = false;

  function guard(roots: Root[]): void {
    liveRoots = roots;
    if (dismissed || restartTimer) return;
    running ??= start();
    // With no descriptors left, Node makes no pipe and reports the failure later.
    if (running.child.pid !== undefined) running.child.stdin.write(`${JSON.stringify(roots)}\n`);
  }

  function start(): NonNullable<typeof running> {
    const startedAtMs = performance.now();
    if (!existsSync(script)) warn(`The reaper's script, ${script}, is missing.`);
    const { file, args } = reaperCommand(script, spawnerId);
    const child = spawn(file, args, {
      cwd: tmpdir(),
      env: { ...process.env, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
      windowsHide: true,
    });
    child.unref();
    if (child.pid !== undefined) child.stdin.on('error', () => undefined);
    const gone = new Promise<string>((resolve) => {
      child.on('error', ({ message }) => {
        resolve(message);
      });
      child.on('exit', (code, signal) => {
        resolve(signal ?? `exit code ${String(code)}`);
      });
    }).then((reason) => {
      if (performance.now() - startedAtMs > LONGEST_RESTART_MS) restartMs = FIRST_RESTART_MS;
      restartLater(reason);
    });
    return { child, gone };
  }

  function restartLater(reason: string): void {
    running = null;
    if (dismissed) return;
    warn(`The reaper (${script}) ended with ${reason}. Starting another.`);
    restartTimer = setTimeout(() => {
      restartTimer = null;
      guard(liveRoots);
    }, restartMs).unref();
    restartMs = Math.min(restartMs * 2, LONGEST_RESTART_MS);
  }

  async function dismiss(): Promise<void> {
    dismissed = true;
    if (restartTimer) clearTimeout(restartTimer);
    if (running?.child.pid === undefined) return;
    running.child.ref();
    running.child.kill('SIGKILL');
    await running.gone;
  }

  return { guard, dismiss };
}
