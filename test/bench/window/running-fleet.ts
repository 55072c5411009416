import { readOwnerRecord } from '../../../electron/core/app/owner-record.ts';
import { connectSocket } from '../../../electron/core/app/socket-client.ts';
import { until } from '../../support/until.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const START_TIMEOUT_MS = 180_000;

/** Starts every agent of the sandbox's app, over the socket that the command line uses. */
export async function startFleet(box, prompt: string) {
  const api = await until(() => {
    const record = readOwnerRecord(box.dataFolder);
    return record && connectSocket(record, CONNECT_TIMEOUT_MS);
  });
  const awaited = new Map<number, (tick) => void>();
  api.onPushes((pushes) => {
    for (const { entry } of pushes) if (entry?.kind === 'tick' && entry.outcome) awaited.get(entry.agentId)?.(entry);
  });

  async function call(method, params = {}) {
    const answer = await api.call(method, params);
    if (!answer.ok) throw new Error(`${method}: ${answer.problem.cause}`);
    return answer.value;
  }

  /** Wakes the agent, and gives that tick once it has ended well. */
  async function tick(agentId: number) {
    const ended = new Promise((resolve) => awaited.set(agentId, resolve));
    await call('agents.act', { agentId, action: 'wake' });
    const entry = await ended;
    if (!['worked', 'idle'].includes(entry.outcome)) throw new Error(`A tick was ${entry.outcome}: ${entry.reason}`);
    return entry;
  }

  /** This many ticks in all, shared among the agents, each of which goes as fast as it can. */
  async function tickAlike(agents, count: number) {
    const inTurn = async ({ id }) => {
      for (let done = 0; done < count / agents.length; done++) await tick(id);
    };
    await Promise.all(agents.map(inTurn));
  }

  const isStarted = ({ id }) => box.agents.some((agent) => agent.id === id);
  const areAllWaiting = async () =>
    (await call('agents.list')).filter(isStarted).every(({ state, pid }) => state === 'waiting' && pid);

  await call('settings.set', { changes: { maxWorking: null } });
  for (const [index, { id: agentId }] of box.agents.entries()) {
    await call('agents.update', { agentId, changes: { triggers: armedTriggers(index) } });
    await call('prompt.set', { agentId, prompt });
    const review = await call('trust.review', { agentId });
    if (review) await call('trust.accept', { agentId, token: review.token });
    await call('agents.act', { agentId, action: 'resume' });
  }
  await until(areAllWaiting, { timeoutMs: START_TIMEOUT_MS });
  return { call, tick, tickAlike, areAllWaiting };
}

/** A schedule each, and a watched folder or a webhook. None comes due, so that every tick is one that a row asked for. */
function armedTriggers(index: number) {
  const farMonth = ((new Date().getMonth() + 6) % 12) + 1;
  return [{ cron: `0 9 1 ${farMonth} *` }, index % 2 === 0 ? { watch: ['queue/**'] } : { webhook: true }];
}
