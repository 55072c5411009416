import type { TriggerKind, Verdict } from '../../../../shared/ledger.ts';
import type { Hold } from '../../../../shared/status.ts';
import type { Work } from './work.ts';

/** Fields are replaced, never changed in place, so a shallow copy is a whole new state. */
export interface AgentState {
  want: 'running' | 'paused' | 'stopped';
  /** It stopped because its goal was reached. */
  isDone: boolean;
  /** This supervisor is not running the agent, whatever the user wants: it was not named, or the app is closing. */
  dormant: boolean;
  /** A person has the conversation in a terminal, or will once the child has gone. */
  takeOver: 'asked' | 'handed' | null;

  child: ChildState;
  /** The child was released on purpose, and comes back when there is work for it. */
  parked: boolean;
  spawnAfter: number;
  /** When children died, within the window of the restart policy. */
  deaths: readonly number[];

  conversation: Conversation;
  requests: Pending;
  messages: readonly Message[];

  due: Due | null;
  /** The stages before the due tick are running. */
  isPreparing: boolean;
  /** A stage is finding something out between turns, and no turn begins. */
  probe: 'running' | 'cancelled' | null;
  turn: Turn | null;
  /** The stages after a turn are running. Its row is still open, and nothing else begins. */
  finishing: Finishing | null;
  /** Since when background work has been at the model, with no sleep or wait for a person. */
  backgroundListeningFrom: number | null;
  /** All the time spent asleep or waiting for a person, which background work is not held to. */
  untimedMs: number;
  /** While a person is being waited for, the time up to which that is in `untimedMs`. */
  untimedUpTo: number | null;
  /** Its place in the queue for a working slot. */
  slotWantedAt: number | null;
  lastModelAt: number;

  nextIntervalAt: number | null;
  nextCronAt: number | null;
  /** When the tick began that the app's death cut short. Null once the agent has carried on. */
  cutTickAt: number | null;
  /** Back-off and stagger: only Wake starts a tick before this. */
  notBefore: number;
  /** Ticks in a row that found no work. */
  quietTicks: number;

  streak: Streak | null;
  /** A broken conversation was given up, and no tick has succeeded since. */
  retired: boolean;
  ownHold: OwnHold | null;
  /** Codes of the holds that the timeline has told of. */
  announcedHolds: readonly string[];
}

export type ChildState =
  | { phase: 'none' }
  /** `since` is null while the start waits for something that has a time limit of its own. */
  | { phase: 'starting'; since: number | null }
  | { phase: 'ready' }
  /** With a `fault`, it counts as a death although Tickwork ended it. */
  | { phase: 'ending'; since: number; fault: string | null };

export interface Conversation {
  /** Null until a new child's first turn. */
  sessionId: string | null;
  contextTokens: number;
  /** A tick has run to its end in it, so it has had its opening. */
  opened: boolean;
  /** The conversation that this one copies. The CLI saves the copy only during its first turn. */
  forkOf?: string;
}

/** Why a conversation is to end, as the rest of "Conversation cleared …". */
export type ClearReason = 'person' | 'agent' | 'policy' | 'size' | 'broken';

/** What is to happen once no turn runs. */
export interface Pending {
  clear: ClearReason | null;
  newChild: boolean;
  switchTo: string | null;
}

export interface Message {
  kind: 'message' | 'compact';
  text: string;
  /** Goes with it as plain text. */
  context?: string;
}

export interface Due {
  trigger: TriggerKind;
  dueAt: number;
  /** The stages before it have let it through. */
  isPrepared: boolean;
  /** A hold kept it back, and its `skipped` row is written. It runs as a new tick when the hold ends. */
  heldBack: boolean;
}

export interface Turn {
  kind: 'tick' | 'message' | 'compact' | 'clear';
  trigger: TriggerKind | null;
  /** What it was started for, which is owed again if the model never sees it. */
  work: Message | Due | null;
  startedAt: number;
  /** `startedAt`, moved on by time spent asleep or waiting for a person. */
  timedFrom: number;
  /** Silence before this does not count. */
  listeningFrom: number;
  waitingForPersonSince: number | null;
  stop: Stop | null;
}

export interface Finishing {
  turn: Turn;
  blocked: Work['blocked'];
  /** The child went away in the middle of it. */
  wasCut: boolean;
  isCancelled: boolean;
}

export interface Stop {
  verdict: Verdict;
  askedAt: number;
}

/** Ticks in a row that went wrong in the same way. */
export interface Streak {
  key: string;
  count: number;
}

/** A hold that the lifecycle imposes itself; admission imposes the others. */
export interface OwnHold extends Hold {
  /** `none`: no child until it ends. `retry`: starting one is how it is rechecked. */
  child: 'keep' | 'none' | 'retry';
  since: number;
}

export const NEW_CONVERSATION: Conversation = { sessionId: null, contextTokens: 0, opened: false };

export const INITIAL_STATE: AgentState = {
  want: 'stopped',
  isDone: false,
  dormant: true,
  takeOver: null,
  child: { phase: 'none' },
  parked: false,
  spawnAfter: 0,
  deaths: [],
  conversation: NEW_CONVERSATION,
  requests: { clear: null, newChild: false, switchTo: null },
  messages: [],
  due: null,
  isPreparing: false,
  probe: null,
  turn: null,
  finishing: null,
  backgroundListeningFrom: null,
  untimedMs: 0,
  untimedUpTo: null,
  slotWantedAt: null,
  lastModelAt: 0,
  nextIntervalAt: null,
  nextCronAt: null,
  cutTickAt: null,
  notBefore: 0,
  quietTicks: 0,
  streak: null,
  retired: false,
  ownHold: null,
  announcedHolds: [],
};

export function isOn(state: AgentState): boolean {
  return !state.dormant && state.want !== 'stopped';
}

/** Whether it takes up one of the fleet's working slots. */
export function isAtModel(state: AgentState): boolean {
  return state.turn !== null && state.turn.kind !== 'clear';
}

export function isInTick({ turn, finishing }: AgentState): boolean {
  return (turn ?? finishing?.turn)?.kind === 'tick';
}

/** Nothing of it is running or being written. */
export function isAtRest({ child, finishing, probe }: AgentState): boolean {
  return child.phase === 'none' && finishing === null && probe === null;
}

/** The turn is being interrupted, or the child ended. */
export function isStopping({ turn, child }: AgentState): boolean {
  return Boolean(turn?.stop) || child.phase === 'ending';
}

/** As opposed to a turn that is lost with the child or the app. */
export function wasInterruptedByPerson({ dormant, want, turn }: AgentState): boolean {
  return !dormant && (want === 'stopped' || Boolean(turn?.stop));
}
