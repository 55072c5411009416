import type { Agent, AgentDefinition } from '../../../../shared/agent/definition.ts';
import { exportDefinition, secretsWrittenIn } from '../../../../shared/agent/export-file.ts';
import { MAX_NAME_LENGTH } from '../../../../shared/agent/fields.ts';
import type { agentFileMethods } from '../../../../shared/api/agent-files.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import { agentEnvironment } from '../../scope/agent-environment.ts';
import { createRedactor } from '../../scope/redact.ts';
import { findAgent } from '../../supervisor/check-definition.ts';
import type { Fleet } from '../../supervisor/fleet.ts';
import { type Handlers, withAgent } from '../app.ts';

export const agentFileHandlers: Handlers<keyof typeof agentFileMethods> = {
  'agents.export': withAgent(async ({ agent: { definition } }, _params, { baseEnv }) => {
    const environment = agentEnvironment(await baseEnv(), definition);
    const secrets = [...secretsWrittenIn(definition), ...(environment.ok ? environment.value.secrets : [])];
    return ok(exportDefinition(definition, createRedactor(secrets)));
  }),

  'agents.import': ({ fleet }, definition) => addUnderFreeName(fleet, definition),

  'agents.duplicate': withAgent(({ agent }, _params, { fleet }) => addUnderFreeName(fleet, agent.definition)),
};

function addUnderFreeName(fleet: Fleet, definition: AgentDefinition): Result<Agent> {
  let { name } = definition;
  for (let number = 2; findAgent(fleet, name); number++) {
    const suffix = `-${String(number)}`;
    name = definition.name.slice(0, MAX_NAME_LENGTH - suffix.length).toWellFormed() + suffix;
  }
  return fleet.add({ ...definition, name });
}
