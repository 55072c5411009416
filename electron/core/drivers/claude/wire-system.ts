import { z } from 'zod';
import type { EventBody } from '../../../../shared/events.ts';
import { isForOneModel } from '../../../../shared/usage.ts';
import type { ChildMessage, FaultCode, UsageReport } from '../../interfaces/child-messages.ts';
import { faultCodeOf } from './turn-fault.ts';

const initSchema = z.object({
  session_id: z.string(),
  cwd: z.string(),
  model: z.string(),
  claude_code_version: z.string(),
  tools: z.array(z.string()),
});
const retrySchema = z.object({
  attempt: z.number(),
  max_retries: z.number(),
  retry_delay_ms: z.number(),
  error: z.string(),
  error_status: z.number().nullable(),
});
const compactionSchema = z.object({
  compact_metadata: z.object({ trigger: z.string(), pre_tokens: z.number(), post_tokens: z.number().optional() }),
});
const taskSchema = z.object({
  tool_use_id: z.string().optional(),
  is_backgrounded: z.boolean().optional(),
  status: z.string().default('started'),
  description: z.string().optional(),
  summary: z.string().optional(),
});
const tasksSchema = z.object({ tasks: z.array(z.object({ task_type: z.string().catch('') })) });
const hookSchema = z.object({ hook_id: z.string(), hook_event: z.string() });

const statusSchema = z.object({ status: z.string().nullable().catch(null) });

const deniedSchema = z.object({ tool_use_id: z.string(), tool_name: z.string(), message: z.string().catch('') });
const windowSchema = z.object({ utilization: z.number(), resetsAt: z.number() });
const rateLimitSchema = z.object({
  rate_limit_info: windowSchema.partial().extend({
    status: z.string(),
    rateLimitType: z.string().optional(),
    isUsingOverage: z.boolean().optional(),
    overageInUse: z.boolean().optional(),
    unifiedWindows: z.record(z.string(), windowSchema).catch({}),
  }),
});

/** An expired login is refreshed after its first refusal, so only the second one shows a bad credential. */
const LASTING_FROM_ATTEMPT = 2;

/** The CLI would retry these for three minutes. */
const LASTING_REFUSALS: Partial<Record<FaultCode, string>> = {
  'signed-out': 'The API refused the login or the key',
  'no-credit': 'The account has no credit',
  'login-not-allowed': 'This login may not be used with Claude Code',
  'account-on-hold': 'The account is on hold',
  'verification-required': 'The account must be verified',
  'cloud-credentials': "The cloud provider's credentials could not be loaded",
};

/** Null for a subtype that we do not know. */
export function systemMessages(subtype: unknown, line: unknown): ChildMessage[] | null {
  switch (subtype) {
    case 'init': {
      const { session_id: sessionId, cwd, model, claude_code_version: version, tools } = initSchema.parse(line);
      return [{ type: 'init', sessionId, cwd, event: { type: 'init', model, version, tools } }];
    }
    case 'api_retry':
      return retryMessages(retrySchema.parse(line));
    case 'compact_boundary': {
      const { trigger, pre_tokens, post_tokens = null } = compactionSchema.parse(line).compact_metadata;
      return [event({ type: 'compaction', trigger, tokensBefore: pre_tokens, tokensAfter: post_tokens })];
    }
    case 'task_started':
    case 'task_notification': {
      const { tool_use_id: id = null, status, summary, description, is_backgrounded } = taskSchema.parse(line);
      if (is_backgrounded === false) return [{ type: 'heartbeat' }];
      return [event({ type: 'task', id, status, text: summary ?? description ?? '' })];
    }
    case 'background_tasks_changed': {
      const { tasks } = tasksSchema.parse(line);
      const mayCallModel = tasks.some(({ task_type: kind }) => kind !== 'local_bash');
      return [{ type: 'background-tasks', count: tasks.length, mayCallModel }];
    }
    case 'permission_denied': {
      const { tool_use_id: id, tool_name: tool, message: reason } = deniedSchema.parse(line);
      return [event({ type: 'denied', id, tool, by: 'claude', reason })];
    }
    case 'hook_started':
    case 'hook_response': {
      const { hook_id: id, hook_event: name } = hookSchema.parse(line);
      const isRunning = subtype === 'hook_started';
      return [name === 'SessionStart' ? { type: 'hook', id, name, isRunning } : { type: 'turn-hook', id, isRunning }];
    }
    case 'status':
      return [{ type: statusSchema.parse(line).status === null ? 'heartbeat' : 'requesting' }];
    case 'task_progress':
    case 'task_updated':
    case 'thinking_tokens':
    case 'session_state_changed':
    case 'hook_progress':
      return [{ type: 'heartbeat' }];
    default:
      return null;
  }
}

export function usageReport(line: unknown): UsageReport {
  const { unifiedWindows, rateLimitType, utilization, resetsAt, ...info } = rateLimitSchema.parse(line).rate_limit_info;
  const named = rateLimitType !== undefined && utilization !== undefined && resetsAt !== undefined;
  const windows = { ...(named && { [rateLimitType]: { utilization, resetsAt } }), ...unifiedWindows };
  const reported = Object.entries(windows).map(([name, each]) => ({
    name,
    used: each.utilization,
    resetsAt: each.resetsAt * 1000,
  }));
  // The first is set only once a window has run out, and the second whenever the API bills extra usage.
  const isOnExtraUsage = info.isUsingOverage === true || info.overageInUse === true;
  if (info.status !== 'rejected' || resetsAt === undefined)
    return { windows: reported, isOnExtraUsage, refusedUntil: null };

  const spent = { name: rateLimitType ?? '', used: 1, resetsAt: resetsAt * 1000 };
  if (!isForOneModel(spent))
    return { windows: reported, isOnExtraUsage, refusedUntil: isOnExtraUsage ? null : spent.resetsAt };
  const others = reported.filter(({ name }) => name !== spent.name);
  return { windows: [...others, { ...spent, isRefused: !isOnExtraUsage }], isOnExtraUsage, refusedUntil: null };
}

function retryMessages(retry: z.output<typeof retrySchema>): ChildMessage[] {
  const { attempt, error, error_status: httpStatus } = retry;
  const shown = event({
    type: 'retry',
    attempt,
    maxAttempts: retry.max_retries,
    delayMs: retry.retry_delay_ms,
    error,
    httpStatus,
  });
  const code = faultCodeOf({ error, httpStatus });
  const message = LASTING_REFUSALS[code];
  if (attempt < LASTING_FROM_ATTEMPT || message === undefined) return [shown];
  return [shown, { type: 'lasting-fault', fault: { code, message } }];
}

function event(body: EventBody): ChildMessage {
  return { type: 'event', event: body };
}
