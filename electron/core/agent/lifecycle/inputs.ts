import type { ActiveHours } from '../../../../shared/triggers/active-hours.ts';
import type { Verdict } from '../../../../shared/ledger.ts';
import type { Action, Hold } from '../../../../shared/status.ts';
import type { TurnFault } from '../../interfaces/child-messages.ts';
import type { Message } from './state.ts';
import type { Work } from './work.ts';

export type Input =
  /** Time has passed, or something in the world has changed. */
  | { type: 'look-again' }
  | { type: 'action'; action: Action }
  | { type: 'say'; message: Message; instead: boolean }
  | { type: 'switch-conversation'; sessionId: string }
  /** For an agent that has yet to start. */
  | { type: 'fork'; sessionId: string; title: string }
  | { type: 'take-over' }
  | { type: 'handed-back' }
  | { type: 'continue' }
  | { type: 'close' }
  | { type: 'schedule-changed' }
  | { type: 'hours-changed'; before: ActiveHours | null }
  /** Something that is fixed at the spawn has changed. */
  | { type: 'child-outdated'; why: string }
  /** The clock moved by this much while no timer ran: sleep, or a change of clock. Zero for a change of time zone. */
  | { type: 'time-jumped'; byMs: number }
  /** An effect threw. */
  | { type: 'own-fault'; message: string }
  | { type: 'child-ready' }
  /** No child could be started, for a cause that the user can mend. */
  | { type: 'child-refused'; hold: Hold }
  /** Its process has ended. `child-gone` follows, once all that it started has too. */
  | { type: 'child-exited'; how: string }
  | ({ type: 'child-gone' } & ChildEnd)
  | { type: 'session'; sessionId: string }
  | { type: 'measured'; sessionId: string; contextTokens: number }
  /** The CLI is retrying a request that cannot succeed. */
  | { type: 'lasting-fault'; fault: TurnFault }
  | ({ type: 'turn-ended' } & TurnEnd)
  | ({ type: 'inspected' } & Inspection)
  /** A verdict ends the due tick without the model. */
  | { type: 'prepared'; verdict: Verdict | null }
  | { type: 'finished'; verdict: Verdict }
  | { type: 'probed' }
  /** The running tick is going round in circles. */
  | { type: 'stuck'; reason: string }
  /** Its goal is reached. */
  | { type: 'done'; summary: string };

export interface ChildEnd {
  /** `SIGKILL`, `exit code 1`. */
  how: string;
  stderr: string;
  resumeFailed: boolean;
  /** Whether the running turn's prompt got as far as a request. */
  reachedModel: boolean;
}

export interface TurnEnd {
  fault: TurnFault | null;
  did: Work;
  /** Null when no reply came. */
  contextTokens: number | null;
  asked: AgentRequests;
}

/** Made through the control files or `task_done`. */
export interface AgentRequests {
  clear: boolean;
  reset: boolean;
}

/** A look at the agent's surroundings just before a tick. */
export interface Inspection {
  asked: AgentRequests;
  /** Why this child must not run the tick, if so. */
  outdated: string | null;
  /** Why no tick can run here, if so. */
  hold: Hold | null;
}
