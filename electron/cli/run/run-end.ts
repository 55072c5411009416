import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import type { Entry } from '../../../shared/ledger.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { isOfStorage } from './storage-news.ts';
import { countsAsTick } from './tick-quota.ts';

/** With one of these at the start, there is nothing to wait for. */
const NO_USABLE_CLAUDE = ['claude-missing', 'claude-too-old', 'claude-broken'];

interface Plan {
  agents: AgentStatus[];
  ticks: number | null;
  /** The agents whose run succeeds by their being done, and in no other way. */
  withGoal: Set<number>;
}

export interface RunEnd {
  /** Resolves when the run is over of itself: with null, or with why it failed. */
  ended: Promise<Problem | null>;
  /** Why it has failed, if it is ended now. */
  shortfall: () => Problem | null;
}

export function followRun(api: ApiClient, { agents, ticks, withGoal }: Plan): RunEnd {
  const { promise, resolve } = Promise.withResolvers<Problem | null>();
  const unfinished = new Map(agents.map(({ id, name }) => [id, { name, ticksLeft: ticks ?? Infinity }]));
  const notDone = new Map(agents.filter(({ id }) => withGoal.has(id)).map(({ id, name }) => [id, name]));
  // What an earlier run left counts for nothing, since this one checks again.
  const doneEarlier = new Set(agents.filter(({ state }) => state === 'done').map(({ id }) => id));
  // Those that get no nearer to their goal without a person. They may yet carry on while another keeps the run going.
  const stalled = new Map<number, Problem>();
  const started = new Set<number>();
  const startedAt = Date.now();
  let failure: Problem | null = null;
  let hasHadChild = false;

  function shortfall(): Problem | null {
    if (notDone.size === 0) return null;
    const cause = `The run ended before ${[...notDone.values()].join(' and ')} ${notDone.size === 1 ? 'was' : 'were'} done.`;
    return { code: 'not-done', cause, remedy: '`tickwork log` shows how far it got. Run it again to go on.' };
  }

  function onStatus({ id, name, holds, pid, want, state }: AgentStatus): void {
    if (state !== 'done') doneEarlier.delete(id);
    else if (!doneEarlier.has(id) && notDone.delete(id)) unfinished.delete(id);
    if (!unfinished.has(id)) return;
    hasHadChild ||= pid !== null;
    const isFatal = (code: string): boolean => ticks !== null || (!hasHadChild && NO_USABLE_CLAUDE.includes(code));
    const hold = holds.find(({ until, code }) => until === null && isFatal(code));
    if (hold && want !== 'stopped') resolve(heldBy(name, hold));

    stalled.delete(id);
    if (!withGoal.has(id)) return;
    if (want === 'running') started.add(id);
    const lasting = holds.find((each) => each.until === null && !isOfStorage(each));
    if (lasting && want !== 'stopped') stalled.set(id, heldBy(name, lasting));
    // With a count, the run stops it itself, just before the row of its last tick is settled.
    else if (state === 'stopped' && started.has(id) && ticks === null) stalled.set(id, stoppedEarly(name));
  }

  function onTick(tick: Entry): void {
    const agent = unfinished.get(tick.agentId);
    if (!agent || ticks === null || tick.endedAt === null) return;
    const hasGoal = withGoal.has(tick.agentId);
    if (tick.outcome === 'failed' && !hasGoal) failure ??= tickFailed(agent.name, tick);
    agent.ticksLeft -= 1;
    if (agent.ticksLeft === 0 && !hasGoal) unfinished.delete(tick.agentId);
    else if (agent.ticksLeft === 0) void settle(tick.agentId);
  }

  /** The row of a last tick comes before the status that says whether it reached the goal. */
  async function settle(agentId: number): Promise<void> {
    const listed = await api.call('agents.list', {});
    const status = listed.ok ? listed.value.find(({ id }) => id === agentId) : undefined;
    if (status?.state === 'done') notDone.delete(agentId);
    unfinished.delete(agentId);
    onPushes([]);
  }

  function onPushes(pushes: Push[]): void {
    // Statuses first: the `skipped` row of a hold with no end must not pass for a run that went well.
    for (const push of pushes) if (push.type === 'agent') onStatus(push.status);
    for (const push of pushes) {
      if (push.type === 'entry' && countsAsTick(push.entry, startedAt)) onTick(push.entry);
      if (push.type === 'agent-removed') unfinished.delete(push.agentId);
    }
    const left = [...unfinished.keys()].map((id) => stalled.get(id));
    if ((ticks !== null || withGoal.size > 0) && left.every(Boolean)) resolve(left[0] ?? failure ?? shortfall());
  }

  api.onPushes(onPushes);
  onPushes([]);
  return { ended: promise, shortfall };
}

function heldBy(name: string, { code, cause, remedy }: Problem): Problem {
  return { code, cause: `${name} is held: ${cause}`, remedy };
}

function stoppedEarly(name: string): Problem {
  return { code: 'not-done', cause: `${name} was stopped before it was done.`, remedy: 'Run it again to go on.' };
}

function tickFailed(name: string, { number, reasonCode, reason }: Entry): Problem {
  return {
    code: reasonCode ?? 'tick-failed',
    cause: `Tick ${String(number)} of ${name} failed (${reason ?? 'no reason given'}).`,
    remedy: '`tickwork log` shows what happened.',
  };
}
