import type { Problem } from './problem.ts';

export const CHANNEL_KINDS = ['ntfy', 'webhook', 'telegram'] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

/** One way to reach a person who is away. */
export interface ChannelStatus {
  name: string;
  kind: ChannelKind;
  /** The host, or the bot and its chat. The rest of an address is a secret. */
  where: string;
  state: 'ready' | 'unpaired' | 'failing';
  /** Alerts also quote commands, questions and causes. */
  details: boolean;
  /** The time of the morning report, such as `07:30`. */
  report: string | null;
  lastSentAt: number | null;
  problem: Problem | null;
}

/** The first private chat that sends the code to the bot is paired. */
export interface Invitation {
  bot: string;
  code: string;
  /** Opens the chat with the code filled in. */
  link: string;
  until: number;
}
