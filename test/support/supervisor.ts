import { mkdirSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { createCore } from '../../electron/core/app/create-core.ts';
import { REAPER_SCRIPT } from '../../electron/core/app/supervise-data-folder.ts';
import type { AgentInput } from '../../shared/agent/definition.ts';
import type { Answer, ApiClient, MethodName, Params } from '../../shared/api/contract.ts';
import type { Push } from '../../shared/api/push.ts';
import type { Action, AgentStateName } from '../../shared/status.ts';
import type { Sandbox } from './create-sandbox.ts';
import { until } from './until.ts';

export type Supervisor = Awaited<ReturnType<typeof supervisor>>;

/** The real core in this process, on a sandbox's data folder. It is closed when the test ends. */
export async function supervisor(box: Sandbox, { attended = false, supervise = true } = {}) {
  const { dataFolder, env } = box;
  mkdirSync(dataFolder, { recursive: true });
  const created = await createCore({
    dataFolder,
    env,
    reaperScript: REAPER_SCRIPT,
    supervise,
    attended,
    askLoginShell: false,
  });
  if (!created.ok) throw new Error(created.problem.cause);
  const core = created.value;
  onTestFinished(core.close);
  return { core, ...testClient(core.connect(), box) };
}

/** Conveniences over any client of the API, in this process or over the socket. */
export function testClient(session: ApiClient, box: Pick<Sandbox, 'folder'>) {
  const pushes: Push[] = [];
  session.onPushes((batch) => pushes.push(...batch));

  /** Throws on a failure. Use `session.call` to look at one. */
  async function call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Answer<Name>> {
    const answer = await session.call(method, params);
    if (!answer.ok) throw new Error(`${method}: ${answer.problem.cause}`);
    return answer.value;
  }

  /** Stopped. Unless told otherwise, it ticks only when woken and may use every tool. */
  async function add(fields: Partial<AgentInput> = {}) {
    const defaults = {
      name: 'agent',
      folder: box.folder,
      prompt: 'Tick.',
      triggers: [],
      tools: { default: 'allow' as const },
      // It costs time, and most tests' commands report to files outside the folder. test/support/confined.ts has one.
      sandbox: Boolean(process.env.TICKWORK_TEST_CONFINED),
    };
    return testAgent(call, (await call('agents.put', { ...defaults, ...fields })).agent.id);
  }

  async function start(fields: Partial<AgentInput> = {}) {
    const agent = await add(fields);
    await agent.act('resume');
    return agent;
  }

  return { session, pushes, call, add, start, agent: (id: number) => testAgent(call, id) };
}

function testAgent(
  call: <Name extends MethodName>(method: Name, params: Params<Name>) => Promise<Answer<Name>>,
  agentId: number,
) {
  const act = (action: Action) => call('agents.act', { agentId, action });
  const ticks = () => call('ticks.list', { agentId, limit: 5000 });
  const status = async () => {
    const found = (await call('agents.list', {})).find(({ id }) => id === agentId);
    if (!found) throw new Error('The agent is gone.');
    return found;
  };
  const entries = async () => {
    const { items } = await call('timeline.page', { agentId, limit: 200 });
    return items.filter((item) => item.type === 'entry');
  };

  /** The tick with this number, once it has ended. */
  const tickNumber = (number: number) => until(async () => (await ticks()).find((tick) => tick.number === number));

  return {
    id: agentId,
    act,
    status,
    ticks,
    entries,
    tickNumber,
    /** Wakes it, and gives that tick once it has ended. */
    async tick() {
      const last = (await call('timeline.strip', { agentId, limit: 1 })).at(-1)?.number ?? 0;
      await act('wake');
      return tickNumber(last + 1);
    },
    async reaches(state: AgentStateName) {
      await expect.poll(async () => (await status()).state, { timeout: 60_000, interval: 25 }).toBe(state);
      return status();
    },
    hold: (code: string) => until(async () => (await status()).holds.find((hold) => hold.code === code)),
    /** The ready child's process, once it is another than this one. */
    child: (other: number | null = null) =>
      until(async () => {
        const { pid, state } = await status();
        return pid !== other && state !== 'starting' && pid;
      }) as Promise<number>,
    notes: async () => (await entries()).filter(({ entry }) => entry.kind === 'note').map(({ entry }) => entry.reason),
    events: async (entryId: number) =>
      (await call('timeline.events', { entryId, beforeSeq: 2 ** 50, limit: 2000 })).events,
    update: (changes: Partial<AgentInput>) => call('agents.update', { agentId, changes }),
  };
}
