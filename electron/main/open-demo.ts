import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';

/** Runs `tickwork demo`, which has a window, a data folder and a configuration of its own, and outlives this app. */
export async function openDemo(): Promise<null> {
  const demo = spawn(process.execPath, [path.join(import.meta.dirname, 'cli.js'), 'demo'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: 'ignore',
  });
  demo.unref();
  await once(demo, 'spawn');
  return null;
}
