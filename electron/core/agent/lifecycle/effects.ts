import type { NoteCode, TriggerKind, Verdict } from '../../../../shared/ledger.ts';
import type { Message } from './state.ts';

export type Effect =
  /** Answered by `child-ready`, `child-refused` or `child-gone`. */
  | { type: 'start-child'; resume: string | null; fork?: true }
  /** Answered by `child-gone`, once nothing that it started is left. */
  | { type: 'end-child' }
  /** Gives up waiting for that, and is answered by `child-gone` at once. */
  | { type: 'abandon-child' }
  /** Answered at once by `inspected`. */
  | { type: 'inspect' }
  /** Runs the stages before a tick. Answered by `prepared`, unless it is cancelled. */
  | { type: 'prepare-tick'; trigger: TriggerKind }
  /** Runs the stages after a turn. Always answered by `finished`. */
  | { type: 'finish-turn'; verdict: Verdict }
  /** Runs the probes that are due. Always answered by `probed`. */
  | { type: 'probe' }
  | { type: 'cancel-stages' }
  /** These three are answered by `turn-ended` or `child-gone`. */
  | { type: 'start-tick'; trigger: TriggerKind; dueAt: number; opening: boolean }
  | { type: 'send-message'; message: Message }
  | { type: 'send-clear' }
  | { type: 'interrupt' }
  /** Writes the outcome of the tick or message that was started. */
  | { type: 'end-turn'; verdict: Verdict }
  /** The outcome for the background turn, which is about to end with the child. */
  | { type: 'judge-background'; verdict: Verdict }
  /** A whole row, for a tick that did not reach the model. */
  | { type: 'record-tick'; trigger: TriggerKind; dueAt: number; count: number; verdict: Verdict }
  | { type: 'conversation-changed'; from: string | null; to: string | null; why: string }
  | { type: 'remove-control-files' }
  /** A person asks for another look at whatever holds the agent. */
  | { type: 'recheck-holds' }
  | { type: 'note'; code: NoteCode; text: string };
