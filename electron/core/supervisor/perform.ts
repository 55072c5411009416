import { closeConversation, openConversation } from '../store/conversations.ts';
import type { AgentContext } from './agent-context.ts';
import type { Effect } from './lifecycle/effects.ts';
import { interrupted } from './lifecycle/verdict.ts';
import type { Parts } from './parts.ts';

/** Carries out one effect of the lifecycle. What comes of it returns as an input. */
export function perform(effect: Effect, context: AgentContext, parts: Parts): Promise<void> | undefined {
  const { agentId, journal, secrets } = context;
  switch (effect.type) {
    case 'start-child':
      return parts.keeper.run(effect);
    case 'end-child':
      return parts.keeper.end();
    case 'abandon-child':
      parts.keeper.abandon();
      break;
    case 'inspect':
      context.dispatch({ type: 'inspected', ...parts.sender.inspect() });
      break;
    case 'run-gate':
      return parts.waking.gate.check();
    case 'cancel-gate':
      parts.waking.gate.cancel();
      break;
    case 'start-tick':
      parts.sender.tick(effect);
      break;
    case 'send-message':
      parts.sender.message(effect.message);
      break;
    case 'send-clear':
      parts.sender.clear();
      break;
    case 'interrupt':
      if (parts.turns.background) parts.turns.backgroundVerdict ??= interrupted('aborted', 'Interrupted');
      return parts.keeper.child?.interrupt();
    case 'end-turn': {
      const entry = parts.turns.closeOwn(effect.verdict);
      if (entry?.kind === 'tick') parts.waking.tickEnded(entry);
      break;
    }
    case 'judge-background':
      parts.turns.backgroundVerdict = effect.verdict;
      break;
    case 'record-tick': {
      const { trigger, dueAt, count, verdict } = effect;
      const shown = { ...verdict, reason: secrets.hide(verdict.reason) };
      parts.waking.tickEnded(journal.record({ agentId, kind: 'tick', trigger, dueAt, count }, shown));
      break;
    }
    case 'conversation-changed':
      recordConversationChange(effect, context);
      if (effect.to !== null) parts.unseen.entered(effect.to);
      break;
    case 'remove-control-files':
      parts.controlFiles.removeRequests();
      break;
    case 'recheck-holds':
      parts.recheckHolds();
      break;
    case 'note':
      context.note(effect.code, effect.text);
      break;
  }
  return undefined;
}

function recordConversationChange(
  { from, to, why }: Extract<Effect, { type: 'conversation-changed' }>,
  { agentId, database, writes }: AgentContext,
): void {
  const at = Date.now();
  writes.add(() => {
    if (from !== null) closeConversation(database, agentId, from, { at, reason: why });
    if (to !== null) openConversation(database, agentId, to, at);
  });
}
