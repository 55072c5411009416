import { until } from '../until.ts';
import { type Answer, serveLoopback } from './loopback.ts';

export const BOT_TOKEN = '7000000001:AAH9xk2LmQ4vTz8RbW3nYc6PdJ1sFe5UgKo';
export const OWNER = { id: 4711, is_bot: false, first_name: 'Owner', username: 'owner' };
export const STRANGER = { id: 666, is_bot: false, first_name: 'Stranger' };

/** Telegram ignores any more. */
const MAX_ENTITIES = 100;

const refusal = (status: number, description: string, parameters?: object): Answer => ({
  status,
  body: { ok: false, error_code: status, description, parameters },
});
const result = (value: unknown): Answer => ({ status: 200, body: { ok: true, result: value } });
export const tooMany = (seconds: number) =>
  refusal(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds });

/** The Bot API as Telegram documents it, with the people at its other end. The caller calls `close`. */
export async function telegramStandIn() {
  const messages = [];
  const popups = new Map<string, string | null>();
  /** What it refused by its own rules. */
  const refusals: string[] = [];
  /** By method. These are given first, one for each request. */
  const faults: Record<string, Answer[]> = { sendMessage: [], editMessageText: [], getUpdates: [] };
  const calls: { method: string; at: number }[] = [];
  let updates = [];
  let lastId = 100;
  let wroteAt = -Infinity;
  let endPoll: ((answer?: Answer) => void) | null = null;

  function write(params, message): Answer {
    const { text, entities = [], reply_markup: markup } = params;
    const buttons = markup?.inline_keyboard.flat() ?? [];
    if (!text?.trim()) return refusal(400, 'Bad Request: message text is empty');
    if (text.length > 4096) return refusal(400, 'Bad Request: message is too long');
    if (!text.isWellFormed()) return refusal(400, 'Bad Request: text must be encoded in UTF-8');
    if (buttons.some(({ callback_data: data }) => Buffer.byteLength(data) > 64))
      return refusal(400, 'Bad Request: BUTTON_DATA_INVALID');
    if (text === message.text && JSON.stringify(buttons) === JSON.stringify(message.buttons))
      return refusal(400, 'Bad Request: message is not modified');
    if (performance.now() - wroteAt < 950) return tooMany(1);
    wroteAt = performance.now();
    const isCode = (at: number) =>
      entities
        .slice(0, MAX_ENTITIES)
        .some(({ type, offset, length }) => /pre|code/.test(type) && at >= offset && at < offset + length);
    // What Telegram would turn into a mention, a link or a command.
    const live = [...text.matchAll(/@\w{3,}|https?:\/\/\S+|(?<!\S)\/\w+/g)].filter(({ index }) => !isCode(index));
    Object.assign(message, { text, buttons, labels: buttons.map((one) => one.text), live: live.map(String) });
    if (!messages.includes(message)) messages.push(message);
    return result({ message_id: message.id, chat: { id: params.chat_id, type: 'private' }, text });
  }

  const methods = {
    getMe: () => result({ id: 7_000_000_001, is_bot: true, first_name: 'Night', username: 'night_bot' }),
    setMyCommands: () => result(true),
    sendMessage: (params) =>
      write(params, { id: ++lastId, chatId: params.chat_id, date: Math.floor(Date.now() / 1000) }),
    editMessageText(params) {
      const message = messages.find(({ id }) => id === params.message_id);
      return message ? write(params, message) : refusal(400, 'Bad Request: message to edit not found');
    },
    answerCallbackQuery({ callback_query_id: id, text = null }) {
      if (text?.length > 200) return refusal(400, 'Bad Request: MESSAGE_TOO_LONG');
      popups.set(id, text);
      return result(true);
    },
    async getUpdates({ offset = 0, timeout = 0 }) {
      endPoll?.(refusal(409, 'Conflict: terminated by other getUpdates request'));
      updates = updates.filter(({ update_id: id }) => id >= offset);
      if (updates.length > 0 || timeout === 0) return result(updates);
      const conflict = await new Promise<Answer | undefined>((resolve) => {
        endPoll = resolve;
        setTimeout(resolve, timeout * 1000).unref();
      });
      return conflict ?? result(updates);
    },
  };

  const server = await serveLoopback(async ({ url }, body) => {
    const [, token, method] = /^\/bot(.*)\/(\w+)$/.exec(url) ?? [];
    if (token !== BOT_TOKEN) return refusal(401, 'Unauthorized');
    calls.push({ method, at: performance.now() });
    const fault = faults[method]?.shift();
    const answer = fault ?? (await methods[method](JSON.parse(body || '{}')));
    if (!fault && answer.status !== 200 && answer.status !== 409) refusals.push(answer.body.description);
    return answer;
  });

  function push(update: object) {
    updates.push({ update_id: ++lastId, ...update });
    endPoll?.();
  }
  const chatOf = (user) => ({ id: user.id, type: 'private', first_name: user.first_name, username: user.username });

  return {
    url: server.url,
    close: server.close,
    messages,
    popups,
    refusals,
    faults,
    calls,
    say(text: string, { from = OWNER, ...more } = {}) {
      const date = Math.floor(Date.now() / 1000);
      push({ message: { message_id: ++lastId, date, from, chat: chatOf(from), text, ...more } });
    },
    /** Presses a button as `message` has it, which may be an old copy. Gives the id of the press. */
    tap(message, label: string, from: object = OWNER) {
      const data = message.buttons.find(({ text }) => text.includes(label))?.callback_data ?? label;
      const id = String(++lastId);
      push({
        callback_query: {
          id,
          from,
          data,
          message: { message_id: message.id, date: message.date, chat: chatOf(OWNER) },
        },
      });
      return id;
    },
    /** As `tap`, and gives what the bot says against it, or null. */
    async press(message, label: string) {
      const id = this.tap(message, label);
      await until(() => popups.has(id));
      return popups.get(id);
    },
    /** A copy of the latest message that matches, once there is one. */
    shows: async (pattern: RegExp) => ({
      ...(await until(() => messages.findLast(({ text }) => pattern.test(text)), {
        describe: () => `${pattern} in:\n${messages.map(({ text }) => text).join('\n---\n')}`,
      })),
    }),
  };
}
