import type { ApiClient } from '../../../shared/api/contract.ts';
import { counted } from '../../../shared/format.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { openDataFolder } from '../../core/app/data-folder.ts';
import { describeOwner } from '../../core/app/ownership.ts';
import { type Remote, SUPERVISOR_GONE } from '../../core/app/socket-client.ts';
import { superviseDataFolder, type Supervisor } from '../../core/app/supervise-data-folder.ts';
import { CommandFailure, must, mustAccept } from '../failure.ts';
import { print } from '../terminal.ts';
import { untilStopped } from '../until-stopped.ts';
import { narrate } from './narrate.ts';
import { untilRunEnds } from './run-end.ts';
import type { Target } from './targets.ts';

interface Run {
  /** None means all that are stored. */
  targets: Target[];
  ticks: number | null;
  stopped: Promise<unknown>;
}

export async function runAgents(targets: Target[], ticks: number | null): Promise<void> {
  const run = { targets, ticks, stopped: untilStopped() };
  const { env } = process;
  const { promise: knocked, resolve: knock } = Promise.withResolvers<'knocked'>();
  const onKnock = (): void => knock('knocked');
  const dataFolder = must(openDataFolder(env));
  const supervision = must(await superviseDataFolder({ dataFolder, env, kind: 'run', askLoginShell: false, onKnock }));
  const problem =
    supervision.role === 'owner'
      ? await runAsOwner(supervision, run, knocked).finally(supervision.close)
      : await runAsGuest(supervision.remote, run).finally(supervision.remote.close);
  if (problem) throw new CommandFailure(problem);
}

async function runAsOwner({ core }: Supervisor, run: Run, knocked: Promise<'knocked'>): Promise<Problem | null> {
  const api = core.connect();
  const { agents, ended } = await begin(api, run);
  if (run.targets.length === 0) core.carryOn();

  const end = await Promise.race([ended, knocked]);
  if (end === 'knocked') {
    print('The Tickwork window has taken over. The agents carry on there.');
    return null;
  }
  if (run.targets.length > 0 || run.ticks !== null) await stop(api, agents);
  return end;
}

async function runAsGuest(remote: Remote, run: Run): Promise<Problem | null> {
  const deed = run.targets.length > 0 ? 'Handing the agents to it, and following them' : 'Following its agents';
  print(`This data folder is already supervised by ${describeOwner(remote.owner)}. ${deed}.`);
  const { agents, ended } = await begin(remote, run);

  const end = await Promise.race([ended, remote.closed.then(() => SUPERVISOR_GONE.problem)]);
  // An agent that was running there before this command goes on running.
  const started = run.targets.length > 0 ? agents.filter(({ state }) => state === 'stopped') : [];
  await stop(remote, started);
  return end;
}

/** Stores the targets, follows them, and starts them. `agents` are as they were before the start. */
async function begin(api: ApiClient, run: Run): Promise<{ agents: AgentStatus[]; ended: Promise<Problem | null> }> {
  const { targets, ticks } = run;
  const ids = await store(api, targets);
  const isNamed = targets.length > 0;
  const agents = must(await api.call('agents.list', {})).filter(({ id }) => !isNamed || ids.includes(id));
  const running = agents.filter(({ want }) => isNamed || want === 'running');

  await narrate(api, agents, { newcomersToo: !isNamed });
  const ended = Promise.race([untilRunEnds(api, running, ticks), run.stopped.then(() => null)]);
  print(describeStart(running, ticks));
  for (const agentId of ids) must(await api.call('agents.act', { agentId, action: 'resume' }));
  return { agents, ended };
}

async function store(api: ApiClient, targets: Target[]): Promise<number[]> {
  const definitions = [];
  for (const { name, define } of targets) {
    const found = await api.call('agents.find', { name });
    definitions.push(
      define(found.ok ? must(await api.call('agents.get', { agentId: found.value.id })).definition : null),
    );
  }
  const ids = [];
  for (const definition of definitions) ids.push(mustAccept(await api.call('agents.put', definition)).agent.id);
  return ids;
}

// An agent may have been deleted meanwhile, or the supervisor gone, and either way it is not running.
async function stop(api: ApiClient, agents: AgentStatus[]): Promise<void> {
  await Promise.all(agents.map(({ id }) => api.call('agents.act', { agentId: id, action: 'stop' })));
}

function describeStart(running: AgentStatus[], ticks: number | null): string {
  if (running.length === 0) return 'No agent was left running. Name an agent file or a folder to start one.';
  const names = running.map(({ name }) => name).join(', ');
  return `Running ${names}${ticks === null ? '' : ` for ${counted(ticks, 'tick')}`}. Ctrl-C ends this.`;
}
