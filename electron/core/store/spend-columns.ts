import type { Spend, Tokens } from '../../../shared/ledger.ts';

/** Entries, conversations and totals all hold a spend in these columns. */
export const SPEND_COLUMNS = 'cost_usd, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens';

export const SELECT_SPEND = `cost_usd AS costUsd, input_tokens AS input, output_tokens AS output,
  cache_read_tokens AS cacheRead, cache_write_tokens AS cacheWrite`;

export const ADD_SPEND = SPEND_COLUMNS.replaceAll(/\w+/g, '$& = $& + ?');

export type SpendRow<Value extends Spend> = Omit<Value, 'tokens'> & Tokens;

export function spendValues({ costUsd, tokens }: Spend): number[] {
  return [costUsd, tokens.input, tokens.output, tokens.cacheRead, tokens.cacheWrite];
}

export function nestTokens<Row extends Tokens>(row: Row): Omit<Row, keyof Tokens> & { tokens: Tokens } {
  const { input, output, cacheRead, cacheWrite, ...rest } = row;
  return { ...rest, tokens: { input, output, cacheRead, cacheWrite } };
}
