import type { Journal } from '../journal/journal.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { closeConversation, openConversation } from '../store/conversations.ts';
import type { Children } from './child/children.ts';
import type { Effect } from './lifecycle/effects.ts';
import type { Input, Inspection } from './lifecycle/inputs.ts';
import { interrupted } from './lifecycle/verdict.ts';
import type { Turns } from './recording/turns.ts';
import type { UnseenSpending } from './recording/unseen-spending.ts';
import type { ControlFiles } from './tick/control-files.ts';
import type { Stages } from './tick/stages.ts';
import type { TurnSender } from './tick/turn-sender.ts';

export interface PerformNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'note' | 'record'>;
  children: Children;
  sender: TurnSender;
  stages: Stages;
  turns: Turns;
  unseen: Pick<UnseenSpending, 'entered'>;
  controlFiles: Pick<ControlFiles, 'removeRequests'>;
  inspect: () => Inspection;
  /** Resume or Restart asks for another look at whatever holds the agent. */
  recheck: () => void;
  dispatch: (input: Input) => void;
}

/** Carries out one effect of the lifecycle. What comes of it returns as an input. */
export function perform(effect: Effect, needs: PerformNeeds): Promise<void> | undefined {
  const { journal, children, sender, stages, turns, dispatch } = needs;
  switch (effect.type) {
    case 'start-child':
      return children.run(effect);
    case 'end-child':
      return children.end();
    case 'abandon-child':
      children.abandon();
      break;
    case 'inspect':
      dispatch({ type: 'inspected', ...needs.inspect() });
      break;
    case 'prepare-tick':
      return stages.before(effect.trigger, (verdict) => dispatch({ type: 'prepared', verdict }));
    case 'probe':
      return stages.probe(() => dispatch({ type: 'probed' }));
    case 'cancel-stages':
      stages.cancel();
      break;
    case 'start-tick':
      sender.tick(effect);
      break;
    case 'send-message':
      sender.message(effect.message);
      break;
    case 'send-clear':
      sender.clear();
      break;
    case 'interrupt':
      if (turns.background) turns.backgroundVerdict ??= interrupted('aborted', 'Interrupted');
      return children.current?.interrupt();
    case 'finish-turn':
      return sender.finish(effect.verdict);
    case 'end-turn':
      sender.close(effect.verdict);
      break;
    case 'judge-background':
      turns.backgroundVerdict = effect.verdict;
      break;
    case 'record-tick':
      journal.record(
        { kind: 'tick', trigger: effect.trigger, dueAt: effect.dueAt, count: effect.count },
        effect.verdict,
      );
      break;
    case 'conversation-changed':
      recordConversationChange(effect, needs.store);
      if (effect.to !== null) needs.unseen.entered(effect.to);
      break;
    case 'remove-control-files':
      needs.controlFiles.removeRequests();
      break;
    case 'recheck-holds':
      needs.recheck();
      break;
    case 'note':
      journal.note(effect.code, effect.text);
      break;
  }
  return undefined;
}

function recordConversationChange(
  { from, to, why }: Extract<Effect, { type: 'conversation-changed' }>,
  { agentId, database, writes }: AgentStore,
): void {
  const at = Date.now();
  writes.add(() => {
    if (from !== null) closeConversation(database, agentId, from, { at, reason: why });
    if (to !== null) openConversation(database, agentId, to, at);
  });
}
