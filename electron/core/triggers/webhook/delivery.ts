import type { IncomingHttpHeaders } from 'node:http';

export interface Delivery {
  label: string;
  payload: string;
  /** GitHub gives a redelivery the same one. */
  githubId: string | null;
}

/** GitHub sends one when a webhook is made, which `gh webhook forward` does at each start. */
export function isPing(headers: IncomingHttpHeaders): boolean {
  return githubEventOf(headers) === 'ping';
}

export function readDelivery(headers: IncomingHttpHeaders, body: Buffer): Delivery {
  const event = githubEventOf(headers);
  const text = body.toString();
  // `curl -d` calls any text a form, so only GitHub's is decoded.
  const isGithubForm = event !== null && text.startsWith('payload=');
  const payload = isGithubForm ? (new URLSearchParams(text).get('payload') ?? '') : text;
  return {
    label: event === null ? 'POST' : `GitHub ${event}`,
    // The database would cut the text at a NUL.
    payload: payload.replaceAll('\0', '\uFFFD'),
    githubId: /^[\w-]{1,64}$/.exec(String(headers['x-github-delivery'] ?? ''))?.[0] ?? null,
  };
}

function githubEventOf(headers: IncomingHttpHeaders): string | null {
  return /^\w{1,64}$/.exec(String(headers['x-github-event'] ?? ''))?.[0] ?? null;
}
