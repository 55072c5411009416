import { ok, type Result } from '../../../../shared/problem.ts';
import { childVariables } from '../../claude/arguments.ts';
import { interactiveLaunch } from '../../claude/interactive.ts';
import { locateClaude } from '../../claude/locate.ts';
import type { Command } from '../../process/spawner.ts';
import type { AgentContext } from '../agent-context.ts';
import type { Parts } from '../parts.ts';
import type { SessionFiles } from './session-files.ts';

/** The interactive `claude` in the agent's folder, environment and conversation, with only what has been approved. */
export async function prepareCommand(
  { agent, state, baseEnv, settings, spawner }: AgentContext,
  { workplace, tooling, keeper }: Parts,
  { files, showServers, signal }: { files: SessionFiles; showServers: boolean; signal: AbortSignal },
): Promise<Result<Command>> {
  const place = await workplace.prepare(signal);
  if (!place.ok) return place;
  const claude = await locateClaude({ env: await baseEnv(), manualPath: settings().claudePath, spawner });
  if (!claude.ok) return claude;
  const approved = tooling.approved(place.value);
  if (!approved.ok) return approved;

  const { cwd, env } = place.value;
  const { sessionId, forkOf = null } = state().conversation;
  const launch = interactiveLaunch({
    resume: sessionId ?? forkOf,
    fork: sessionId === null && forkOf !== null,
    model: agent().definition.model,
    folder: cwd,
    hasManagedServers: keeper.hasManagedServers,
    frozenSettings: approved.value.frozenSettings,
    showServers,
    paths: files.paths,
  });
  files.write(approved.value.servers, launch.settings);
  return ok({ file: claude.value.path, args: launch.args, cwd, env: { ...childVariables(env), ...launch.variables } });
}
