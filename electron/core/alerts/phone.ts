import { setTimeout as delay } from 'node:timers/promises';
import type { ApiClient, CheckedParams } from '../../../shared/api/contract.ts';
import type { ChannelStatus, Invitation } from '../../../shared/phone.ts';
import { fail, ok, type Problem, type Result } from '../../../shared/problem.ts';
import { type Address, readAddress, secretsOf } from './address.ts';
import type { Agents } from './agents.ts';
import { type Channel, channelFile, newChannel, readChannels, writeChannels } from './channel-file.ts';
import { Line, newPairing } from './line.ts';
import { readTimeOfDay } from './morning-report.ts';
import { problemOf } from './sender.ts';

/** A channel that is down delays the end of the supervisor by no more. */
const LAST_WORDS_MS = 3000;

export interface PhoneNeeds {
  dataFolder: string;
  agents: Omit<Agents, 'call'>;
  /** Closing it delivers the last pushes. */
  connect: () => ApiClient & { close: () => void };
  awayAfterMs: () => number;
  /** Keeps them out of every agent's history. */
  hide: (secrets: string[]) => void;
  log: (message: string) => void;
}

/** The channels of one data folder. With none, it does nothing at all. */
export class Phone {
  readonly #needs: PhoneNeeds;
  readonly #file: string;
  /** While the file cannot be read, it is not written either. */
  readonly #damage: Problem | null;
  #lines: Line[];
  #session: ReturnType<PhoneNeeds['connect']> | null = null;
  #isStarted = false;
  #lookedAt = -Infinity;

  constructor(needs: PhoneNeeds) {
    this.#needs = needs;
    this.#file = channelFile(needs.dataFolder);
    const stored = readChannels(this.#file);
    this.#damage = stored.ok ? null : stored.problem;
    this.#lines = stored.ok ? stored.value.map((channel) => this.#lineOf(channel)) : [];
  }

  /** For the owner of the data folder only. */
  start(): void {
    this.#isStarted = true;
    for (const line of this.#lines) this.#start(line);
  }

  /** A person has used a window, on this machine or as a guest. */
  looked(): void {
    this.#lookedAt = performance.now();
    for (const { courier } of this.#lines) courier?.looked();
  }

  /** After a change to how soon a person counts as away. */
  planAgain(): void {
    for (const { courier } of this.#lines) courier?.plan();
  }

  answered(approvalId: string, isAllowed: boolean): void {
    for (const line of this.#lines) line.answered(approvalId, isAllowed);
  }

  list(): Result<ChannelStatus[]> {
    return this.#damage ? { ok: false, problem: this.#damage } : ok(this.#lines.map((line) => line.status()));
  }

  problems(): Problem[] {
    return [this.#damage, ...this.#lines.map((line) => line.status().problem)].filter((problem) => problem !== null);
  }

  async add({ kind, url, token, ...wanted }: CheckedParams<'alerts.add'>): Promise<Result<ChannelStatus>> {
    const address = readAddress(kind, { url, token });
    if (!address.ok) return address;
    const choices = readChoices(wanted);
    if (!choices.ok) return choices;
    const bot = kind === 'telegram' ? await botOf(address.value) : ok('');
    if (!bot.ok) return bot;
    const channels = this.#channels();
    const same = channels.find((other) => other.url === address.value.url && other.bot === bot.value);
    if (same) return fail('bad-input', `That is the channel ${same.name} already.`, 'To replace it, remove it first.');

    let name: string = kind;
    for (let number = 2; this.#find(name).ok; number++) name = `${kind}-${String(number)}`;
    const channel = newChannel({ name, ...address.value, ...choices.value, bot: bot.value });
    const saved = this.#write([...channels, channel]);
    return saved.ok ? ok(this.#open(channel, this.#lines.length).status()) : saved;
  }

  update({ name, ...wanted }: CheckedParams<'alerts.update'>): Result<ChannelStatus> {
    const found = this.#find(name);
    if (!found.ok) return found;
    const choices = readChoices(wanted);
    if (!choices.ok) return choices;
    const line = found.value;
    const channel = { ...line.channel, ...choices.value };
    const saved = this.#write(this.#channels().with(this.#lines.indexOf(line), channel));
    if (!saved.ok) return saved;
    line.channel = channel;
    line.courier?.plan();
    return ok(line.status());
  }

  pair(name: string): Result<Invitation> {
    const found = this.#find(name);
    if (!found.ok) return found;
    const { kind, bot } = found.value.channel;
    if (kind !== 'telegram') return fail('bad-input', `${name} only sends.`, 'Only a Telegram channel is paired.');
    const pairing = newPairing();
    const channel = { ...found.value.channel, pairing, chat: null, cards: [], problem: null };
    const index = this.#lines.indexOf(found.value);
    const saved = this.#write(this.#channels().with(index, channel));
    if (!saved.ok) return saved;
    found.value.close();
    this.#open(channel, index);
    return ok({ bot, ...pairing, link: `https://t.me/${bot}?start=${pairing.code}` });
  }

  async checkPairing(name: string): Promise<Result<ChannelStatus>> {
    const found = this.#find(name);
    if (!found.ok) return found;
    if (!this.#isStarted) await found.value.lookForCode();
    return ok(found.value.status());
  }

  async test(name: string): Promise<Result<null>> {
    const found = this.#find(name);
    return found.ok ? found.value.test() : found;
  }

  remove(name: string): Result<null> {
    const found = this.#find(name);
    if (!found.ok) return found;
    const saved = this.#write(this.#channels().filter((channel) => channel.name !== name));
    if (!saved.ok) return saved;
    found.value.close();
    this.#lines = this.#lines.filter((line) => line !== found.value);
    return saved;
  }

  async close(): Promise<void> {
    this.#isStarted = false;
    this.#session?.close();
    const sent = Promise.all(this.#lines.flatMap(({ courier }) => courier?.sendLast() ?? []));
    await Promise.race([sent, delay(LAST_WORDS_MS, null, { ref: false })]);
    for (const line of this.#lines) line.close();
  }

  #open(channel: Channel, index: number): Line {
    const line = this.#lineOf(channel);
    this.#lines[index] = line;
    if (this.#isStarted) this.#start(line);
    return line;
  }

  #start(line: Line): void {
    this.#api();
    line.start();
  }

  #api(): ApiClient {
    if (this.#session) return this.#session;
    this.#session = this.#needs.connect();
    this.#session.onPushes((pushes) => this.#lines.forEach((line) => line.receive(pushes)));
    return this.#session;
  }

  #lineOf(channel: Channel): Line {
    const { agents, awayAfterMs, hide, log } = this.#needs;
    hide(secretsOf(channel));
    return new Line(channel, {
      agents: { ...agents, call: (method, params) => this.#api().call(method, params) },
      awayAt: () => this.#lookedAt + awayAfterMs(),
      save: () => {
        const saved = this.#write(this.#channels());
        if (!saved.ok) log(saved.problem.cause);
      },
      log,
    });
  }

  #channels(): Channel[] {
    return this.#lines.map(({ channel }) => channel);
  }

  #find(name: string): Result<Line> {
    if (this.#damage) return { ok: false, problem: this.#damage };
    const line = this.#lines.find(({ channel }) => channel.name === name);
    return line
      ? ok(line)
      : fail('bad-input', `There is no alert channel "${name}".`, '`tickwork alerts ls` lists them.');
  }

  #write(channels: Channel[]): Result<null> {
    return this.#damage ? { ok: false, problem: this.#damage } : writeChannels(this.#file, channels);
  }
}

function readChoices({ details, report }: { details?: boolean; report?: string | null }): Result<Partial<Channel>> {
  const chosen = details === undefined ? {} : { details };
  if (report === undefined) return ok(chosen);
  const time = report === null ? ok(null) : readTimeOfDay(report);
  return time.ok ? ok({ ...chosen, report: time.value, reportedAt: Date.now() }) : time;
}

/** Its user name, which also shows that the token works. */
async function botOf(address: Address): Promise<Result<string>> {
  const { BotClient } = await import('./telegram/bot-client.ts');
  const { value, trouble } = await new BotClient(address, new AbortController().signal).whoAmI();
  if (!trouble) return ok(value.username);
  const remedy = 'Nothing was added. Check the token and the network, and try again.';
  return { ok: false, problem: { ...problemOf(trouble, { name: 'telegram', ...address }), remedy } };
}
