import { execa } from 'execa';
import which from 'which';
import { isBuilt } from '../../scripts/lib/build.js';
import { inRoot } from '../../scripts/lib/paths.js';
import { findRuntime } from '../../scripts/lib/runtime.js';
import type { Sandbox } from './create-sandbox.ts';

const isBundleCurrent = isBuilt('electron');

/** The real `tickwork` command, on the system's Node as a person runs it, inside a sandbox and its agent's folder. */
export function spawnTickwork(box: Sandbox, args: string[], extraEnv = {}, input?: string) {
  if (!isBundleCurrent) throw new Error('This runs the bundle, which is out of date. Run `npm run build`.');
  return execa(which.sync('node'), [inRoot('scripts/tickwork.js'), ...args], {
    cwd: box.folder,
    env: { ...box.env, ELECTRON_OVERRIDE_DIST_PATH: findRuntime().dist, ...extraEnv },
    extendEnv: false,
    reject: false,
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
  });
}
