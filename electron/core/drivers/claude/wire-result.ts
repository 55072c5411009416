import { z } from 'zod';
import { oneLine } from '../../../../shared/format.ts';
import { addSpend, NO_SPEND, type Spend } from '../../../../shared/ledger.ts';
import type { ChildMessage, TurnFault, TurnResult } from '../../interfaces/child-messages.ts';
import { faultCodeOf } from './turn-fault.ts';

const amount = z.number().catch(0);
const text = z.string().nullish().catch(null);

export const modelUsageSchema = z.record(
  z.string(),
  z.object({
    costUSD: amount,
    inputTokens: amount,
    outputTokens: amount,
    cacheReadInputTokens: amount,
    cacheCreationInputTokens: amount,
    contextWindow: amount,
  }),
);

/** Every field is forgiving, since a result that is not read leaves its tick running. */
const resultSchema = z.object({
  subtype: text,
  is_error: z.boolean().catch(false),
  result: text,
  errors: z.array(z.string()).catch([]),
  num_turns: amount,
  terminal_reason: text,
  local_command: text,
  api_error: text,
  api_error_code: text,
  api_error_status: z.number().nullish().catch(null),
  user_message_uuids: z.array(z.string()).catch([]),
  modelUsage: modelUsageSchema.catch({}),
  model_usage_since_last_result: modelUsageSchema.catch({}),
});

const deferralSchema = z.object({ deferred_tool_use: z.object({ id: z.string() }) });

const FAULT_MESSAGE_LENGTH = 500;

/** `error` is that of the turn's synthetic reply, if it had one. */
export function readResult(line: unknown, context: { error: string | null; model: string }): TurnResult {
  const result = resultSchema.parse(line);
  const usage = result.modelUsage[context.model] ?? Object.values(result.modelUsage)[0];
  return {
    type: 'result',
    uuids: result.user_message_uuids,
    fault: result.is_error ? faultOf(result, context.error) : null,
    spend: spendOf(result.model_usage_since_last_result),
    total: spendOf(result.modelUsage),
    contextWindowTokens: usage !== undefined && usage.contextWindow > 0 ? usage.contextWindow : null,
    text: result.is_error ? '' : (result.result ?? ''),
    isLocal: result.num_turns === 0,
    command: result.local_command ?? null,
    endedByHook: result.terminal_reason === 'hook_stopped',
    changesHistory: ['clear', 'compact'].includes(result.local_command ?? ''),
    exitReason: result.terminal_reason ?? result.subtype ?? 'unknown',
  };
}

/** A call that a hook puts off ends the turn, and has no result in it. */
export function deferralMessages(line: unknown): ChildMessage[] {
  const id = deferralSchema.safeParse(line).data?.deferred_tool_use.id;
  return id === undefined ? [] : [{ type: 'call-refused', id, reason: 'A PreToolUse hook deferred this call.' }];
}

export function spendOf(usage: z.output<typeof modelUsageSchema>): Spend {
  return Object.values(usage).reduce<Spend>(
    (sum, model) =>
      addSpend(sum, {
        costUsd: model.costUSD,
        tokens: {
          input: model.inputTokens,
          output: model.outputTokens,
          cacheRead: model.cacheReadInputTokens,
          cacheWrite: model.cacheCreationInputTokens,
        },
      }),
    NO_SPEND,
  );
}

function faultOf(result: z.output<typeof resultSchema>, error: string | null): TurnFault {
  const code = faultCodeOf({
    terminalReason: result.terminal_reason,
    error,
    apiError: result.api_error,
    apiErrorCode: result.api_error_code,
    httpStatus: result.api_error_status,
    message: result.result,
  });
  // The errors of an interrupt are internal diagnostics.
  if (code === 'aborted') return { code, message: 'Interrupted' };
  const message = oneLine(result.result ?? result.errors.join(' '), FAULT_MESSAGE_LENGTH);
  return { code, message: message === '' ? `claude reported ${result.subtype ?? 'an error'}` : message };
}
