import { ok, type Result } from '../../../../shared/problem.ts';
import { agentEnvironment } from '../../scope/agent-environment.ts';
import { loadServers, type LoadedServers } from '../../scope/load-servers.ts';
import type { AgentContext } from '../agent-context.ts';

/** Reads the env file anew, so that a variable added there needs no restart. All secrets met on the way get hidden. */
export function loadAgentServers(
  { agent, secrets }: AgentContext,
  text: string | null,
  { base, cwd }: { base: Record<string, string>; cwd: string },
): Result<LoadedServers & { env: Record<string, string> }> {
  const environment = agentEnvironment(base, agent().definition);
  if (!environment.ok) return environment;
  const { env } = environment.value;
  const loaded = loadServers(text, { folder: cwd, env });
  if (!loaded.ok) return loaded;
  secrets.add([...environment.value.secrets, ...loaded.value.secrets]);
  return ok({ ...loaded.value, env });
}
