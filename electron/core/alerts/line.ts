import { randomInt } from 'node:crypto';
import type { Push } from '../../../shared/api/push.ts';
import { formatDuration, MINUTE_MS } from '../../../shared/duration.ts';
import type { ChannelStatus } from '../../../shared/phone.ts';
import { fail, ok, type Problem, type Result } from '../../../shared/problem.ts';
import type { Agents } from './agents.ts';
import type { Channel } from './channel-file.ts';
import { Courier } from './courier.ts';
import { ntfySender } from './ntfy.ts';
import { problemOf, type Sender, type Trouble } from './sender.ts';
import type { Telegram } from './telegram/telegram.ts';
import { webhookSender } from './webhook.ts';

const TEST_MESSAGE = { title: 'Tickwork', body: 'This is a test. Alerts will arrive here.', approvals: [] };
const PAIRING_MS = 10 * MINUTE_MS;
/** Without those that look like another. */
const CODE_LETTERS = 'ABCDEFGHJKMNPQRSTUVWXYZ23456789';
const CODE_LENGTH = 10;

export interface LineNeeds {
  agents: Agents;
  awayAt: () => number;
  /** After a change to `channel`. */
  save: () => void;
  log: (message: string) => void;
}

/** One channel in use. Until it is started it sends only tests, and listens to nothing. */
export class Line {
  channel: Channel;
  courier: Courier | null = null;
  readonly #needs: LineNeeds;
  readonly #closed = new AbortController();
  #telegram: Promise<Telegram> | null = null;
  #pollProblem: Problem | null = null;
  #busyUntil = 0;

  constructor(channel: Channel, needs: LineNeeds) {
    this.channel = channel;
    this.#needs = needs;
  }

  get #isUnpaired(): boolean {
    return this.channel.kind === 'telegram' && this.channel.chat === null;
  }

  status(): ChannelStatus {
    const { name, kind, url, bot, chat, details, report, lastSentAt } = this.channel;
    const where = kind === 'telegram' ? `@${bot}${chat ? ` to ${chat.name}` : ''}` : new URL(url).host;
    const problem = this.#pollProblem ?? (this.#isUnpaired ? unpaired(name) : this.channel.problem);
    const state = this.#isUnpaired ? 'unpaired' : problem ? 'failing' : 'ready';
    return { name, kind, where, state, details, report, lastSentAt, problem };
  }

  start(): void {
    this.#startCourier();
    if (this.channel.kind === 'telegram') void this.#bot().then((bot) => bot.listen(() => this.#startCourier()));
  }

  receive(pushes: Push[]): void {
    this.courier?.receive(pushes);
    if (pushes.some(({ type }) => type === 'approvals')) void this.#telegram?.then(({ cards }) => cards.refresh());
  }

  answered(approvalId: string, isAllowed: boolean): void {
    this.courier?.answered();
    void this.#telegram?.then(({ cards }) => cards.answered(approvalId, isAllowed));
  }

  async test(): Promise<Result<null>> {
    const { name } = this.channel;
    if (this.#isUnpaired) return { ok: false, problem: unpaired(name) };
    const waitMs = this.#busyUntil - performance.now();
    if (waitMs > 0)
      return fail(
        'alerts-busy',
        `The alert channel ${name} asked for a pause.`,
        `Try again in ${formatDuration(waitMs)}.`,
      );
    const trouble = await (await this.#sender()).tell(TEST_MESSAGE);
    this.#attempted(trouble);
    if (trouble) return { ok: false, problem: problemOf(trouble, this.channel) };
    this.courier?.recovered();
    return ok(null);
  }

  async lookForCode(): Promise<void> {
    if (this.#isUnpaired) await (await this.#bot()).pollOnce();
  }

  close(): void {
    this.courier?.stop();
    this.#closed.abort();
  }

  #startCourier(): void {
    if (this.#isUnpaired || this.#closed.signal.aborted) return;
    const { agents, awayAt, log } = this.#needs;
    this.courier ??= new Courier({
      agents,
      awayAt,
      log,
      channel: () => this.channel,
      sender: () => this.#sender(),
      onAttempt: (trouble) => this.#attempted(trouble),
      onReported: () => this.#change({ reportedAt: Date.now() }),
    });
  }

  async #sender(): Promise<Sender> {
    const { channel } = this;
    if (channel.kind === 'telegram') return this.#bot();
    return (channel.kind === 'ntfy' ? ntfySender : webhookSender)(channel, this.#closed.signal);
  }

  #bot(): Promise<Telegram> {
    const { agents, log } = this.#needs;
    return (this.#telegram ??= import('./telegram/telegram.ts').then(
      ({ Telegram }) =>
        new Telegram({
          agents,
          log,
          channel: () => this.channel,
          change: (changes) => this.#change(changes),
          onPoll: (trouble) => (this.#pollProblem = this.#logged(trouble, this.#pollProblem)),
          closed: this.#closed.signal,
        }),
    ));
  }

  #attempted(trouble: Trouble | null): void {
    this.#busyUntil = performance.now() + (trouble?.waitMs ?? 0);
    const problem = this.#logged(trouble, this.channel.problem);
    if (problem === null) this.#change({ problem, lastSentAt: Date.now() });
    else if (problem.cause !== this.channel.problem?.cause) this.#change({ problem });
  }

  /** A night of the same failure is one line of the log. */
  #logged(trouble: Trouble | null, before: Problem | null): Problem | null {
    const problem = trouble && problemOf(trouble, this.channel);
    if (problem && problem.code !== before?.code && !this.#closed.signal.aborted) this.#needs.log(problem.cause);
    return problem;
  }

  #change(changes: Partial<Channel>): void {
    if (this.#closed.signal.aborted) return;
    this.channel = { ...this.channel, ...changes };
    this.#needs.save();
  }
}

export function newPairing(): NonNullable<Channel['pairing']> {
  const letters = Array.from({ length: CODE_LENGTH }, () => CODE_LETTERS.charAt(randomInt(CODE_LETTERS.length)));
  return { code: letters.join(''), until: Date.now() + PAIRING_MS };
}

function unpaired(name: string): Problem {
  return {
    code: 'alerts-unpaired',
    cause: `The alert channel ${name} is paired with no chat, so it is sent nothing.`,
    remedy: `Pair it in App settings, or with \`tickwork alerts pair ${name}\`.`,
  };
}
