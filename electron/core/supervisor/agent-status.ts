import type { AgentStatus } from '../../../shared/status.ts';
import type { Trigger } from '../../../shared/triggers/trigger.ts';
import type { AgentContext } from './agent-context.ts';
import type { AgentRunner } from './agent-runner.ts';
import type { FleetParts } from './fleet-parts.ts';
import { publicState } from './lifecycle/public-state.ts';

export function agentStatus(
  runner: AgentRunner,
  { secrets }: AgentContext,
  { spending, accounts }: FleetParts,
): AgentStatus {
  const { agent, state, parts, revision } = runner;
  const { name, folder, limits, triggers } = agent.definition;
  const hide = (text: string): string => secrets.hide(text);
  const { account } = parts.keeper;
  const world = runner.world();
  const shown = publicState(
    state,
    world,
    parts.tooling.asking() ?? parts.recorder.activity.describe(hide) ?? world.waitsFor,
  );
  const budget = spending.budget(agent.id, limits.usdPerDay, world.now);
  const awaitsEvent = (shown.state === 'waiting' || shown.state === 'parked') && shown.nextTickAt === null;
  const reason = shown.reason ?? (awaitsEvent ? (triggers.flatMap(awaited)[0] ?? null) : null);
  const review = shown.holds.some(({ code }) => code === 'unapproved') ? null : parts.tooling.trust.waitingReview();
  return {
    ...{ id: agent.id, name, folder, want: state.want, promptVersion: agent.promptVersion, revision },
    ...shown,
    reason: reason && hide(reason),
    holds: shown.holds.map((hold) => ({ ...hold, cause: hide(hold.cause) })),
    review: review && { code: review.code, cause: hide(review.cause), remedy: review.remedy },
    unanswered: parts.tooling.requests.list().filter(({ expired }) => expired).length,
    pid: parts.keeper.child?.process.pid ?? null,
    sessionId: state.conversation.sessionId,
    spentTodayUsd: budget.spentUsd,
    limitTodayUsd: budget.limitUsd,
    contextTokens: parts.turns.own?.turn?.contextTokens ?? state.conversation.contextTokens,
    contextWindowTokens: parts.recorder.contextWindowTokens,
    payer:
      account &&
      (accounts.billsExtraUsage(account.key, parts.keeper.model)
        ? { ...account.payer, label: 'subscription, extra usage' }
        : account.payer),
  };
}

function awaited(trigger: Trigger): string[] {
  if ('watch' in trigger) return [`Watching ${trigger.watch.join(' ')}`];
  if ('after' in trigger) return [`Waiting for ${trigger.after}`];
  if ('every' in trigger || 'cron' in trigger) return [];
  return trigger.webhook ? ['Waiting for its webhook'] : [];
}
