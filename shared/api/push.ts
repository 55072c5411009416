import type { Approval } from '../approval.ts';
import type { LiveText, TimelineEvent } from '../events.ts';
import type { Entry } from '../ledger.ts';
import type { MachineStatus } from '../machines.ts';
import type { Settings } from '../settings.ts';
import type { AgentStatus, FleetStatus } from '../status.ts';
import type { TakeOverStatus } from './terminal.ts';
import type { RawLine } from './timeline.ts';

/** What the core tells its clients unasked, in order, and only after it is committed. */
export type Push =
  | { type: 'agent'; status: AgentStatus }
  | { type: 'agent-removed'; agentId: number }
  | { type: 'fleet'; status: FleetStatus }
  | { type: 'settings'; settings: Settings }
  /** Only in the window. What it has of the machine `missedOn` may have holes, and is to be fetched again. */
  | { type: 'machines'; machines: MachineStatus[]; missedOn: number | null }
  /** Only in the window: another machine's share of this method's answer has come. */
  | { type: 'outdated'; method: string }
  /** The whole list, each time it changes. */
  | { type: 'approvals'; approvals: Approval[] }
  /** What `scope.overview` or `trust.review` would answer has changed. */
  | { type: 'scope'; agentId: number }
  /** A new entry, or a newer state of one. */
  | { type: 'entry'; entry: Entry }
  /** A turn that has ended costs more, because of work that it left in the background. */
  | { type: 'late-cost'; entry: Entry }
  /** What `changes.list` would answer has changed. `entries` have ended, and have new counts. */
  | { type: 'changes'; agentId: number; entries: Entry[] }
  /** What `trials.get` or `trials.timeline` would answer has changed. */
  | { type: 'trial'; agentId: number; trialId: number }
  | { type: 'pins'; agentId: number }
  | { type: 'event'; agentId: number; event: TimelineEvent }
  /** Keep the first `offset` characters of the live block and add `text`. Null ends the block. */
  | { type: 'live'; agentId: number; live: (LiveText & { offset: number }) | null }
  /** The agent's event queue, notes, webhook or worktree has changed. */
  | { type: 'triggers'; agentId: number }
  /** The agent called `notify`. The message is its own text. */
  | { type: 'notify'; agentId: number; message: string }
  | { type: 'take-over'; agentId: number; status: TakeOverStatus }
  /** Output of the agent's terminal. `offset` counts the characters before it. */
  | { type: 'terminal'; agentId: number; text: string; offset: number }
  | { type: 'raw'; agentId: number; line: RawLine };
