import type { ApiClient } from '../../shared/api/contract.ts';
import { describeProblem, type Problem } from '../../shared/problem.ts';
import type { AgentStatus } from '../../shared/status.ts';
import { createCore } from '../core/app/create-core.ts';
import { openDataFolder } from '../core/app/data-folder.ts';
import { claimDataFolder } from '../core/app/ownership.ts';
import { REAPER_SCRIPT } from '../core/app/supervise-data-folder.ts';
import type { Dialer } from '../core/machines/greeting.ts';
import { type Visited, visitMachine } from '../core/machines/visit-machine.ts';
import { CommandFailure, must, mustAccept } from './failure.ts';
import { chosenMachine } from './machines/on-machine.ts';
import { printError } from './terminal.ts';

/** With no supervisor up, `read` and `edit` open the database themselves, and `act` fails. */
export type Access = 'read' | 'edit' | 'act';

const NO_SUPERVISOR = {
  code: 'no-supervisor',
  cause: 'Tickwork is not running, so no agent is either.',
  remedy: 'Open the window with `tickwork`, or start agents with `tickwork run`.',
};

export async function withApi<Value>(
  access: Access,
  use: (api: ApiClient, remote: Visited | null) => Promise<Value>,
  env = process.env,
): Promise<Value> {
  const machine = chosenMachine();
  if (machine) {
    const remote = await visit(machine);
    return use(remote, remote).finally(remote.close);
  }

  const dataFolder = must(openDataFolder(env));
  const claim = must(await claimDataFolder(dataFolder));
  if (claim.role === 'guest') return use(claim.remote, claim.remote).finally(claim.remote.close);

  // A supervisor that started during an edit would miss it. A reader keeps nobody waiting.
  if (access !== 'edit') claim.lock.release();
  if (access === 'act') throw new CommandFailure(NO_SUPERVISOR);
  try {
    const alone = { supervise: false, attended: false, askLoginShell: false };
    const core = must(await createCore({ dataFolder, env, reaperScript: REAPER_SCRIPT, ...alone }));
    return await use(core.connect(), null).finally(core.close);
  } finally {
    claim.lock.release();
  }
}

async function visit(machine: Dialer): Promise<Visited> {
  const tell = (lost: Problem | null): void => printError(lost ? describeProblem(lost) : `${machine.name} is back.`);
  return must(await visitMachine(machine, tell));
}

export function withAgent<Value>(
  access: Access,
  name: string,
  use: (api: ApiClient, agent: AgentStatus) => Promise<Value>,
): Promise<Value> {
  return withApi(access, async (api) => use(api, await findAgent(api, name)));
}

export async function findAgent(api: ApiClient, name: string): Promise<AgentStatus> {
  return mustAccept(await api.call('agents.find', { name }));
}
