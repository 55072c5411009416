import { type Agent, type AgentDefinition, definitionSchema } from '../../../../shared/agent/definition.ts';
import { exportDefinition, secretsWrittenIn } from '../../../../shared/agent/export-file.ts';
import { MAX_NAME_LENGTH } from '../../../../shared/agent/fields.ts';
import type { agentFileMethods } from '../../../../shared/api/agent-files.ts';
import type { promptFileMethods } from '../../../../shared/api/prompt-file.ts';
import { nearest } from '../../../../shared/explain-issues.ts';
import { fail, type Failure, ok, type Result } from '../../../../shared/problem.ts';
import type { AgentStatus } from '../../../../shared/status.ts';
import { validate } from '../../../../shared/validate.ts';
import type { RunningAgent } from '../../agent/running-agent.ts';
import { mcpFileProblem } from '../../files/mcp-file.ts';
import { realPath } from '../../files/real-path.ts';
import { resolveFolder } from '../../fleet/check-definition.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { createRedactor } from '../../journal/secrets/redact.ts';
import type { Store } from '../../store/agent-store.ts';
import { listPromptVersions } from '../../store/agents.ts';
import { saveWant } from '../../store/wants.ts';
import { agentEnvironment } from '../../workplace/environment.ts';
import { agentFinder, type Handlers, NO_SUCH_AGENT } from './handler.ts';

type Names =
  | `agents.${'list' | 'find' | 'get' | 'create' | 'put' | 'update' | 'remove'}`
  | `prompt.${'set' | 'versions'}`
  | keyof typeof agentFileMethods
  | keyof typeof promptFileMethods;

export function agentHandlers(
  fleet: Fleet,
  { database, writes }: Store,
  baseEnv: () => Promise<Record<string, string>>,
): Handlers<Names> {
  const withAgent = agentFinder(fleet);
  const statusOf = (agent: RunningAgent): AgentStatus => agent.journal.shown(agent.status());
  return {
    'agents.list': () => ok(fleet.agents.map(statusOf)),
    'agents.find': ({ name }) => {
      const agent = fleet.named(name.normalize());
      return agent ? ok(statusOf(agent)) : noAgentNamed(name, fleet.agents);
    },
    'agents.get': withAgent((agent) => ok(agent.stored())),
    'agents.create': (definition) => fleet.add(definition),
    'agents.put': ({ agentFile, ...definition }) => put(fleet, definition, agentFile),
    'agents.update': withAgent((agent, { changes }) => {
      const definition = validate(definitionSchema, { ...agent.definition(), ...changes });
      return definition.ok ? fleet.redefine(agent, definition.value) : definition;
    }),
    'agents.remove': withAgent(async (agent) => {
      const kept = await fleet.remove(agent);
      writes.flush();
      const { problem } = writes;
      if (problem === null) return ok({ kept });
      const stopped = saveWant(database, writes, agent.id, 'stopped');
      if (!stopped.ok) return stopped;
      return fail(problem.code, `The agent is stopped, but not deleted yet. ${problem.cause}`, problem.remedy);
    }),
    'agents.export': async ({ agentId }) => {
      const definition = fleet.get(agentId)?.definition();
      if (definition === undefined) return NO_SUCH_AGENT;
      const environment = agentEnvironment(await baseEnv(), definition);
      const secrets = [...secretsWrittenIn(definition), ...(environment.ok ? environment.value.secrets : [])];
      return ok(exportDefinition(definition, createRedactor(secrets)));
    },
    'agents.import': (definition) => addUnderFreeName(fleet, definition),
    'agents.duplicate': withAgent((agent) => addUnderFreeName(fleet, agent.definition())),
    'prompt.set': withAgent(({ promptFile }, { prompt }) => promptFile.save(prompt)),
    'prompt.versions': ({ agentId }) => ok(listPromptVersions(database, agentId)),
    'promptFile.use': withAgent(({ promptFile }, { file }) => promptFile.use(file)),
    'promptFile.check': withAgent(({ promptFile }) => ok(promptFile.check())),
  };
}

function noAgentNamed(name: string, agents: RunningAgent[]): Failure {
  const meant = nearest(
    name,
    agents.map((agent) => agent.definition().name),
  );
  const remedy =
    meant === undefined
      ? 'Add one with `tickwork add FILE`.'
      : `The nearest name is "${meant}"; \`tickwork ls\` lists all.`;
  return fail('no-such-agent', `There is no agent named "${name}".`, remedy);
}

function put(
  fleet: Fleet,
  definition: AgentDefinition,
  agentFile?: string,
): Result<{ agent: Agent; created: boolean }> {
  const folder = resolveFolder(definition.folder);
  if (!folder.ok) return folder;
  const broken = mcpFileProblem(folder.value);
  if (broken) return { ok: false, problem: { ...broken, code: 'bad-mcp-file' } };
  const namesake = fleet.named(definition.name);
  const known = namesake && realPath(namesake.definition().folder) === realPath(folder.value) ? namesake : null;
  const agent = known
    ? fleet.redefine(known, { ...definition, folder: known.definition().folder })
    : fleet.add(definition);
  if (!agent.ok) return agent;
  const running = fleet.get(agent.value.id);
  running?.trust.trustAtFirst();
  if (agentFile !== undefined) running?.workplace.lockAgentFile(agentFile);
  return ok({ agent: agent.value, created: known === null });
}

function addUnderFreeName(fleet: Fleet, definition: AgentDefinition): Result<Agent> {
  let { name } = definition;
  for (let number = 2; fleet.named(name); number++) {
    const suffix = `-${String(number)}`;
    name = definition.name.slice(0, MAX_NAME_LENGTH - suffix.length).toWellFormed() + suffix;
  }
  return fleet.add({ ...definition, name });
}
