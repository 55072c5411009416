import { z } from 'zod';
import { definitionSchema } from '../agent/definition.ts';
import { promptSchema } from '../agent/fields.ts';
import type { Entry } from '../ledger.ts';
import type { Problem } from '../problem.ts';
import type { ChangeSet, FileVersions } from './changes.ts';
import { agentParams, answering } from './method.ts';
import type { EntryItem } from './timeline.ts';

export const USUAL_TRIAL_TICKS = 3;
export const MAX_TRIAL_TICKS = 20;

/** What is gone of a tick, and what a trial does without it. Each follows the tick's name and a colon. */
export const TRIAL_GAPS = {
  files: 'it has no snapshot, so it runs on a copy of the folder as it is now',
  conversation: 'its transcript is gone, so it runs in a new conversation',
  events: 'what woke it was not kept whole, so it gets what its timeline shows of that',
} as const;
export type TrialGap = keyof typeof TRIAL_GAPS;

/** A past tick that reached the model. */
export interface TrialTick {
  entry: Entry;
  isPinned: boolean;
  gaps: TrialGap[];
  /** For one run. */
  estimateUsd: number;
}

/** What a trial would do. */
export interface TrialPlan {
  /** Pinned ticks first, and then the oldest first. */
  ticks: TrialTick[];
  runs: number;
  /** From what those ticks cost, so it is at the prices of the model that they had. */
  estimateUsd: number;
  /** Under the agent's limit and that of all agents. Null with neither. */
  leftTodayUsd: number | null;
  /** Why commands will be refused, and the check not run. */
  noSandbox: Problem | null;
  /** Why `trials.start` would fail now. */
  refusal: Problem | null;
}

export interface TrialCall {
  id: string;
  tool: string;
  mcp?: { server: string; name: string };
  /** Long texts in it are cut. The cell's timeline has them whole. */
  input: Record<string, unknown>;
  /** `ran` is for real in the record, and in the scratch copy in a run. `record` is the tick's answer to the same call. */
  answer: 'ran' | 'record' | 'stand-in' | 'refused';
  /** It sends something out, or would have: a call to an MCP tool that does not only read, or `notify`. */
  isSent: boolean;
  /** Live, it waits for a person. */
  needsApproval: boolean;
}

/** `record` is what the tick really did, and `current` a fresh run of the live prompt. */
export type TrialColumn = 'record' | 'current' | 'draft';

export interface TrialCell extends Pick<
  Entry,
  'outcome' | 'reasonCode' | 'reason' | 'summary' | 'costUsd' | 'changes' | 'check'
> {
  column: TrialColumn;
  /** One that never began, because its trial was stopped, has ended as `skipped`. */
  state: 'waiting' | 'running' | 'ended';
  /** While it runs: `Copying the folder`, `Working`, `Running the check`. */
  doing: string | null;
  /** Null until it has ended. */
  durationMs: number | null;
  calls: TrialCall[];
  /** What it ran into only because it was a trial, such as the lack of a network. */
  caveats: string[];
}

export interface TrialRow {
  tick: Pick<Entry, 'id' | 'number' | 'startedAt' | 'trigger' | 'promptVersion'>;
  gaps: TrialGap[];
  /** In the order of the trial's `columns`. */
  cells: TrialCell[];
}

export interface TrialPrompt {
  prompt: string;
  /** Null leaves the choice to Claude Code. */
  model: string | null;
}

export interface TrialSummary {
  id: number;
  agentId: number;
  startedAt: number;
  /** Null while it runs. */
  endedAt: number | null;
  /** Why it ended early, as a sentence. */
  stopReason: string | null;
  /** To make it live, give these two to `agents.update`, or the prompt to `prompt.set`. */
  draft: TrialPrompt;
  /** As it was when the trial began. */
  current: TrialPrompt & { version: number };
  columns: TrialColumn[];
  estimateUsd: number;
  costUsd: number;
}

export interface Trial extends TrialSummary {
  rows: TrialRow[];
}

const choiceParams = agentParams.extend({
  /** Ids of ticks. Without them, the pinned ticks and the `last` that reached the model. */
  ticks: z.array(z.int()).min(1).max(MAX_TRIAL_TICKS).optional(),
  last: z.int().min(0).max(MAX_TRIAL_TICKS).default(USUAL_TRIAL_TICKS),
  /** Also runs the live prompt afresh on each. */
  withCurrent: z.boolean().default(false),
});
export type TrialChoice = Omit<z.output<typeof choiceParams>, 'agentId'>;

const startParams = choiceParams.extend({
  prompt: promptSchema,
  /** Without it, the agent's. */
  model: definitionSchema.shape.model.unwrap().optional(),
});
export type TrialRequest = Omit<z.output<typeof startParams>, 'agentId'>;

const trialParams = agentParams.extend({ trialId: z.int() });
const cellParams = trialParams.extend({ tickId: z.int(), column: z.enum(['record', 'current', 'draft']) });
export type CellAddress = Omit<z.output<typeof cellParams>, 'agentId'>;

export const trialMethods = {
  /** All pinned ticks, and the latest others. The latest first. */
  'trials.candidates': answering<TrialTick[]>()(agentParams.extend({ limit: z.int().min(1).max(100).default(20) })),
  'trials.plan': answering<TrialPlan>()(choiceParams),
  /** Answers at once, with every run waiting. A `trial` push follows each change. An agent has one trial at a time. */
  'trials.start': answering<Trial>()(startParams),
  /** Answers once nothing of it is left. */
  'trials.stop': answering<Trial>()(trialParams),
  /** The latest first. Only an agent's last 20 are kept. */
  'trials.list': answering<TrialSummary[]>()(agentParams),
  'trials.get': answering<Trial>()(trialParams),
  /** So far, while it runs. The entry of a run is in no ledger, and its id is above all that are. */
  'trials.timeline': answering<EntryItem>()(cellParams),
  /** Empty until it has ended. */
  'trials.changes': answering<ChangeSet>()(cellParams),
  'trials.file': answering<FileVersions>()(cellParams.extend({ path: z.string() })),
  /** A pinned tick keeps its history, its snapshot and its conversation. A `pins` push follows. */
  'pins.set': answering<TrialTick>()(agentParams.extend({ tickId: z.int(), isPinned: z.boolean() })),
};
