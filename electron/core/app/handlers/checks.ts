import { definitionSchema } from '../../../../shared/agent/definition.ts';
import type { Until } from '../../../../shared/agent/check.ts';
import type { TestPlace } from '../../../../shared/api/checks.ts';
import type { CommandRun } from '../../../../shared/checks.ts';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import { runAndJudge } from '../../checks/judge-run.ts';
import { limitsOf } from '../../checks/turn-runs.ts';
import { identifyFolder } from '../../files/identify-folder.ts';
import { resolveFolder } from '../../fleet/check-definition.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { Secrets } from '../../journal/secrets/secrets.ts';
import { agentEnvironment } from '../../workplace/environment.ts';
import { AgentSandbox, type AgentSandboxNeeds } from '../../workplace/sandbox/agent-sandbox.ts';
import { agentFinder, type Handlers, supervised } from './handler.ts';

export interface DraftNeeds extends Pick<
  AgentSandboxNeeds,
  'dataFolder' | 'spawner' | 'probe' | 'driverSecrets' | 'log'
> {
  baseEnv: () => Promise<Record<string, string>>;
}

export function checkHandlers(fleet: Fleet, needs: DraftNeeds, isOwner: boolean): Handlers<'check.test'> {
  const withAgent = agentFinder(fleet);
  /** Each draft's sandbox needs folders of its own, so it gets an id that no agent has. */
  let draftId = 0;
  return {
    'check.test': supervised(isOwner, ({ where, ...command }) =>
      typeof where === 'number'
        ? withAgent(({ checks }) => checks.test(command))({ agentId: where })
        : testDraft(command, where, --draftId, needs),
    ),
  };
}

async function testDraft(
  command: Until,
  where: TestPlace,
  agentId: number,
  { baseEnv, ...needs }: DraftNeeds,
): Promise<Result<CommandRun>> {
  const folder = resolveFolder(where.folder);
  if (!folder.ok) return folder;
  const found = identifyFolder(folder.value);
  if (!found.ok) return fail('bad-folder', found.problem.cause, 'Create it, or choose another folder.');
  const definition = definitionSchema.parse({ ...where, folder: folder.value, name: 'draft', prompt: 'None' });
  const environment = agentEnvironment(await baseEnv(), definition);
  if (!environment.ok) return environment;
  const secrets = new Secrets();
  secrets.add(environment.value.secrets);

  const sandbox = new AgentSandbox({ ...needs, agentId, definition: () => definition, redefine: () => ok(null) });
  try {
    const place = await sandbox.placeAt(folder.value, environment.value);
    if (!place.ok) return place;
    const { timeoutMs } = limitsOf(command);
    return ok((await runAndJudge(place.value, command.command, { timeoutMs, mask: (text) => secrets.hide(text) })).run);
  } finally {
    sandbox.close();
    await sandbox.remove();
  }
}
