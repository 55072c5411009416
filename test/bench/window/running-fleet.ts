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

  const isStarted = ({ id }) => box.agents.some((agent) => agent.id === id);
  const areAllWaiting = async () =>
    (await call('agents.list')).filter(isStarted).every(({ state, pid }) => state === 'waiting' && pid);

  await call('settings.set', { changes: { maxWorking: null } });
  for (const { id: agentId } of box.agents) {
    await call('prompt.set', { agentId, prompt });
    const review = await call('trust.review', { agentId });
    if (review) await call('trust.accept', { agentId, token: review.token });
    await call('agents.act', { agentId, action: 'resume' });
  }
  await until(areAllWaiting, { timeoutMs: START_TIMEOUT_MS });
  return { call, tick, areAllWaiting };
}
