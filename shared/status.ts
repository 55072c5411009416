import type { Unread } from './news.ts';
import type { Problem } from './problem.ts';
import type { Confinement } from './sandbox/walls.ts';

export type AgentStateName =
  | 'taken-over'
  | 'stopped'
  | 'done'
  | 'needs-you'
  | 'working'
  | 'paused'
  | 'held'
  | 'starting'
  | 'parked'
  | 'waiting'
  /** Only in the window: the connection to its supervisor is lost, so nothing is known of it. */
  | 'unreachable';

export const ACTIONS = ['wake', 'interrupt', 'clear', 'restart', 'pause', 'stop', 'resume'] as const;
export type Action = (typeof ACTIONS)[number];

/** Answers to a hold that `holds.answer` takes. */
export const HOLD_ANSWERS = ['raise-today', 'ignore-until-reset', 'accept-payer', 'no-sandbox'] as const;
export type HoldAnswer = (typeof HOLD_ANSWERS)[number];

export interface Hold extends Problem {
  /** When it ends by itself, where that is known. */
  until: number | null;
  /** When Tickwork looks again at a cause that has no known end. */
  retryAt?: number;
  /** The button to show beside Resume. */
  offer?: HoldAnswer | 'open-tools' | 'review-trust';
}

export interface Payer {
  kind: 'subscription' | 'api-key' | 'cloud' | 'nobody';
  /** For people: `subscription`, `API key (ANTHROPIC_API_KEY)`, `Amazon Bedrock`. */
  label: string;
  /** A key in the environment is being used although there is a login. */
  overridesLogin: boolean;
}

export interface UsageWindow {
  /** The CLI's name for it: `five_hour`, `seven_day`. */
  name: string;
  /** From 0 to 1. */
  used: number;
  resetsAt: number;
  /** Of a window for one model: the account refuses that model until the reset. */
  isRefused?: boolean;
}

export interface AgentStatus {
  /** Only in the window: another process supervises it. */
  isElsewhere?: boolean;
  id: number;
  name: string;
  folder: string;
  /** The folder, or its place in the agent's worktree. */
  workFolder: string;
  state: AgentStateName;
  /** What the user asked for, whatever the state shows. It picks between Pause and Resume. */
  want: 'running' | 'paused' | 'stopped';
  /** One line on why it is in this state, or what it is doing: `Asks to run send_dm`, `Running npm test`. */
  reason: string | null;
  holds: Hold[];
  sandbox: Confinement;
  /** A change in its folder that waits for a yes, while it carries on with the approved version. */
  review: Problem | null;
  /** Why its check or its `until` command gives no answer. */
  unchecked: Problem | null;
  /** Requests that ran out, and can still be allowed or dismissed. */
  unanswered: number;
  /** Turns that changed files or committed, and are neither reviewed nor undone. */
  unreviewedTurns: number;
  /** What it has left for the user to read, at most one for each kind. */
  unread: Unread[];
  /** When the running turn began. */
  workingSince: number | null;
  /** What will follow the running turn: `tick`, `clear`, `message`, `restart`. */
  queued: string[];
  pid: number | null;
  sessionId: string | null;
  nextTickAt: number | null;
  promptVersion: number;
  /** Grows when the definition changes, so that a client knows to fetch it again. */
  revision: number;
  spentTodayUsd: number;
  /** With anything added for today. */
  limitTodayUsd: number | null;
  contextTokens: number;
  contextWindowTokens: number | null;
  /** Known once a child has started. */
  payer: Payer | null;
}

export interface FleetStatus {
  spentTodayUsd: number;
  limitTodayUsd: number | null;
  /** Subscription usage, where the CLI reports it. */
  usage: UsageWindow[];
  /** Something that stops every agent, such as a full disk. */
  problem: Problem | null;
}

/** Only Resume starts it. */
export function isOff(state: AgentStateName): boolean {
  return state === 'stopped' || state === 'done';
}

/** One rule for the sidebar, the keyboard and the tray. An agent that carries on may still have left a question. */
export function needsUser(
  agent: Pick<AgentStatus, 'state' | 'review' | 'unchecked' | 'unanswered' | 'unread'>,
): boolean {
  return (
    agent.state === 'needs-you' ||
    agent.state === 'held' ||
    Boolean(agent.review ?? agent.unchecked) ||
    agent.unanswered > 0 ||
    agent.unread.some(({ kind }) => kind !== 'done')
  );
}
