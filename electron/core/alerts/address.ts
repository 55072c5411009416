import { MASK } from '../../../shared/mcp/secrets.ts';
import type { ChannelKind } from '../../../shared/phone.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import type { Channel } from './channel-file.ts';

export type Address = Pick<Channel, 'kind' | 'url' | 'token'>;

const TELEGRAM_API = 'https://api.telegram.org';
const EXAMPLES = {
  ntfy: 'https://ntfy.sh/a-topic-that-nobody-can-guess',
  webhook: 'https://hooks.slack.com/services/…',
  telegram: TELEGRAM_API,
};
/** A shorter part of an address, such as the topic `alerts`, is also an everyday word. */
const MIN_KEY_LENGTH = 16;

/** A refusal never repeats what was given, which may be a secret with a slip in it. */
export function readAddress(kind: ChannelKind, given: { url?: string; token?: string }): Result<Address> {
  const token = given.token?.trim() || null;
  const url = URL.parse(given.url?.trim() || (kind === 'telegram' ? TELEGRAM_API : ''));
  if (url === null || !/^https?:$/.test(url.protocol))
    return fail('bad-input', 'That is not a web address.', `Give one such as ${EXAMPLES[kind]}`);
  if (kind !== 'webhook') url.pathname = url.pathname.replace(/\/+$/, '');
  if (kind === 'ntfy' && !/\/[\w-]{1,64}$/.test(url.pathname)) {
    const cause = 'That address does not end in a topic, which is up to 64 letters, digits, - and _.';
    return fail('bad-input', cause, `Give one such as ${EXAMPLES.ntfy}`);
  }
  if (kind === 'telegram' && !/^\d+:[\w-]+$/.test(token ?? '')) {
    const remedy = 'Send /newbot to @BotFather in Telegram, and give the token that it answers with.';
    return fail('bad-input', 'A bot’s token is digits, a colon and letters, and that is not one.', remedy);
  }
  if (token !== null && !/^[!-~]+$/.test(token))
    return fail('bad-input', 'That token has a space or an unusual character in it.', 'Copy it again.');
  return ok({ kind, url: url.href.replace(kind === 'telegram' ? /\/$/ : /#.*/, ''), token });
}

/** Whoever knows one of these can write to the channel, or read it. */
export function secretsOf({ kind, url, token }: Address): string[] {
  if (kind === 'telegram') return token === null ? [] : [token, token.replace(/^\d+:/, '')];
  const { pathname, password, searchParams } = new URL(url);
  const keys = [...pathname.split('/'), ...searchParams.values()].filter(({ length }) => length >= MIN_KEY_LENGTH);
  return [url, token ?? '', password, ...keys].filter(Boolean);
}

/** For a service's own words, which may quote the request. */
export function withoutSecrets(text: string, address: Address): string {
  const { pathname } = new URL(address.url);
  const secrets = [...secretsOf(address), ...(pathname === '/' ? [] : [pathname])];
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}
