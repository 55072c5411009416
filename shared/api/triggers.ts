import { z } from 'zod';
import { type Gate, gateSchema } from '../agent/gate.ts';
import type { Problem } from '../problem.ts';
import type { TriggerKey } from '../triggers/kinds.ts';
import { MAX_NOTES_LENGTH } from '../triggers/limits.ts';
import { agentParams, answering } from './method.ts';

/** Any trigger may bring something with it, which is stored until a tick has dealt with it. */
export type EventKind = TriggerKey;

export interface QueuedEvent {
  id: number;
  kind: EventKind;
  /** One line: `3 files`, `GitHub pull_request`, the other agent's name. Outside text. */
  label: string;
  /** The start of the paths, the body or the summary. Outside text. */
  preview: string;
  receivedAt: number;
  /** `offered` is in the running tick. `undelivered` has used up its retries and waits for `queue.retry`. */
  state: 'waiting' | 'offered' | 'undelivered';
  /** How many ticks have failed with it. */
  failures: number;
  /** Why the last of them did. */
  lastReason: string | null;
}

export interface Webhook {
  url: string;
  /** The bearer token, and also the secret for GitHub's signatures. */
  token: string;
  /** Ready for a POSIX shell. Both hold the token. */
  curl: string;
  ghForward: string;
  /** `gh webhook` is an extension, which this installs. */
  ghInstall: string;
  /** Why nothing is listening at the URL, as when its port is taken. */
  problem: Problem | null;
}

export interface GateTest {
  /** What a due tick would do now: reach the model, be skipped, or fail. */
  verdict: 'work' | 'quiet' | 'failed';
  /** One sentence on why. */
  reason: string;
  /** What the tool or the command returned, cut to a readable length. Outside text. */
  output: string;
  durationMs: number;
}

export interface GateSuggestion {
  /** To accept, pass it to `agents.update` as `changes: { gate }`. */
  gate: Gate;
  /** The latest idle ticks, which all made only this call, and what they cost. */
  idleTicks: number;
  savedUsd: number;
}

export interface TriggersStatus {
  /** `waiting` includes those in the running tick. The limit is `MAX_QUEUED_EVENTS`, for both together. */
  queue: { waiting: number; undelivered: number };
  /** Ticks that a gate skipped. `savedUsd` prices them at the agent's average idle tick, and is null if it has had none. */
  avoided: { today: number; total: number; savedUsd: number | null };
  suggestion: GateSuggestion | null;
  /** Null until it has been made, which is at the agent's first start. */
  worktree: { path: string; branch: string } | null;
  /** Things to mend that do not stop the agent: a shared folder, an `after` that names nobody, a failing watcher. */
  warnings: Problem[];
}

export interface Notes {
  text: string;
  /** Null while there have never been any. */
  savedAt: number | null;
}

const queueParams = agentParams.extend({ eventId: z.int().optional() });

/**
 * Triggers, active hours, the gate, `keepWarm`, `worktree` and `openingPrompt` are keys of the definition, edited
 * with `agents.update`. The wording and next times of a schedule come from `shared/triggers/`. A `triggers` push says
 * that an agent's queue, notes, webhook or worktree has changed; `avoided` and `suggestion` follow its ended ticks.
 */
export const triggerMethods = {
  'triggers.status': answering<TriggersStatus>()(agentParams),

  /** Fails unless the agent has a webhook trigger. */
  'webhook.get': answering<Webhook>()(agentParams),
  /** The old token stops working at once. The URL stays. */
  'webhook.rotate': answering<Webhook>()(agentParams),

  /** Undelivered events first, then oldest first. */
  'queue.list': answering<QueuedEvent[]>()(agentParams.extend({ limit: z.int().min(1).max(1000).default(100) })),
  /** Offers this undelivered event again, or all of them. */
  'queue.retry': answering<{ count: number }>()(queueParams),
  /** Deletes this event unless a tick has it, or all undelivered ones. */
  'queue.discard': answering<{ count: number }>()(queueParams),

  /** Runs a gate, saved or not, with no model call and no effect on "changed". A tool gate needs the agent's child. */
  'gate.test': answering<GateTest>()(agentParams.extend({ gate: gateSchema })),

  'notes.get': answering<Notes>()(agentParams),
  'notes.set': answering<Notes>()(agentParams.extend({ text: z.string().max(MAX_NOTES_LENGTH) })),
};
