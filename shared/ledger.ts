import type { TickCheck } from './checks.ts';
import type { TriggerKey } from './triggers/kinds.ts';

export const OUTCOMES = ['missed', 'skipped', 'interrupted', 'failed', 'blocked', 'worked', 'idle'] as const;
export type Outcome = (typeof OUTCOMES)[number];
export const REPORTED_OUTCOMES = ['worked', 'failed', 'blocked', 'interrupted', 'idle', 'missed'] as const;

/** What made a tick due: one of the agent's triggers, or Wake. */
export type TriggerKind = TriggerKey | 'wake';

/** `message` is a person's, `background` one that the child started itself. */
export type TurnKind = 'tick' | 'message' | 'compact' | 'background';

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface Spend {
  costUsd: number;
  tokens: Tokens;
}

export interface Verdict {
  outcome: Outcome;
  reasonCode: string;
  /** One plain sentence. */
  reason: string;
}

export interface ChangeCounts {
  files: number;
  /** Lines. */
  added: number;
  removed: number;
  /** All of its files are. */
  undone: boolean;
}

/**
 * One row of an agent's ledger, and one block of its timeline: a tick, a turn with no tick, or a note by the
 * supervisor. Ids grow with time. Times are milliseconds since the epoch.
 */
export interface Entry extends Spend {
  id: number;
  agentId: number;
  kind: TurnKind | 'note';
  /** Counts an agent's ticks from 1. Null for the other kinds. */
  number: number | null;
  trigger: TriggerKind | null;
  /** Null for a note, and while a turn runs. */
  outcome: Outcome | null;
  /** For a note, a `NoteCode`. */
  reasonCode: string | null;
  /** For a note, its text. */
  reason: string | null;
  /** What the agent said it did: its `task_done` summary, or the start of its last reply. */
  summary: string | null;
  /** How many due ticks a `missed` row stands for; otherwise 1. */
  count: number;
  dueAt: number;
  startedAt: number;
  endedAt: number | null;
  sessionId: string | null;
  promptVersion: number | null;
  /** What a turn did to the files. Null where nothing is known, as while it runs. */
  changes: ChangeCounts | null;
  /** Null without a check, and for a tick that changed no file. */
  check: TickCheck | null;
}

export const NOTE_TONES = {
  started: 'plain',
  paused: 'plain',
  stopped: 'plain',
  done: 'plain',
  restarted: 'plain',
  cleared: 'plain',
  parked: 'plain',
  resumed: 'plain',
  released: 'plain',
  info: 'plain',
  died: 'warning',
  'started-fresh': 'warning',
  stderr: 'warning',
  warning: 'warning',
  held: 'error',
} as const;
export type NoteCode = keyof typeof NOTE_TONES;

/** Skipped ticks that tell nothing by themselves. A run of them is one row of the timeline. */
export const QUIET_REASONS = {
  'gate-empty': 'The gate found nothing',
  'outside-hours': 'Outside active hours',
} as const;
export type QuietCode = keyof typeof QUIET_REASONS;

export function isQuiet(reasonCode: string | null): reasonCode is QuietCode {
  return reasonCode !== null && Object.hasOwn(QUIET_REASONS, reasonCode);
}

export function quietVerdict(reasonCode: QuietCode): Verdict {
  return { outcome: 'skipped', reasonCode, reason: QUIET_REASONS[reasonCode] };
}

/** Whether the tick has dealt with what woke it. */
export function hasSucceeded({ outcome }: Pick<Entry, 'outcome'>): boolean {
  return outcome === 'worked' || outcome === 'idle';
}

export const NO_SPEND: Spend = { costUsd: 0, tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } };

export function addSpend(a: Spend, b: Spend, sign: 1 | -1 = 1): Spend {
  return {
    costUsd: a.costUsd + sign * b.costUsd,
    tokens: {
      input: a.tokens.input + sign * b.tokens.input,
      output: a.tokens.output + sign * b.tokens.output,
      cacheRead: a.tokens.cacheRead + sign * b.tokens.cacheRead,
      cacheWrite: a.tokens.cacheWrite + sign * b.tokens.cacheWrite,
    },
  };
}

export function totalTokens({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}
