import { execFile, spawn } from 'node:child_process';
import { promisify } from 'node:util';
import { inRoot } from '../../scripts/lib/paths.js';
import { findRuntime } from '../../scripts/lib/runtime.js';

/** The output of the built `tickwork` command. It rejects with the exit code as `code`. */
export async function runTickwork(env: Record<string, string>, ...args: string[]) {
  const command = [inRoot('dist/electron/cli.js'), ...args];
  const options = { env: { ...env, ELECTRON_RUN_AS_NODE: '1' } };
  return (await promisify(execFile)(findRuntime().executable, command, options)).stdout;
}

/** For a command that lasts. The caller ends it. */
export function startTickwork(env: Record<string, string>, ...args: string[]) {
  const options = { env: { ...env, ELECTRON_RUN_AS_NODE: '1' }, stdio: 'ignore' } as const;
  return spawn(findRuntime().executable, [inRoot('dist/electron/cli.js'), ...args], options);
}
