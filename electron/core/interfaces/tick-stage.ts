import type { EventOf } from '../../../shared/events.ts';
import type { Entry, TriggerKind, Verdict } from '../../../shared/ledger.ts';
import type { Briefing } from '../briefing/briefing.ts';

/** Something that happens around the model's turn. An agent's stages run in one listed order, at each of these points. */
export interface TickStage {
  /** What it must do before a tick that is due for this trigger. It is asked often, so it only describes that. */
  before?: (trigger: TriggerKind) => StepBefore | null;
  /** What it must find out between turns, whether or not a tick is due, and under a hold too. It is asked often. */
  probe?: () => Probe | null;
  /** Whether its step before a tick is done by the agent's child, which is then never released. */
  needsChild?: () => boolean;
  /** What such a turn would be told if it began now. It changes nothing, since a preview asks too. */
  tell?: (turn: ComingTurn) => Briefing;
  /** Just after `tell`, and before a tick or a message is sent. What it queues for the database is committed first. */
  begin?: (turn: Entry) => void;
  /** For each call of the turn that was begun, as its result comes. */
  called?: (call: EndedCall) => void;
  /** What it must do once the model is done, while the turn's row is still open. It is asked often too. */
  after?: (turn: Entry) => StepAfter | null;
  /** For each turn that was begun, with its closed row. */
  ended?: (turn: Entry) => void;
}

export interface ComingTurn extends Pick<Entry, 'kind' | 'trigger'> {
  /** It is the first tick of its conversation. */
  isOpening: boolean;
}

export interface Step {
  /** For the agent's status: `Checking its gate`. */
  doing: string;
  /** After this its signal is aborted, and nothing waits for it any longer. */
  timeoutMs: number;
}

export interface Probe extends Step {
  /** When it is due. It is due again at once unless its run moves this on. */
  at: number;
  run: (signal: AbortSignal) => Promise<void>;
}

export interface EndedCall {
  call: EventOf<'tool-call'>;
  result: EventOf<'tool-result'>;
  /** Also where it was never let through. */
  isReadOnly: boolean;
  durationMs: number;
}

export interface StepBefore extends Step {
  /** A verdict ends the tick without the model. */
  run: (signal: AbortSignal) => Promise<Verdict | null>;
}

export interface StepAfter extends Step {
  /** Gives the turn's verdict from here on. It runs after Interrupt and Stop too, with its signal aborted. */
  run: (verdict: Verdict, signal: AbortSignal) => Promise<Verdict>;
}
