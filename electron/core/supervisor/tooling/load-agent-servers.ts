import { ok, type Result } from '../../../../shared/problem.ts';
import { agentEnvironment } from '../../scope/agent-environment.ts';
import { serverVariables } from '../../scope/kept-secrets.ts';
import { loadServers, type LoadedServers } from '../../scope/load-servers.ts';
import type { AgentContext } from '../agent-context.ts';

/** Reads the env file anew, so that a variable added there needs no restart. All secrets met on the way get hidden. */
export function loadAgentServers(
  { agent, secrets, dataFolder }: AgentContext,
  text: string | null,
  { base, cwd }: { base: Record<string, string>; cwd: string },
): Result<LoadedServers & { env: Record<string, string> }> {
  const environment = agentEnvironment(base, agent().definition);
  if (!environment.ok) return environment;
  const { env } = environment.value;
  const variables = serverVariables(env, { dataFolder, folder: agent().definition.folder });
  const loaded = variables.ok ? loadServers(text, { folder: cwd, env: variables.value }) : variables;
  if (!loaded.ok) return loaded;
  secrets.add([...environment.value.secrets, ...loaded.value.secrets]);
  return ok({ ...loaded.value, env });
}
