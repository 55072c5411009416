import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Walls } from '../../../../shared/sandbox/walls.ts';
import type { CommandOptions } from '../../interfaces/workplace.ts';
import type { ConfineJob, ConfineReport } from '../../process/confine.ts';
import type { RunResult, Spawner } from '../../process/spawner.ts';

/** All that one confined command needs. */
export interface Cell {
  walls: Walls;
  env: Record<string, string>;
  programs: ConfineJob['programs'];
  /** For the runtime's sockets. Commands must be able to read it, and not to write it. */
  temp: string;
}

const STEERS_NODE = /^(NODE_|ELECTRON_|PATH$|TMPDIR$)/;

export async function runConfined(
  line: string,
  { walls, env, programs, temp }: Cell,
  options: CommandOptions,
  spawner: Pick<Spawner, 'run'>,
): Promise<RunResult & { refusedHosts: string[] }> {
  const { CONFINE_SCRIPT, SET_ASIDE } = await import('../../process/confine.ts');
  const job: ConfineJob = { line, walls, programs, reportFile: join(temp, `report-${randomUUID()}`) };
  const given = Object.entries(env)
    .filter(([name]) => !walls.withheld.includes(name))
    .map(([name, value]): [string, string] => [STEERS_NODE.test(name) ? SET_ASIDE + name : name, value]);
  const result = await spawner.run({
    ...options,
    file: process.execPath,
    args: ['--no-warnings', CONFINE_SCRIPT, JSON.stringify(job)],
    cwd: walls.folder,
    env: { ...Object.fromEntries(given), ELECTRON_RUN_AS_NODE: '1', PATH: '/usr/bin:/bin', TMPDIR: temp },
  });
  const reports = takeReports(job.reportFile);
  // Both exit with 1, which a gate would take for "no work".
  const failure =
    reports.find((report) => 'failure' in report)?.failure ??
    (result.code === 0 ? undefined : /^(bwrap|apply-seccomp|sandbox-exec): .*/.exec(result.stderr)?.[0]);
  const didStart = reports.some((report) => 'started' in report);
  // A sandbox that is ended as it starts complains of its parts that were ended first.
  const wasEnded = result.timedOut || result.aborted;
  const why = wasEnded ? undefined : (failure ?? (didStart ? undefined : result.stderr.trim().slice(-300)));
  return {
    ...result,
    error: result.error ?? (why === undefined ? null : `the sandbox did not start (${why})`),
    refusedHosts: reports.flatMap((report) => ('refusedHost' in report ? report.refusedHost : [])),
  };
}

function takeReports(file: string): ConfineReport[] {
  // `a+` reads a file that was never made as an empty one.
  const lines = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n').slice(0, -1);
  rmSync(file);
  return lines.map((text) => JSON.parse(text) as ConfineReport);
}
