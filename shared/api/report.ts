import { z } from 'zod';
import type { TickCheck } from '../checks.ts';
import type { News } from '../news.ts';
import type { Entry, REPORTED_OUTCOMES } from '../ledger.ts';
import { answering, noParams } from './method.ts';

/** One thing that happened, and the entry of the timeline where it did. */
export interface Mention extends Pick<Entry, 'number'> {
  entryId: number;
  at: number;
  text: string;
}

/** A changed file or a denied call: the latest time that it happened, and how many times in all. */
export interface CountedMention extends Mention {
  seq: number;
  count: number;
}

/** A stretch of time in which the agent could not tick, from `at` on. */
export interface Gap extends Mention {
  cause: 'held' | 'asleep' | 'closed';
  ms: number;
}

/** Newest first, and cut to the limit that was asked for. */
export interface Listed<Item> {
  items: Item[];
  hasMore: boolean;
}

export interface AgentReport {
  agentId: number;
  name: string;
  ticks: Record<(typeof REPORTED_OUTCOMES)[number], number>;
  /** Those of the idle ticks that sent a message. */
  notifyingTicks: number;
  costUsd: number;
  /** The part of `costUsd` that went on trials. */
  trialUsd: number;
  /** Of the last tick that was checked. */
  lastCheck: TickCheck | null;
  /** From `notify`, read or not. */
  messages: Listed<News>;
  /** In the agent's own words. */
  work: Listed<Mention>;
  failures: Listed<Mention>;
  /** Changed through a file tool. What a command changes is not known. */
  files: Listed<CountedMention>;
  /** What its check and its `until` said. */
  checks: Listed<CountedMention>;
  denials: Listed<CountedMention>;
  gaps: Listed<Gap>;
}

export interface Report {
  since: number;
  /** The user has been away, and has not dismissed what happened meanwhile. */
  isOpen: boolean;
  /** Only those with something to tell. */
  agents: AgentReport[];
}

export const reportMethods = {
  /** Without `since`, from when the user last looked at the window. */
  'report.read': answering<Report>()(
    z.strictObject({ since: z.number().optional(), limit: z.int().min(1).max(1000).default(20) }),
  ),
  /** The user is at the window. `wasClosed` makes the time before count as an absence, however short it was. */
  'report.looked': answering<{ hasUnread: boolean }>()(
    z.strictObject({ wasClosed: z.boolean().default(false), sawReport: z.boolean().default(false) }),
  ),
  'report.dismiss': answering<null>()(noParams),
};
