import { setTimeout as delay } from 'node:timers/promises';
import { inspect } from 'node:util';
import type { CallbackQuery, MaybeInaccessibleMessage, Message as ChatMessage, Update } from 'grammy/types';
import type { Approval } from '../../../../shared/approval.ts';
import { MINUTE_MS, SECOND_MS } from '../../../../shared/duration.ts';
import type { Agents } from '../agents.ts';
import type { Channel } from '../channel-file.ts';
import { retryWaitMs } from '../pace.ts';
import type { Message, Sender, Trouble } from '../sender.ts';
import { BotClient } from './bot-client.ts';
import { Cards, NOT_WAITING } from './cards.ts';
import { COMMANDS, HELP, isCommand, requestButtons, runCommand, steer } from './commands.ts';
import type { Note } from './note.ts';

const POLL_SECONDS = 25;
/** Telegram keeps a message for a day, and a `/resume` from last night must not start an agent at the next launch. */
const STALE_MS = 10 * MINUTE_MS;

export interface TelegramNeeds {
  agents: Agents;
  channel: () => Channel;
  change: (changes: Partial<Channel>) => void;
  onPoll: (trouble: Trouble | null) => void;
  closed: AbortSignal;
  log: (message: string) => void;
}

/** One bot, and the one chat that it is paired with. Nobody else gets so much as an answer. */
export class Telegram implements Sender {
  readonly cards: Cards;
  readonly #needs: TelegramNeeds;
  readonly #client: BotClient;
  /** The messages whose choice of an agent has been made. */
  readonly #chosen = new Set<number>();
  #offset: number | undefined;
  #isFailing = false;

  constructor(needs: TelegramNeeds) {
    const { agents, channel, change, closed } = needs;
    this.#needs = needs;
    this.#client = new BotClient(channel(), closed);
    this.cards = new Cards({
      client: this.#client,
      agents,
      chatId: () => this.#chatId,
      stored: channel().cards,
      save: (cards) => change({ cards }),
      closed,
    });
  }

  get #chatId(): number {
    return this.#needs.channel().chat?.id ?? 0;
  }

  readonly tell = ({ title, body, approvals }: Message): Promise<Trouble | null> =>
    this.#say({
      parts: [{ strong: title }, { quoted: body }],
      buttons: requestButtons(approvals, this.#needs.agents.nameOf),
    });

  readonly ask = async (approval: Approval): Promise<Trouble | null> =>
    this.cards.has(approval.id) ? null : this.cards.show(approval);

  /** Until the channel is closed, or its code has run out unused. */
  async listen(onPaired: () => void): Promise<void> {
    const { channel, closed } = this.#needs;
    this.cards.refresh();
    let failures = 0;
    while (!closed.aborted && (channel().chat !== null || Date.now() < (channel().pairing?.until ?? 0))) {
      const startedAt = performance.now();
      const trouble = await this.#poll(POLL_SECONDS);
      if (channel().chat !== null) onPaired();
      failures = trouble ? failures + 1 : 0;
      // A proxy that answers at once must not make this spin.
      const restMs = this.#offset === undefined ? startedAt + SECOND_MS - performance.now() : 0;
      const waitMs = trouble ? retryWaitMs(trouble, failures) : restMs;
      if (waitMs > 0) await delay(waitMs, null, { signal: closed, ref: false }).catch(() => null);
    }
  }

  /** The second poll confirms the first, so that the supervisor is not handed the same messages. */
  async pollOnce(): Promise<void> {
    await this.#poll(0);
    if (this.#offset !== undefined) await this.#client.updates(this.#offset, 0);
  }

  async #poll(seconds: number): Promise<Trouble | null> {
    const { onPoll, closed, log } = this.#needs;
    // After a failure it asks without waiting, so that the recovery shows at once.
    const { value: updates, trouble = null } = await this.#client.updates(this.#offset, this.#isFailing ? 0 : seconds);
    this.#isFailing = trouble !== null;
    onPoll(trouble);
    if (!Array.isArray(updates)) return trouble;
    // After a quiet week Telegram numbers its updates anew, so an offset is given only once.
    this.#offset = undefined;
    for (const update of updates) {
      if (closed.aborted) break;
      this.#offset = update.update_id + 1;
      await this.#receive(update).catch((error: unknown) => log(`A Telegram message failed: ${inspect(error)}`));
    }
    return null;
  }

  async #receive({ message, callback_query: query }: Update): Promise<void> {
    const { chat } = this.#needs.channel();
    if (chat === null) return message && this.#pair(message);
    // The id of a private chat is that of its user.
    if (message?.chat.id === chat.id && message.from.id === chat.id) return this.#read(message);
    if (query?.message?.chat.id === chat.id && query.from.id === chat.id)
      await this.#client.acknowledge(query.id, await this.#press(query.message, query));
  }

  async #pair({ chat, text = '' }: ChatMessage): Promise<void> {
    const { channel, change } = this.#needs;
    const { pairing } = channel();
    const code = text.replace(/^\/start/, '').trim();
    if (chat.type !== 'private' || code.toUpperCase() !== pairing?.code || Date.now() >= pairing.until) return;
    change({ pairing: null, chat: { id: chat.id, name: chat.username ? `@${chat.username}` : chat.first_name } });
    await this.#say({ parts: [{ strong: 'Paired with Tickwork' }, 'Alerts and requests will arrive here.', ...HELP] });
    await this.#client.offerCommands(chat.id, COMMANDS);
  }

  async #read({ text, date, reply_to_message: replied }: ChatMessage): Promise<void> {
    if (text === undefined) return;
    if (replied && !isCommand(text)) {
      const refusal = await this.cards.reply(replied.message_id, text);
      if (refusal !== null) await this.#say({ parts: [{ quoted: refusal }] });
    } else if (isStale(date)) {
      await this.#say({ parts: ['That came while Tickwork was away, so nothing was done. Send it again.'] });
    } else {
      await this.#say(await runCommand(text, this.#needs.agents));
    }
  }

  /** Gives why a button did nothing, or null. */
  async #press(
    { message_id: messageId, date }: MaybeInaccessibleMessage,
    { data = '' }: CallbackQuery,
  ): Promise<string | null> {
    const { agents } = this.#needs;
    const words = data.split(' ');
    const [verb, id] = words;
    if (verb === 'show') {
      const approval = agents.approvals().find((waiting) => waiting.id === id);
      if (!approval) return `${NOT_WAITING} Send /waiting for those that are.`;
      return (await this.cards.show(approval)) && 'Telegram did not take the message. Try again.';
    }
    if (verb !== 'pause' && verb !== 'resume') return this.cards.press(messageId, words);
    if (this.#chosen.has(messageId)) return 'That choice has been made.';
    // A press has no time of its own.
    if (isStale(date)) return `That list is too old. Send /${verb} again.`;
    this.#chosen.add(messageId);
    const chosen = agents.statuses().filter((agent) => String(agent.id) === id);
    await this.#client.edit(this.#chatId, messageId, await steer(verb, chosen, agents));
    return null;
  }

  async #say(note: Note): Promise<Trouble | null> {
    return (await this.#client.send(this.#chatId, note)).trouble ?? null;
  }
}

function isStale(dateInSeconds: number): boolean {
  return Date.now() - dateInSeconds * SECOND_MS > STALE_MS;
}
