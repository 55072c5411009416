import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import type { Entry } from '../../../shared/ledger.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { countsAsTick } from './tick-quota.ts';

/** With one of these at the start, there is nothing to wait for. */
const NO_USABLE_CLAUDE = ['claude-missing', 'claude-too-old', 'claude-broken'];

/** Resolves when the run is over of itself: with null, or with why it failed. */
export function untilRunEnds(api: ApiClient, agents: AgentStatus[], ticks: number | null): Promise<Problem | null> {
  const { promise, resolve } = Promise.withResolvers<Problem | null>();
  const unfinished = new Map(agents.map(({ id, name }) => [id, { name, ticksLeft: ticks ?? Infinity }]));
  const startedAt = Date.now();
  let failure: Problem | null = null;
  let hasHadChild = false;

  function onStatus({ id, name, holds, pid, want }: AgentStatus): void {
    if (!unfinished.has(id)) return;
    hasHadChild ||= pid !== null;
    const isFatal = (code: string): boolean => ticks !== null || (!hasHadChild && NO_USABLE_CLAUDE.includes(code));
    const hold = holds.find(({ until, code }) => until === null && isFatal(code));
    if (hold && want !== 'stopped') resolve({ ...hold, cause: `${name} is held: ${hold.cause}` });
  }

  function onTick(tick: Entry): void {
    const agent = unfinished.get(tick.agentId);
    if (!agent || ticks === null || tick.endedAt === null) return;
    if (tick.outcome === 'failed') failure ??= tickFailed(agent.name, tick);
    agent.ticksLeft -= 1;
    if (agent.ticksLeft === 0) unfinished.delete(tick.agentId);
  }

  function onPushes(pushes: Push[]): void {
    // Statuses first: the `skipped` row of a hold with no end must not pass for a run that went well.
    for (const push of pushes) if (push.type === 'agent') onStatus(push.status);
    for (const push of pushes) {
      if (push.type === 'entry' && countsAsTick(push.entry, startedAt)) onTick(push.entry);
      if (push.type === 'agent-removed') unfinished.delete(push.agentId);
    }
    if (ticks !== null && unfinished.size === 0) resolve(failure);
  }

  api.onPushes(onPushes);
  onPushes([]);
  return promise;
}

function tickFailed(name: string, { number, reasonCode, reason }: Entry): Problem {
  return {
    code: reasonCode ?? 'tick-failed',
    cause: `Tick ${String(number)} of ${name} failed (${reason ?? 'no reason given'}).`,
    remedy: '`tickwork log` shows what happened.',
  };
}
