import type { Diagnosis } from '../../../shared/api/app.ts';
import type { Problem } from '../../../shared/problem.ts';
import { locateClaude } from '../claude/locate.ts';
import { askPayer } from '../claude/payer.ts';
import { agentEnvironment } from '../scope/agent-environment.ts';
import { disabledIn } from '../scope/disabled-servers.ts';
import { serverVariables } from '../scope/kept-secrets.ts';
import { loadServers, readMcpText } from '../scope/load-servers.ts';
import { takeSnapshot } from '../scope/trust/snapshot.ts';
import type { AgentRunner } from '../supervisor/agent-runner.ts';
import { identifyFolder } from '../supervisor/folder.ts';
import type { App } from './app.ts';

const SIGNED_OUT: Problem = {
  code: 'signed-out',
  cause: 'Claude Code is not signed in.',
  remedy: 'Run `claude` in a terminal and sign in with /login.',
};

export async function diagnose({ spawner, baseEnv, settings, dataFolder, writes, fleet }: App): Promise<Diagnosis> {
  const env = await baseEnv();
  const claude = await locateClaude({ env, manualPath: settings().claudePath, spawner });
  const payer = claude.ok
    ? await askPayer({ spawner, command: { file: claude.value.path, cwd: dataFolder, env } })
    : null;
  const general = [
    claude.ok ? null : claude.problem,
    payer?.kind === 'nobody' ? SIGNED_OUT : null,
    writes.problem,
  ].filter((problem) => problem !== null);
  const ofAgents = [...fleet.runners.values()].flatMap((runner) =>
    problemsOf(runner, env, dataFolder)
      .filter(({ code }) => !general.some((problem) => problem.code === code))
      .map(({ code, cause, remedy }) => ({ code, cause: `${runner.agent.definition.name}: ${cause}`, remedy })),
  );
  return { claude, payer, dataFolder, problems: [...general, ...ofAgents] };
}

/** What holds it or waits for a yes, or else what would keep it from starting. */
function problemsOf(runner: AgentRunner, baseEnv: Record<string, string>, dataFolder: string): Problem[] {
  const { holds, review } = runner.status();
  if (holds.length > 0) return holds;
  if (review) return [review];
  const { definition } = runner.agent;
  const folder = identifyFolder(definition.folder);
  if (!folder.ok) return [folder.problem];
  const environment = agentEnvironment(baseEnv, definition);
  if (!environment.ok) return [environment.problem];
  const variables = serverVariables(environment.value.env, { dataFolder, folder: definition.folder });
  if (!variables.ok) return [variables.problem];
  const text = readMcpText(definition.folder);
  const servers = text.ok ? loadServers(text.value, { folder: definition.folder, env: variables.value }) : text;
  if (!servers.ok) return [servers.problem];
  const onDisk = takeSnapshot(definition.folder);
  return Object.entries(servers.value.unusable).flatMap(([name, problem]) =>
    disabledIn([onDisk], name) === null ? problem : [],
  );
}
