import { unescape } from 'node:querystring';
import { z } from 'zod';
import { SECOND_MS } from '../../../shared/duration.ts';
import { parseJson } from '../../../shared/parse-json.ts';
import type { Address } from './address.ts';
import { SEND_TIMEOUT_MS, type Trouble, troubleOfError, troubleOfStatus } from './sender.ts';

interface Posting {
  type: string;
  body: string;
  query?: Record<string, string>;
}

/** ntfy says `error`, and Discord the other two. Slack answers in plain text. */
const refusalSchema = z.object({ error: z.string(), message: z.string(), retry_after: z.number() }).partial();

export async function post(address: Address, posting: Posting, closed: AbortSignal): Promise<Trouble | null> {
  const url = new URL(address.url);
  const headers = { 'content-type': posting.type, ...authorization(url, address.token) };
  url.username = url.password = '';
  for (const [key, value] of Object.entries(posting.query ?? {})) url.searchParams.set(key, value);
  try {
    const signal = AbortSignal.any([closed, AbortSignal.timeout(SEND_TIMEOUT_MS)]);
    // After a redirect the message would be dropped, or go to a host that the user never named.
    const response = await fetch(url, { method: 'POST', headers, body: posting.body, redirect: 'manual', signal });
    if (!response.ok) return await troubleOf(response);
    await response.body?.cancel();
    return null;
  } catch (error) {
    return troubleOfError(error);
  }
}

function authorization({ username, password }: URL, token: string | null): { authorization?: string } {
  if (token !== null) return { authorization: `Bearer ${token}` };
  if (username === '' && password === '') return {};
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}

async function troubleOf(response: Response): Promise<Trouble> {
  const isPage = response.headers.get('content-type')?.includes('html');
  const text = await response.text();
  const { data: said } = refusalSchema.safeParse(parseJson(text));
  const seconds = said?.retry_after ?? Number(response.headers.get('retry-after'));
  const words = said?.error ?? said?.message ?? (isPage || text === '' ? response.statusText : text);
  return troubleOfStatus(response.status, words, seconds > 0 ? seconds * SECOND_MS : undefined);
}
