import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';

export interface OwnCommand {
  /** The program, and its arguments up to those of `tickwork`. */
  words: [string, ...string[]];
  env: Record<string, string>;
}

/** How to run the bundled command on the runtime of this process. */
export function ownCommand(script: string): OwnCommand {
  return {
    words: [process.execPath, '--disable-warning=ExperimentalWarning', script],
    env: 'electron' in process.versions ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  };
}

/** Not marked for the reaper: a `tickwork` looks after its own children. */
export function startOwnCommand({ words, env }: OwnCommand, args: string[], options: SpawnOptions): ChildProcess {
  const [file, ...before] = words;
  return spawn(file, [...before, ...args], { ...options, env: { ...options.env, ...env }, windowsHide: true });
}
