import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Webhook } from '../../../../shared/api/triggers.ts';

export const WEBHOOK_HOST = '127.0.0.1';

/** Below the ports that systems lend to outgoing connections, so that it is still free at the next launch. */
const PORT_RANGE = [20_000, 32_000] as const;

const PORT_ATTEMPTS = 20;

/** Where nothing can listen at all, it returns some port, and listening on that then tells why. */
export async function findFreePort(): Promise<number> {
  for (let attempt = 1; ; attempt += 1) {
    const port = randomInt(...PORT_RANGE);
    const probe = createServer().listen(port, WEBHOOK_HOST);
    const isFree = await once(probe, 'listening').then(Boolean, () => false);
    await once(probe.close(), 'close');
    if (isFree || attempt === PORT_ATTEMPTS) return port;
  }
}

export function newWebhookToken(): string {
  return randomBytes(24).toString('hex');
}

/** By id, so that the URL outlasts a new name. */
export function describeWebhook(
  port: number,
  agentId: number,
  token: string,
  platform = process.platform,
): Omit<Webhook, 'problem'> {
  const url = `http://${WEBHOOK_HOST}:${String(port)}/agents/${String(agentId)}`;
  return {
    url,
    token,
    // In Windows PowerShell, `curl` is another command, and cmd.exe knows no single quotes.
    curl:
      platform === 'win32'
        ? `curl.exe ${url} -H "Authorization: Bearer ${token}" -d Hello`
        : `curl ${url} -H 'Authorization: Bearer ${token}' -d 'Hello'`,
    ghInstall: 'gh extension install cli/gh-webhook',
    ghForward: `gh webhook forward --repo OWNER/REPO --events issues --url ${url} --secret ${token}`,
  };
}

export function agentIdAt(requestUrl: string): number | null {
  const digits = /^\/agents\/(\d{1,15})\/?(\?|$)/.exec(requestUrl)?.[1];
  return digits === undefined ? null : Number(digits);
}
