import type { ApiClient } from '../../../shared/api/contract.ts';
import { counted } from '../../../shared/format.ts';
import type { Problem } from '../../../shared/problem.ts';
import { type Action, type AgentStatus, isOff } from '../../../shared/status.ts';
import type { Core } from '../../core/app/core.ts';
import { openDataFolder } from '../../core/app/data-folder.ts';
import { logFaults } from '../../core/app/log-faults.ts';
import { describeOwner } from '../../core/app/ownership.ts';
import { type Remote, SUPERVISOR_GONE } from '../../core/app/socket-client.ts';
import { superviseDataFolder, type Supervisor } from '../../core/app/supervise-data-folder.ts';
import { CommandFailure, must, mustAccept } from '../failure.ts';
import { hint } from '../machines/hints.ts';
import { print, shellWord } from '../terminal.ts';
import { untilStopped } from '../until-stopped.ts';
import { narrate } from './narrate.ts';
import { followRun, type RunEnd } from './run-end.ts';
import { stayAwake } from './stay-awake.ts';
import { followStorage, isOfStorage } from './storage-news.ts';
import type { Target } from './targets.ts';
import { stopAfterTicks } from './tick-quota.ts';

interface Run {
  /** None means all that are stored. */
  targets: Target[];
  ticks: number | null;
  stopped: Promise<unknown>;
}

export async function runAgents(targets: Target[], ticks: number | null): Promise<void> {
  const run = { targets, ticks, stopped: untilStopped() };
  const { env } = process;
  const { promise: windowOpened, resolve: announceWindow } = Promise.withResolvers<'window-opened'>();
  const onWindowOpened = (): void => announceWindow('window-opened');
  const dataFolder = must(openDataFolder(env));
  const supervision = must(
    await superviseDataFolder({ dataFolder, env, kind: 'run', askLoginShell: false, onWindowOpened }),
  );
  if (supervision.role === 'owner') logFaults(dataFolder);
  const problem =
    supervision.role === 'owner'
      ? await runAsOwner(supervision, run, windowOpened).finally(supervision.close)
      : await runAsGuest(supervision.remote, run).finally(supervision.remote.close);
  if (problem) throw new CommandFailure(problem);
}

async function runAsOwner(
  { core }: Supervisor,
  run: Run,
  windowOpened: Promise<'window-opened'>,
): Promise<Problem | null> {
  const letSleep = await stayAwake(core.connect(), process.env.PATH ?? '');
  return superviseRun(core, run, windowOpened).finally(letSleep);
}

async function superviseRun(core: Core, run: Run, windowOpened: Promise<'window-opened'>): Promise<Problem | null> {
  const api = core.connect();
  const { own, ended, shortfall } = await begin(api, run, () => true);
  if (run.targets.length === 0) core.continueAsLeft();

  const end = await Promise.race([ended, windowOpened]);
  if (end === 'window-opened') {
    print('The Tickwork window has taken over. The agents carry on there.');
    return shortfall();
  }
  if (run.targets.length > 0) {
    // With those that other commands handed over, which must not start by themselves at some later launch.
    const agents = must(await api.call('agents.list', {}));
    const unstopped = agents.filter(({ state }) => !isOff(state));
    const unsaved = await actOnAll(api, unstopped, 'stop');
    return end ?? unsaved;
  }
  if (run.ticks !== null) {
    // Counting stops them, and they are to be left running. From stopped, no tick can begin before the core closes.
    await actOnAll(api, own, 'stop');
    const agents = must(await api.call('agents.list', {}));
    const unfinished = agents.filter(({ id, state }) => state !== 'done' && own.some((each) => each.id === id));
    await actOnAll(api, unfinished, 'resume');
  }
  return end;
}

async function runAsGuest(remote: Remote, run: Run): Promise<Problem | null> {
  const isNamed = run.targets.length > 0;
  const plan = isNamed ? 'Handing the agents to it, and following them' : 'Following its agents';
  print(`This data folder is already supervised by ${describeOwner(remote.owner)}. ${plan}.`);
  // An agent that was running there before this command goes on running after it.
  const { own, ended } = await begin(remote, run, ({ state }) => isNamed && isOff(state));

  const end = await Promise.race([ended, remote.closed.then(() => SUPERVISOR_GONE.problem)]);
  const unsaved = await actOnAll(remote, own, 'stop');
  if (end === SUPERVISOR_GONE.problem && own.length > 0)
    print(hint('`tickwork stop` keeps an agent from carrying on at the next launch.'));
  return end ?? unsaved;
}

/** Stores the targets, follows them, and starts them. `own` are the agents that are this command's to stop. */
async function begin(
  api: ApiClient,
  { targets, ticks, stopped }: Run,
  isOwn: (agent: AgentStatus) => boolean,
): Promise<{ own: AgentStatus[] } & RunEnd> {
  const ids = await store(api, targets);
  const isNamed = targets.length > 0;
  const agents = must(await api.call('agents.list', {})).filter(({ id }) => !isNamed || ids.includes(id));
  const running = agents.filter(({ want }) => isNamed || want === 'running');
  const own = running.filter(isOwn);

  await narrate(api, agents, { newcomersToo: !isNamed });
  if (ticks !== null) await Promise.all(own.map(({ id }) => stopAfterTicks(api, id, ticks)));
  print(describeStart(running, ticks));
  const withGoal = new Set<number>();
  for (const { id, name } of running) {
    const { triggers, until } = must(await api.call('agents.get', { agentId: id })).definition;
    // With no agent named and no count, it is a service, which outlasts any goal.
    if (until !== null && (isNamed || ticks !== null)) withGoal.add(id);
    if (triggers.length === 0) print(hint(`${name} has no trigger. It ticks on \`tickwork wake ${shellWord(name)}\`.`));
  }
  const end = followRun(api, { agents: running, ticks, withGoal });
  const ended = Promise.race([followStorage(api), end.ended, stopped.then(end.shortfall)]);
  for (const agentId of ids) must(await api.call('agents.act', { agentId, action: 'resume' }));
  return { own, ended, shortfall: end.shortfall };
}

async function store(api: ApiClient, targets: Target[]): Promise<number[]> {
  const definitions = [];
  for (const { name, agentFile, define } of targets) {
    const found = await api.call('agents.find', { name });
    const stored = found.ok ? must(await api.call('agents.get', { agentId: found.value.id })).definition : null;
    definitions.push({ ...define(stored), agentFile });
  }
  const ids = [];
  for (const definition of definitions) ids.push(mustAccept(await api.call('agents.put', definition)).agent.id);
  return ids;
}

/** Gives why a stop could not be saved. An agent that was deleted meanwhile, or a supervisor that has gone, is no failure. */
async function actOnAll(api: ApiClient, agents: AgentStatus[], action: Action): Promise<Problem | null> {
  const answers = await Promise.all(agents.map(({ id }) => api.call('agents.act', { agentId: id, action })));
  return answers.flatMap((answer) => (answer.ok ? [] : answer.problem)).find(isOfStorage) ?? null;
}

function describeStart(running: AgentStatus[], ticks: number | null): string {
  if (running.length === 0)
    return hint(
      'No agent was left running. Start one with `tickwork run AGENT`, by its name, file or folder. Ctrl-C ends this.',
    );
  const names = running.map(({ name }) => name).join(', ');
  return `Running ${names}${ticks === null ? '' : ` for ${counted(ticks, 'tick')}`}. Ctrl-C ends this.`;
}
