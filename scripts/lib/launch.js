import { inRoot } from './paths.js';
import { runOnElectronNode } from './runtime.js';

export const CLI_BUNDLE = inRoot('dist', 'electron', 'cli.js');

/** Runs the `tickwork` command. The channel carries nothing: it closes when this process dies, even by SIGKILL. */
export function launchTickwork(args, env = {}) {
  return runOnElectronNode([CLI_BUNDLE, ...args], { env, stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });
}
