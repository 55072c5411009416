import { setTimeout as delay } from 'node:timers/promises';
import type { Message, Update, UserFromGetMe } from 'grammy/types';
// The build for the web uses Node's own `fetch`, and brings no other package with it.
import { Api, GrammyError, HttpError } from 'grammy/web';
import { SECOND_MS } from '../../../../shared/duration.ts';
import type { Address } from '../address.ts';
import { SEND_TIMEOUT_MS, type Trouble, troubleOfError, troubleOfStatus } from '../sender.ts';
import { type Note, toParams } from './note.ts';

export type Reply<Value> = { value: Value; trouble?: undefined } | { value?: undefined; trouble: Trouble };

/** grammY's types name the class of a polyfill. */
type BotSignal = Parameters<Api['getMe']>[0];

/** Telegram takes one message a second for a chat. */
const CHAT_GAP_MS = SECOND_MS;
const MAX_POPUP_LENGTH = 200;

/** The calls that Tickwork makes of the Bot API, within its limits. None of them rejects. */
export class BotClient {
  readonly #api: Api;
  readonly #closed: AbortSignal;
  #queue: Promise<unknown> = Promise.resolve();
  #nextAt = 0;

  constructor({ url, token }: Address, closed: AbortSignal) {
    this.#api = new Api(token ?? '', { apiRoot: url });
    this.#closed = closed;
  }

  whoAmI(): Promise<Reply<UserFromGetMe>> {
    return this.#attempt((signal) => this.#api.getMe(signal));
  }

  /** Confirms all before `offset`, and waits up to `timeout` seconds for more. */
  updates(offset: number | undefined, timeout: number): Promise<Reply<Update[]>> {
    const params = { offset, timeout, allowed_updates: ['message', 'callback_query'] } as const;
    return this.#attempt((signal) => this.#api.getUpdates(params, signal), timeout * SECOND_MS);
  }

  send(chatId: number, note: Note): Promise<Reply<Message>> {
    return this.#inTurn((signal) => this.#api.raw.sendMessage({ chat_id: chatId, ...toParams(note) }, signal));
  }

  edit(chatId: number, messageId: number, note: Note): Promise<Reply<unknown>> {
    const params = { chat_id: chatId, message_id: messageId, ...toParams(note) };
    return this.#inTurn((signal) => this.#api.raw.editMessageText(params, signal));
  }

  /** Ends the spinner on a button that was pressed. `refusal` is shown until it is dismissed. */
  async acknowledge(queryId: string, refusal: string | null): Promise<void> {
    const shown = refusal === null ? {} : { text: refusal.slice(0, MAX_POPUP_LENGTH).toWellFormed(), show_alert: true };
    await this.#attempt((signal) => this.#api.answerCallbackQuery(queryId, shown, signal));
  }

  async offerCommands(chatId: number, commands: { command: string; description: string }[]): Promise<void> {
    const scope = { type: 'chat', chat_id: chatId } as const;
    await this.#attempt((signal) => this.#api.setMyCommands(commands, { scope }, signal));
  }

  #inTurn<Value>(call: (signal: BotSignal) => Promise<Value>): Promise<Reply<Value>> {
    const reply = this.#queue.then(async (): Promise<Reply<Value>> => {
      const waitMs = this.#nextAt - performance.now();
      if (waitMs > CHAT_GAP_MS) return { trouble: { kind: 'busy', detail: '429 Too Many Requests', waitMs } };
      if (waitMs > 0) await delay(waitMs);
      let answer = await this.#attempt(call);
      // A command that ran just before this one may have had this second's message.
      if ((answer.trouble?.waitMs ?? Infinity) <= CHAT_GAP_MS) {
        await delay(CHAT_GAP_MS);
        answer = await this.#attempt(call);
      }
      this.#nextAt = performance.now() + (answer.trouble?.waitMs ?? CHAT_GAP_MS);
      return answer;
    });
    this.#queue = reply;
    return reply;
  }

  async #attempt<Value>(call: (signal: BotSignal) => Promise<Value>, extraMs = 0): Promise<Reply<Value>> {
    const signal = AbortSignal.any([this.#closed, AbortSignal.timeout(SEND_TIMEOUT_MS + extraMs)]);
    try {
      return { value: await call(signal as unknown as BotSignal) };
    } catch (error) {
      return { trouble: troubleOf(error) };
    }
  }
}

function troubleOf(error: unknown): Trouble {
  if (!(error instanceof GrammyError)) return troubleOfError(error instanceof HttpError ? error.error : error);
  const { error_code: status, description, parameters } = error;
  if (status === 409) return { kind: 'shared', detail: `409 ${description}` };
  return troubleOfStatus(status, description, parameters.retry_after && parameters.retry_after * SECOND_MS);
}
