import type { Approval } from '../../../shared/approval.ts';
import { oneLine } from '../../../shared/format.ts';
import { messageOf, type Problem } from '../../../shared/problem.ts';
import { type Address, withoutSecrets } from './address.ts';
import type { Channel } from './channel-file.ts';

export interface Message {
  title: string;
  /** Agents wrote some of it, so a sender keeps it from being read as markup or as a mention. */
  body: string;
  /** The requests that it tells of. */
  approvals: Approval[];
}

/** Why a message did not go out. */
export interface Trouble {
  /** `refused` is about the address or its token, `rejected` about this one message, and `shared` about a bot. */
  kind: 'down' | 'busy' | 'refused' | 'rejected' | 'shared';
  detail: string;
  /** How long the service asks to be left alone. */
  waitMs?: number;
}

export interface Sender {
  tell: (message: Message) => Promise<Trouble | null>;
  /** Only where a request can be answered. */
  ask?: (approval: Approval) => Promise<Trouble | null>;
}

export const SEND_TIMEOUT_MS = 15_000;
const MAX_DETAIL_LENGTH = 160;

const WORDS = {
  down: ['cannot be reached', 'Check the address and the network. Tickwork keeps trying.'],
  busy: ['has had too many messages', 'Tickwork waits, and tries again.'],
  refused: ['refuses Tickwork', 'Check its address and token. To change them, remove the channel and add it again.'],
  rejected: ['did not take a message', 'Check that the address is one of this kind.'],
  shared: ['has a bot that another program reads', 'Give each machine a bot of its own.'],
} as const;

export function troubleOfStatus(status: number, words: string, waitMs?: number): Trouble {
  const detail = `${String(status)} ${words}`;
  if (status === 429) return { kind: 'busy', detail, waitMs };
  if (status >= 500 || status === 408) return { kind: 'down', detail, waitMs };
  return { kind: status === 400 || status === 413 ? 'rejected' : 'refused', detail };
}

/** `fetch` says only that it failed, and keeps the reason in `cause`. */
export function troubleOfError(error: unknown): Trouble {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  return { kind: 'down', detail: messageOf(cause) || 'no connection' };
}

export function problemOf({ kind, detail }: Trouble, channel: Address & Pick<Channel, 'name'>): Problem {
  const [what, remedy] = WORDS[kind];
  const hint = channel.kind === 'telegram' && kind === 'refused' ? 'If you have blocked the bot, unblock it. ' : '';
  const said = oneLine(withoutSecrets(detail, channel), MAX_DETAIL_LENGTH);
  return {
    code: `alerts-${kind}`,
    cause: `The alert channel ${channel.name} ${what} (${said}).`,
    remedy: hint + remedy,
  };
}
