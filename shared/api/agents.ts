import { z } from 'zod';
import { type Agent, definitionSchema } from '../agent/definition.ts';
import { promptSchema } from '../agent/fields.ts';
import type { Approval } from '../approval.ts';
import type { Entry, Tokens } from '../ledger.ts';
import { ACTIONS, type AgentStatus, HOLD_ANSWERS } from '../status.ts';
import { agentParams, answering, noParams } from './method.ts';

export interface PromptVersion {
  version: number;
  text: string;
  createdAt: number;
  /** Ticks that reached the model with it. */
  ticks: number;
  failed: number;
  /** Ticks whose check gave an answer, and those of them that passed. */
  checked: number;
  passed: number;
  costUsd: number;
}

export interface Conversation {
  sessionId: string;
  /** What the agent said of the first work that it did in it. Null where its history is pruned. */
  about: string | null;
  startedAt: number;
  /** Null for the one that the agent is in. */
  endedAt: number | null;
  endReason: string | null;
  ticks: number;
  tokens: Tokens;
  costUsd: number;
}

export const agentMethods = {
  'agents.list': answering<AgentStatus[]>()(noParams),
  /** Fails with the nearest name. */
  'agents.find': answering<AgentStatus>()(z.strictObject({ name: z.string() })),
  'agents.get': answering<Agent>()(agentParams),
  /** The new agent is stopped; Resume starts it. `folder` is absolute or starts with `~`. */
  'agents.create': answering<Agent>()(definitionSchema),
  /** Creates it, or replaces the definition of the agent that has this name and folder. */
  'agents.put': answering<{ agent: Agent; created: boolean }>()(
    definitionSchema.extend({
      /** The full path that it was read from, which its commands then cannot change. */
      agentFile: z.string().optional(),
    }),
  ),
  /** Each key of `changes` replaces that key of the definition. */
  'agents.update': answering<Agent>()(agentParams.extend({ changes: z.record(z.string(), z.unknown()) })),
  /** Stops it and deletes its history. `kept` tells of anything left in place. */
  'agents.remove': answering<{ kept: string | null }>()(agentParams),
  /** Returns once the action is committed. Stop returns once the processes are gone. */
  'agents.act': answering<AgentStatus>()(agentParams.extend({ action: z.enum(ACTIONS) })),
  /** One message, after the running tick or `instead` of it. */
  'agents.say': answering<null>()(agentParams.extend({ text: promptSchema, instead: z.boolean().default(false) })),
  'holds.answer': answering<AgentStatus>()(agentParams.extend({ answer: z.enum(HOLD_ANSWERS) })),

  'prompt.set': answering<Agent>()(agentParams.extend({ prompt: promptSchema })),
  /** Newest first. */
  'prompt.versions': answering<PromptVersion[]>()(agentParams),

  /** Newest first, a page at a time. */
  'conversations.list': answering<Conversation[]>()(
    agentParams.extend({ startedBefore: z.number().optional(), limit: z.int().min(1).max(500).default(100) }),
  ),
  /** The latest turns in which the agent said something, oldest first. */
  'conversations.turns': answering<Entry[]>()(
    agentParams.extend({ sessionId: z.uuid(), limit: z.int().min(1).max(100).default(20) }),
  ),
  /** Carries on in this conversation, after the running tick. */
  'conversations.resume': answering<AgentStatus>()(agentParams.extend({ sessionId: z.uuid() })),
  'conversations.compact': answering<null>()(agentParams),

  /** Of all agents, oldest first. */
  'approvals.list': answering<Approval[]>()(noParams),
  'approvals.answer': answering<null>()(
    z.strictObject({
      id: z.string(),
      allow: z.boolean(),
      /** As `always`, for all of the request's `host.preset`. */
      preset: z.boolean().optional(),
      /** Saves the request's `alwaysRules` too. */
      always: z.boolean().optional(),
      /** For a denial. The agent sees it. */
      reason: z.string().max(10_000).optional(),
      /** By the text of each question: the chosen labels joined with `, `, or the person's own words. */
      answers: z.record(z.string(), z.string().max(10_000)).optional(),
    }),
  ),
};
