import { onTestFinished } from 'vitest';
import type { Sandbox } from './create-sandbox.ts';
import { spawnTickwork } from './spawn-tickwork.ts';
import { until } from './until.ts';

const COMMAND_TIMEOUT_MS = 80_000;

/** The real `tickwork` command, for the running Vitest test. */
export function commandLine(box: Sandbox, extraEnv = {}) {
  /** For a command that goes on. It is ended with the test. */
  function start(...args: string[]) {
    const subprocess = spawnTickwork(box, args, extraEnv);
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
