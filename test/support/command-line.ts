import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import which from 'which';
import { isBuilt } from '../../scripts/lib/build.js';
import { inRoot } from '../../scripts/lib/paths.js';
import { findRuntime } from '../../scripts/lib/runtime.js';
import type { Sandbox } from './create-sandbox.ts';
import { until } from './until.ts';

const COMMAND_TIMEOUT_MS = 80_000;

/** The real `tickwork` command, on the system's Node as a person runs it, inside a sandbox and its agent's folder. */
export function commandLine(box: Sandbox, extraEnv = {}) {
  if (!isBuilt('electron')) throw new Error('These tests run the bundle, which is out of date. Run `npm run build`.');
  const env = { ...box.env, ELECTRON_OVERRIDE_DIST_PATH: findRuntime().dist, ...extraEnv };

  /** For a command that goes on. It is ended with the test. */
  function start(...args: string[]) {
    const options = { cwd: box.folder, env, extendEnv: false, reject: false, stdin: 'ignore' } as const;
    const subprocess = execa(which.sync('node'), [inRoot('scripts/tickwork.js'), ...args], options);
    let output = '';
    for (const stream of [subprocess.stdout, subprocess.stderr]) stream.on('data', (chunk) => (output += chunk));
    const ended = subprocess.then(({ exitCode, stdout, stderr }) => ({ exitCode, stdout, stderr }));
    const end = (signal: NodeJS.Signals) => {
      subprocess.kill(signal);
      return ended;
    };
    onTestFinished(async () => void (await end('SIGTERM')));
    const printed = (pattern: RegExp) =>
      until(() => pattern.exec(output), { describe: () => `${pattern} in:\n${output}` });
    return { ended, end, printed };
  }

  /** Its exit code and output, whatever they are. */
  async function run(...args: string[]) {
    const command = start(...args);
    // Ended before the test's own limit, so that the failure shows its output.
    const timer = setTimeout(() => void command.end('SIGKILL'), COMMAND_TIMEOUT_MS);
    return command.ended.finally(() => clearTimeout(timer));
  }

  /** Its output. It must succeed, and write nothing to stderr. */
  async function ok(...args: string[]) {
    const { exitCode, stdout, stderr } = await run(...args);
    if (exitCode !== 0 || stderr !== '')
      throw new Error(`tickwork ${args.join(' ')}: exit ${exitCode}\n${stdout}\n${stderr}`);
    return stdout;
  }

  const jsonLines = async (...args: string[]) =>
    (await ok(...args, '--json'))
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));

  return { start, run, ok, jsonLines, ls: async () => JSON.parse(await ok('ls', '--json')) };
}
