import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { EventKind } from '../../../shared/api/triggers.ts';
import type { Entry } from '../../../shared/ledger.ts';
import type { Failure, Problem, Result } from '../../../shared/problem.ts';
import type { Hold } from '../../../shared/status.ts';
import type { Trigger } from '../../../shared/triggers/trigger.ts';
import type { Briefing } from '../briefing/briefing.ts';
import type { Journal } from '../journal/journal.ts';
import type { AgentStore } from '../store/agent-store.ts';
import type { NewEvent } from '../store/queued-events.ts';

/**
 * How the triggers of one kind make a tick due, for all agents. A kind that follows the clock gives its times, and the
 * lifecycle does the waiting and counts what was missed. A kind that comes from outside listens, and queues events.
 */
export interface TriggerSource {
  readonly kind: EventKind;
  intervals?: (definition: AgentDefinition) => Interval[];
  schedules?: (definition: AgentDefinition) => Schedule[];
  /** Once for each agent, whether or not it has such a trigger. */
  listen?: (host: TriggerHost) => TriggerListener;
  /** For the status of an agent that has nothing else to wait for: `Watching queue/**`. */
  awaited?: (definition: AgentDefinition) => string | null;
  /** Things to mend that stop nothing. */
  warnings?: (definition: AgentDefinition) => Problem[];
  /** Why this definition cannot be stored. `agentId` is null for a new agent. */
  refuse?: (definition: AgentDefinition, agentId: number | null) => Failure | null;
}

/** Counted from the end of a tick. */
export interface Interval {
  everyMs: number;
  slowToMs: number;
}

/** The first time after this one, or null when there is none. */
export type Schedule = (afterMs: number) => number | null;

/** What a listener is given of its agent. */
export interface TriggerHost {
  store: AgentStore;
  journal: Pick<Journal, 'note' | 'publish'>;
  inbox: EventInbox;
  definition: () => AgentDefinition;
  setTriggers: (triggers: Trigger[]) => void;
  /** This supervisor runs it, or has it paused. */
  isOn: () => boolean;
  /** A person has stopped it. */
  isStopped: () => boolean;
}

/** A stored event makes a tick due, and is offered again if that tick fails. */
export interface EventInbox {
  /** Returns once it is committed. `make` runs in the same transaction. */
  accept: (make: () => NewEvent) => Result<number>;
  /** Past the queue's limit too, for an event that takes the place of an earlier one. */
  acceptMerged: (make: () => NewEvent) => Result<number>;
  /** For an event that has no sender to refuse: it waits out a full disk, and is committed with what caused it. */
  acceptSoon: (event: NewEvent) => void;
}

/** One run of the agent's check or `until`. */
export interface OwnCommand {
  line: string;
  run: () => Promise<void>;
  /** Only to see what it writes. False where that cannot be done, as after an interrupt. */
  runAgain: () => Promise<boolean>;
}

export interface TriggerListener {
  /** The agent was started, stopped or redefined. */
  update?: (before: AgentDefinition) => void;
  /** Gives the function to call when the gate has ended. */
  gateStarted?: () => () => void;
  /** Runs it so that what it writes makes no tick due. */
  runOwn?: (command: OwnCommand) => Promise<void>;
  /** What a tick would be told if it began now. It changes nothing. */
  tell?: () => Briefing;
  tickBegan?: (tick: Entry) => void;
  tickEnded?: (tick: Entry) => void;
  /** Read at every step, so it must be cheap. */
  hold?: () => Hold | null;
  problem?: () => Problem | null;
  /** Resume or Restart. */
  recheck?: () => void;
  close: () => Promise<void>;
}
