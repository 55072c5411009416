import type { QuietItem } from '../../../shared/api/timeline.ts';
import type { TimelineEvent } from '../../../shared/events.ts';
import type { Entry } from '../../../shared/ledger.ts';

/** One agent's timeline, as it is told in a terminal: once, and in order. */
export interface Printer {
  began: (entry: Entry) => void;
  event: (event: TimelineEvent) => void;
  /** A note, or a tick that never reached the model, may end without having begun. */
  ended: (entry: Entry) => void;
  quiet: (ticks: QuietItem) => void;
}
