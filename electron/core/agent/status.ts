import type { AgentStatus } from '../../../shared/status.ts';
import type { Review } from '../changes/review.ts';
import type { Checks } from '../checks/build-checks.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { Requests } from '../permissions/requests.ts';
import type { Triggers } from '../triggers/triggers.ts';
import type { Trust } from '../trust/trust.ts';
import type { AgentSandbox } from '../workplace/sandbox/agent-sandbox.ts';
import type { AgentWorkplace } from '../workplace/workplace.ts';
import type { AgentAccount, Money } from './child/agent-account.ts';
import type { Children } from './child/children.ts';
import type { CurrentAgent } from './current-agent.ts';
import { publicState } from './lifecycle/public-state.ts';
import type { AgentState } from './lifecycle/state.ts';
import type { World } from './lifecycle/world.ts';
import type { Recorder } from './recording/recorder.ts';
import type { Turns } from './recording/turns.ts';

export interface StatusNeeds {
  current: Pick<CurrentAgent, 'stored' | 'revision'>;
  requests: Pick<Requests, 'asking' | 'list'>;
  recorder: Pick<Recorder, 'activity' | 'contextWindowTokens'>;
  turns: Pick<Turns, 'own'>;
  triggers: Pick<Triggers, 'awaited'>;
  trust: Pick<Trust, 'waitingReview'>;
  children: Pick<Children, 'current'>;
  account: Pick<AgentAccount, 'payer'>;
  workplace: Pick<AgentWorkplace, 'lastCwd'>;
  sandbox: Pick<AgentSandbox, 'confinement'>;
  money: Pick<Money, 'today'>;
  checks: Pick<Checks, 'problem'>;
  inbox: Pick<Inbox, 'unread'>;
  review: Pick<Review, 'unreviewedTurns'>;
}

export function agentStatus(state: AgentState, world: World, needs: StatusNeeds): AgentStatus {
  const { current, requests, recorder, turns, triggers, trust, children, account, money } = needs;
  const { id, definition, promptVersion } = current.stored;
  const shown = publicState(state, world, requests.asking() ?? recorder.activity.describe() ?? world.waitsFor);
  const today = money.today(world.now);
  const awaitsEvent = (shown.state === 'waiting' || shown.state === 'parked') && shown.nextTickAt === null;
  const review = shown.holds.some(({ code }) => code === 'unapproved') ? null : trust.waitingReview();
  return {
    id,
    name: definition.name,
    folder: definition.folder,
    workFolder: needs.workplace.lastCwd,
    want: state.want,
    promptVersion,
    revision: current.revision,
    ...shown,
    sandbox: needs.sandbox.confinement,
    reason: shown.reason ?? (awaitsEvent ? triggers.awaited() : null),
    review: review && { code: review.code, cause: review.cause, remedy: review.remedy },
    unchecked: state.want === 'stopped' ? null : needs.checks.problem(),
    unanswered: requests.list().filter(({ expired }) => expired).length,
    unreviewedTurns: needs.review.unreviewedTurns,
    unread: needs.inbox.unread,
    pid: children.current?.process.pid ?? null,
    sessionId: state.conversation.sessionId,
    spentTodayUsd: today.spentUsd,
    limitTodayUsd: today.limitUsd,
    contextTokens: turns.own?.turn?.contextTokens ?? state.conversation.contextTokens,
    contextWindowTokens: recorder.contextWindowTokens,
    payer: account.payer,
  };
}
