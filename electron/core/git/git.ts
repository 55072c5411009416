import { MINUTE_MS } from '../../../shared/duration.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { runTrusted, type TrustedResult } from '../process/run-trusted.ts';
import type { RunResult, Spawner } from '../process/spawner.ts';
import { complaintOf } from './complaint.ts';
import { disarmingSettings, LIST_SETTINGS } from './git-settings.ts';

export interface GitSurroundings {
  spawner: Pick<Spawner, 'id' | 'run'>;
  env: Record<string, string>;
  signal?: AbortSignal;
}

export interface GitOptions {
  input?: string;
  /** An exit code that is an answer, and no failure. */
  alsoAccept?: number;
}

/** A large checkout. */
const TIMEOUT_MS = 10 * MINUTE_MS;
const REMEDY = 'Mend the repository, or turn "worktree" off.';

const FIXED_SETTINGS = [
  // Under the data folder, a checkout's paths soon pass Windows' 260 characters. Other systems ignore it.
  'core.longpaths=true',
  // Git knows this name on Windows too.
  'core.hooksPath=/dev/null',
  // An older git would take `false` for a program.
  'core.fsmonitor=',
  // A submodule has settings of its own, so each gets commands of its own.
  'submodule.recurse=false',
];

/** They are over in a moment and leave nothing behind, so the search for leftovers would take longer than they do. */
const QUICK_COMMANDS = new Set(['config', 'rev-parse', 'var', 'merge-base', 'update-ref']);

/** For what a partial clone fetches as it goes. Each of the others lets a setting name a program to run here. */
const NETWORK_PROTOCOLS = 'https:http:ssh';

/**
 * Runs git with no program that the repository names, since an agent can write to its hooks and settings.
 * A command must not enter submodules, whose settings are not looked at.
 */
export async function git(
  cwd: string,
  args: string[],
  around: GitSurroundings,
  options: GitOptions = {},
): Promise<Result<string>> {
  const listed = await run({ cwd, args: LIST_SETTINGS }, around);
  if (!listed.ok) return listed;
  const settings = disarmingSettings(listed.value);
  return settings.ok ? run({ ...options, cwd, args, settings: settings.value }, around) : settings;
}

/** Makes a repository with no files checked out. It takes neither hooks nor settings from its source. */
export function cloneLocally(source: string, target: string, around: GitSurroundings): Promise<Result<string>> {
  const args = ['clone', '--quiet', '--no-checkout', '--origin=origin', '--', source, target];
  return run({ cwd: source, args, protocols: 'file' }, around);
}

interface GitCommand extends GitOptions {
  cwd: string;
  args: string[];
  settings?: string[];
  protocols?: string;
}

async function run(
  { cwd, args, settings = [], protocols = NETWORK_PROTOCOLS, input, alsoAccept = 0 }: GitCommand,
  { spawner, env, signal }: GitSurroundings,
): Promise<Result<string>> {
  const command = {
    file: 'git',
    args: [...[...FIXED_SETTINGS, ...settings].flatMap((setting) => ['-c', setting]), ...args],
    cwd,
    env: {
      ...env,
      GIT_ALLOW_PROTOCOL: protocols,
      // Windows would otherwise run a `git.cmd` that the agent has written into its folder.
      NoDefaultCurrentDirectoryInExePath: '1',
    },
    input,
    timeoutMs: TIMEOUT_MS,
  };
  const isQuick = QUICK_COMMANDS.has(args[0] ?? '') && signal === undefined;
  const result = isQuick ? asText(await runTrusted(command, spawner.id)) : await spawner.run({ ...command, signal });
  const name = `\`git ${args[0] ?? ''}\``;
  if (result.code !== 0 && result.code !== alsoAccept)
    return fail('worktree', `${name} failed: ${complaintOf(result)}`, REMEDY);
  // What was cut off could be a program's setting, or somebody's work.
  return result.truncated ? fail('worktree', `${name} printed too much to check.`, REMEDY) : ok(result.stdout);
}

function asText(result: TrustedResult): Omit<RunResult, 'stdoutHash' | 'aborted'> {
  return { ...result, stdout: result.stdout.toString(), truncated: false, timedOut: false };
}
