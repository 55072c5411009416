import { type Answer, serveLoopback } from './loopback.ts';

export const WEBHOOK_KEY = 'q7LmXc2VbN9sT4wYhK6dPz1R';

/** What each service documents of an incoming webhook: its path, its rate, its refusals, and whom a message pings. */
const SERVICES = {
  slack: {
    path: `/services/T0001/B0001/${WEBHOOK_KEY}`,
    gapMs: 1000,
    route: (url: URL) => url.pathname,
    unknown: { status: 404, body: 'no_service' },
    accepted: { status: 200, body: 'ok' },
    limited: (seconds: number) => ({ status: 429, body: 'rate_limited', headers: { 'retry-after': `${seconds}` } }),
    refusal: ({ text }) => (text ? null : { status: 400, body: 'no_text' }),
    read: ({ text }) => ({
      text: text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
      live: text.match(/<[^>]+>/g) ?? [],
    }),
  },
  discord: {
    path: `/api/webhooks/1234/${WEBHOOK_KEY}`,
    gapMs: 400,
    route: (url: URL) => url.pathname.replace('/v10/', '/'),
    unknown: { status: 404, body: { message: 'Unknown Webhook', code: 10_015 } },
    accepted: { status: 200, body: { id: '1' } },
    /** An address with no version gets an old API, which counts in milliseconds. */
    limited: (seconds: number, url: URL) => ({
      status: 429,
      body: {
        message: 'You are being rate limited.',
        retry_after: url.pathname.includes('/v10/') ? seconds : seconds * 1000,
        global: false,
      },
    }),
    refusal: ({ content }) => {
      if (!content) return { status: 400, body: { message: 'Cannot send an empty message', code: 50_006 } };
      return content.length > 2000 ? { status: 400, body: { message: 'Invalid Form Body', code: 50_035 } } : null;
    },
    read: ({ content, allowed_mentions: allowed }) => ({
      text: content.replaceAll(/\\(\W|_)/g, '$1'),
      live: [
        ...(allowed?.parse.length === 0 ? [] : (content.match(/@everyone|@here|<@[&!]?\d+>/g) ?? [])),
        ...(content.replaceAll(/\\./g, '').match(/\[.+\]\(.+\)|\*\*.+\*\*/g) ?? []),
      ],
    }),
  },
};

/** In a message, `text` is what a reader sees, and `live` all that became a mention, a link or markup. */
export async function webhookStandIn(name: keyof typeof SERVICES) {
  const service = SERVICES[name];
  const messages: { text: string; live: string[] }[] = [];
  const attempts: { at: number; status: number; url: URL }[] = [];
  /** These are given first, one for each request. */
  const faults: (Answer | Promise<Answer>)[] = [];
  let acceptedAt = -Infinity;

  function answer(url: URL, body: string): Answer {
    if (service.route(url) !== service.path) return service.unknown;
    if (performance.now() - acceptedAt < service.gapMs) return service.limited(1, url);
    const payload = JSON.parse(body);
    const refusal = service.refusal(payload);
    if (refusal) return refusal;
    acceptedAt = performance.now();
    const { text, live } = service.read(payload);
    messages.push({ text: text.replaceAll('\u200b', ''), live });
    return service.accepted;
  }

  const server = await serveLoopback(async (request, body) => {
    const url = new URL(request.url, server.url);
    const attempt = { at: performance.now(), status: 0, url };
    attempts.push(attempt);
    const given = await (faults.shift() ?? answer(url, body));
    // Unless it is asked to wait, Discord answers before it knows whether the message is saved.
    const isHasty =
      name === 'discord' && !url.searchParams.has('wait') && (given.status === 200 || given.status >= 500);
    attempt.status = isHasty ? 204 : given.status;
    return isHasty ? { status: 204 } : given;
  });
  /** For the latest request. */
  const limited = (seconds: number) => service.limited(seconds, attempts.at(-1).url);
  return { url: server.url + service.path, close: server.close, messages, attempts, faults, limited };
}
