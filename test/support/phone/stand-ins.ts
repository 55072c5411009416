import { onTestFinished } from 'vitest';
import { telegramStandIn } from './telegram.ts';
import { webhookStandIn } from './webhooks.ts';

/** For the running Vitest test. */
export async function webhook(service: Parameters<typeof webhookStandIn>[0]) {
  const standIn = await webhookStandIn(service);
  onTestFinished(standIn.close);
  return standIn;
}

export async function telegram() {
  const standIn = await telegramStandIn();
  onTestFinished(standIn.close);
  return standIn;
}

export const notify = (message: string) => ({ name: 'mcp__tickwork__notify', input: { message } });

export const ASKS = { tools: { default: 'ask' as const } };
