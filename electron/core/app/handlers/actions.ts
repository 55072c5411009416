import { fail, type Failure, ok, type Result } from '../../../../shared/problem.ts';
import type { Action, AgentStatus, HoldAnswer } from '../../../../shared/status.ts';
import { hasConversation, listConversations } from '../../store/conversations.ts';
import { saveWant } from '../../store/wants.ts';
import { fullWindows, ignoreKey, isSpent } from '../../supervisor/admission/admit.ts';
import type { AgentRunner } from '../../supervisor/agent-runner.ts';
import { refusalOf } from '../../supervisor/lifecycle/actions.ts';
import { isOn, type Message } from '../../supervisor/lifecycle/state.ts';
import { type App, type Handlers, NO_SUPERVISOR, supervised, withAgent } from '../app.ts';

type Names = 'agents.act' | 'agents.say' | 'holds.answer' | `conversations.${'list' | 'resume' | 'compact'}`;

/** More than anyone types while a tick runs. */
const MAX_WAITING_MESSAGES = 50;
const WANT_ACTIONS: readonly Action[] = ['stop', 'pause', 'resume'];

export const actionHandlers: Handlers<Names> = {
  'agents.act': withAgent(async (runner, { action }, app) => {
    // Stop alone needs no supervisor: it keeps an agent from carrying on at the next launch.
    if (app.supervision === null && action !== 'stop') return NO_SUPERVISOR;
    const refusal = action === 'wake' ? refuse(runner, 'be woken') : null;
    if (refusal) return refusal;
    runner.dispatch({ type: 'action', action });
    const saved = WANT_ACTIONS.includes(action)
      ? saveWant(app.database, app.writes, runner.agent.id, runner.state.want)
      : ok(null);
    if (action === 'stop') await runner.parts.takeOver.end();
    if (action === 'stop') await runner.until((state) => isOn(state) || state.child.phase === 'none');
    return saved.ok ? committed(runner, app) : saved;
  }),

  'agents.say': supervised(withAgent((runner, { text, instead }) => say(runner, { kind: 'message', text }, instead))),

  'holds.answer': supervised(
    withAgent((runner, { answer }, app) => {
      answerHold(runner, answer, app);
      app.fleet.refresh();
      return committed(runner, app);
    }),
  ),

  'conversations.list': ({ database }, query) => ok(listConversations(database, query)),

  'conversations.resume': supervised(
    withAgent((runner, { agentId, sessionId }, app) => {
      if (!hasConversation(app.database, agentId, sessionId)) {
        return fail('no-such-conversation', 'This agent has had no such conversation.', 'Pick one from its list.');
      }
      runner.dispatch({ type: 'switch-conversation', sessionId });
      return committed(runner, app);
    }),
  ),

  'conversations.compact': supervised(withAgent((runner) => say(runner, { kind: 'compact', text: '/compact' }, false))),
};

function say(runner: AgentRunner, message: Message, instead: boolean): Result<null> {
  const refusal = refuse(runner, 'take a message');
  if (refusal) return refusal;
  if (runner.state.messages.length >= MAX_WAITING_MESSAGES) {
    return fail(
      'too-many-messages',
      `${String(MAX_WAITING_MESSAGES)} messages are waiting already.`,
      'Send this one later.',
    );
  }
  runner.dispatch({ type: 'say', message, instead });
  return ok(null);
}

function refuse(runner: AgentRunner, what: string): Failure | null {
  const refusal = refusalOf(runner.state, runner.world());
  if (refusal === null) return null;
  // The status has the same cause with its secrets hidden.
  const cause = refusal.code === 'held' ? `It is held: ${runner.status().holds[0]?.cause ?? ''}` : refusal.cause;
  return fail(refusal.code, `${runner.agent.definition.name} cannot ${what}. ${cause}`, refusal.remedy);
}

function answerHold({ agent, parts }: AgentRunner, answer: HoldAnswer, { fleet, settings }: App): void {
  const { spending, accounts } = fleet;
  const now = Date.now();
  const key = parts.keeper.account?.key;
  if (answer === 'raise-today') {
    const limits = [
      [agent.id, agent.definition.limits.usdPerDay],
      ['fleet', settings().usdPerDay],
    ] as const;
    for (const [spender, limitUsd] of limits) {
      if (limitUsd !== null && isSpent(spending.budget(spender, limitUsd, now)))
        spending.raiseForToday(spender, limitUsd, now);
    }
  } else if (key !== undefined && answer === 'accept-payer') {
    accounts.change(key, { payerAccepted: true });
  } else if (key !== undefined) {
    const account = accounts.get(key);
    const full = fullWindows(account, settings().usagePercent).map(
      (window) => [ignoreKey(account, window), window.resetsAt] as const,
    );
    accounts.change(key, { ignored: { ...account.ignored, ...Object.fromEntries(full) } });
  }
}

function committed(runner: AgentRunner, { writes }: App): Result<AgentStatus> {
  writes.flush();
  return ok(runner.status());
}
