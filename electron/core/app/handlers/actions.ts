import { fail, type Failure, ok, type Result } from '../../../../shared/problem.ts';
import type { Action, AgentStatus } from '../../../../shared/status.ts';
import { isAtRest, isOn, type Message } from '../../agent/lifecycle/state.ts';
import type { RunningAgent } from '../../agent/running-agent.ts';
import type { Phone } from '../../alerts/phone.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import type { Store } from '../../store/agent-store.ts';
import { saveWant } from '../../store/wants.ts';
import { agentFinder, type Handlers, supervised } from './handler.ts';

type Names = 'agents.act' | 'agents.say' | 'holds.answer' | 'conversations.compact' | `approvals.${'list' | 'answer'}`;

/** More than anyone types while a tick runs. */
const MAX_WAITING_MESSAGES = 50;
const WANT_ACTIONS: readonly Action[] = ['stop', 'pause', 'resume'];

export function actionHandlers(
  fleet: Fleet,
  store: Store,
  phone: Pick<Phone, 'answered'>,
  isOwner: boolean,
): Handlers<Names> {
  const withAgent = agentFinder(fleet);
  return {
    'agents.act': withAgent((agent, { action }) =>
      // Stop alone needs no supervisor: it keeps an agent from continuing at the next launch.
      supervised(isOwner || action === 'stop', (action: Action) => act(agent, action, store))(action),
    ),
    'agents.say': supervised(
      isOwner,
      withAgent((agent, { text, instead }) => say(agent, { kind: 'message', text }, instead)),
    ),
    'conversations.compact': supervised(
      isOwner,
      withAgent((agent) => say(agent, { kind: 'compact', text: 'Compact' }, false)),
    ),
    'holds.answer': supervised(
      isOwner,
      withAgent((agent, { answer }) => {
        fleet.answerHold(agent, answer);
        return committed(agent, store);
      }),
    ),
    'approvals.list': () => ok(fleet.approvals()),
    'approvals.answer': supervised(isOwner, (answer) => {
      const approval = fleet.approvals().find(({ id }) => id === answer.id);
      const agent = approval && fleet.get(approval.agentId);
      if (!approval || !agent)
        return fail('not-waiting', 'That call is no longer waiting.', 'See the timeline for how it ended.');
      const refusal = approval.expired && answer.allow ? refuse(agent, 'retry now') : null;
      const answered = refusal ?? agent.requests.answer(approval, answer);
      if (answered.ok) phone.answered(approval.id, answer.allow);
      return agent.journal.shown(answered);
    }),
  };
}

async function act(agent: RunningAgent, action: Action, store: Store): Promise<Result<AgentStatus>> {
  const { runner, takeOver } = agent;
  const refusal = action === 'wake' ? refuse(agent, 'be woken') : null;
  if (refusal) return refusal;
  runner.dispatch({ type: 'action', action });
  const saved = WANT_ACTIONS.includes(action)
    ? saveWant(store.database, store.writes, agent.id, runner.state.want)
    : ok(null);
  if (action === 'stop') {
    await takeOver.end();
    await runner.until((state) => isOn(state) || isAtRest(state));
  }
  return saved.ok ? committed(agent, store) : saved;
}

function say(agent: RunningAgent, message: Message, instead: boolean): Result<null> {
  const refusal = refuse(agent, 'take a message');
  if (refusal) return refusal;
  const { runner } = agent;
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

function refuse(agent: RunningAgent, what: string): Failure | null {
  const refusal = agent.refusal();
  return refusal && fail(refusal.code, `${agent.definition().name} cannot ${what}. ${refusal.cause}`, refusal.remedy);
}

function committed(agent: RunningAgent, { writes }: Store): Result<AgentStatus> {
  writes.flush();
  return ok(agent.status());
}
