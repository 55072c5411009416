import { z } from 'zod';
import { isScheduled, type Policy } from './policy.ts';
import { type AgentState, INITIAL_STATE, isInTick, NEW_CONVERSATION } from './state.ts';

/** Stored in the database, so a new field needs a default and an old one keeps its meaning. */
const savedSchema = z.object({
  want: z.enum(['running', 'paused', 'stopped']).default('stopped'),
  isDone: z.boolean().default(false),
  conversation: z
    .object({
      sessionId: z.string().nullable(),
      contextTokens: z.number(),
      opened: z.boolean(),
      forkOf: z.string().optional(),
    })
    .default(NEW_CONVERSATION),
  clear: z.enum(['person', 'agent', 'policy', 'size', 'broken']).nullable().default(null),
  switchTo: z.string().nullable().default(null),
  messages: z
    .array(z.object({ kind: z.enum(['message', 'compact']), text: z.string(), context: z.string().optional() }))
    .readonly()
    .default([]),
  /** A Wake that was accepted and has not begun. */
  wokenAt: z.number().nullable().default(null),
  nextIntervalAt: z.number().nullable().default(null),
  nextCronAt: z.number().nullable().default(null),
  cutTickAt: z.number().nullable().default(null),
  quietTicks: z.number().default(0),
  streak: z.object({ key: z.string(), count: z.number() }).nullable().default(null),
  retired: z.boolean().default(false),
});

/** What outlasts the app. Holds do not: a launch rechecks them, as Resume does. */
export function toSaved(state: AgentState, policy: Policy): z.output<typeof savedSchema> {
  const { want, isDone, conversation, requests, messages, due, quietTicks, streak, retired } = state;
  const owesClear = isInTick(state) && policy.clear === 'every-tick';
  // A tick that is due and has not begun is still owed if the app goes down now.
  const owed = due === null || due.heldBack ? null : due;
  const turn = state.turn ?? state.finishing?.turn;
  return {
    want,
    isDone,
    conversation,
    messages,
    quietTicks,
    streak,
    retired,
    clear: requests.clear ?? (owesClear ? 'policy' : null),
    switchTo: requests.switchTo,
    wokenAt: due?.trigger === 'wake' ? due.dueAt : null,
    nextIntervalAt: owed?.trigger === 'every' ? owed.dueAt : state.nextIntervalAt,
    cutTickAt: turn?.kind === 'tick' ? turn.startedAt : state.cutTickAt,
    nextCronAt: owed && isScheduled(policy, owed.trigger) ? owed.dueAt : state.nextCronAt,
  };
}

export function fromSaved(stored: unknown): AgentState {
  const { clear, switchTo, wokenAt, ...kept } = savedSchema.parse(stored);
  return {
    ...INITIAL_STATE,
    ...kept,
    requests: { clear, switchTo, newChild: false },
    due: wokenAt === null ? null : { trigger: 'wake', dueAt: wokenAt, isPrepared: false, heldBack: false },
  };
}
