import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import type { Push } from '../../../shared/api/push.ts';
import { MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import { fail, type Failure, type Problem, type Result } from '../../../shared/problem.ts';
import type { Owner } from '../app/owner-record.ts';
import { SHAPES_FILE } from '../app/release.ts';
import { TOO_LARGE } from '../app/socket-client.ts';
import { MAX_REQUEST_LENGTH, toLine } from '../app/socket-protocol.ts';
import type { Line } from '../process/line.ts';
import { awaitGreeting, type Dialer, type Greeted } from './greeting.ts';
import { OpenCalls } from './open-calls.ts';
import { MISFIT, readShaped, type Shapes } from './shape.ts';

export interface LinkNeeds {
  dialer: Dialer;
  /** The machine's number, which goes into the ids that it sends. */
  number: number;
  /** Where the visit is not resumed, pushes may have been missed. */
  onConnected: (visit: { isResumed: boolean; owner: Owner }) => void;
  /** `seenAt` is null for an attempt that failed. */
  onLost: (problem: Problem, seenAt: number | null) => void;
  onPushes: (pushes: Push[]) => void;
}

const PING_MS = 4 * SECOND_MS;
/** Counted in pings and not in time, so that a computer that wakes from sleep first asks. */
const MAX_SILENT_PINGS = 3;
const RETRY_MS = { first: 200, last: 15 * SECOND_MS };
/** A person must mend these, and a server bans an address whose logins keep failing. */
const RETRIED_RARELY = ['host-key', 'ssh-login'];
const RARELY_MS = 10 * MINUTE_MS;
const LEAVE_MS = SECOND_MS;

const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('visiting'), id: z.uuid(), isResumed: z.boolean(), lastCallId: z.int() }),
  z.object({ type: z.literal('pong'), sent: z.int() }),
  z.object({ type: z.literal('answer'), number: z.int(), id: z.int(), result: z.unknown() }),
  z.object({ type: z.literal('pushes'), number: z.int(), pushes: z.array(z.unknown()) }),
]);
type Message = z.output<typeof messageSchema>;

/** The connection to another supervisor. It comes back by itself, and lets through only what fits the API's types. */
export class Link {
  readonly #needs: LinkNeeds;
  readonly #shapes = JSON.parse(readFileSync(SHAPES_FILE, 'utf8')) as Shapes;
  readonly #calls: OpenCalls;
  #visitId: string | null = null;
  #received = 0;
  #lastCallId = 0;
  #line: Line | null = null;
  #isConnected = false;
  #endVisit: ((why: Failure) => void) | null = null;
  #isClosed = false;
  #retryMs = RETRY_MS.first;
  #pause = new AbortController();

  constructor(needs: LinkNeeds) {
    this.#needs = needs;
    this.#calls = new OpenCalls(needs.dialer.name);
    void this.#keepConnected();
  }

  call(method: string, params: unknown): Promise<Result<unknown>> {
    if (!this.#isConnected) return Promise.resolve(this.#calls.notDone());
    const id = ++this.#lastCallId;
    const text = toLine({ type: 'call', id, method, params });
    if (text.length > MAX_REQUEST_LENGTH) return Promise.resolve(TOO_LARGE);
    const answer = this.#calls.add(id, method);
    this.#line?.input.write(text);
    return answer;
  }

  get isConnected(): boolean {
    return this.#isConnected;
  }

  /** Ends the present line. Another follows. */
  drop(why: Failure): void {
    this.#endVisit?.(why);
  }

  retryNow(): void {
    this.#pause.abort();
  }

  async close(): Promise<void> {
    const line = this.#line;
    this.#isClosed = true;
    this.#pause.abort();
    this.#calls.giveUp();
    if (line && this.#isConnected) {
      this.#isConnected = false;
      line.input.end(toLine({ type: 'leave' }));
      await Promise.race([line.ended, delay(LEAVE_MS, null, { ref: false })]);
    }
    line?.cut();
  }

  async #keepConnected(): Promise<void> {
    const { dialer, onLost } = this.#needs;
    const isOpen = (): boolean => !this.#isClosed;
    while (isOpen()) {
      this.#line = dialer.dial();
      const greeted = await awaitGreeting(this.#line, dialer);
      const { problem, seenAt } = greeted.ok ? await this.#visit(greeted.value) : { ...greeted, seenAt: null };
      if (!isOpen()) return;
      this.#pause = new AbortController();
      this.#calls.lineLost();
      onLost(problem, seenAt);
      const pauseMs = RETRIED_RARELY.includes(problem.code) ? RARELY_MS : this.#retryMs;
      this.#retryMs = Math.min(2 * this.#retryMs, RETRY_MS.last);
      await delay(pauseMs, null, { signal: this.#pause.signal }).catch(() => null);
    }
  }

  /** Lasts as long as the line does. */
  #visit({ line, owner, listen }: Greeted): Promise<{ problem: Problem; seenAt: number }> {
    const { dialer } = this.#needs;
    const cause = `The connection to ${dialer.name} was lost.`;
    const lost = fail('connection-lost', cause, 'Tickwork keeps trying to connect.');
    const { promise, resolve } = Promise.withResolvers<{ problem: Problem; seenAt: number }>();
    let seenAt = Date.now();
    let silentPings = 0;
    let isOver = false;

    const end = ({ problem }: Failure): void => {
      if (isOver) return;
      isOver = true;
      this.#isConnected = false;
      clearInterval(pings);
      line.cut();
      resolve({ problem, seenAt });
    };
    this.#endVisit = end;
    const pings = setInterval(() => {
      if (++silentPings > MAX_SILENT_PINGS) end(lost);
      else line.input.write(toLine({ type: 'ping', received: this.#received }));
    }, PING_MS);
    line.output.on('data', () => {
      seenAt = Date.now();
      silentPings = 0;
    });
    listen((unchecked) => {
      const { data: message } = messageSchema.safeParse(unchecked);
      if (isOver || this.#isClosed || !message) return;
      // Until the visit has begun, the supervisor takes this for any other client.
      if (!this.#isConnected && message.type !== 'visiting') return;
      // A stray line of output has spoilt a message, which the next line is sent again.
      if (this.#leavesGap(message)) end(lost);
      else if (!this.#take(message, owner)) end(this.#misfit());
    });
    void line.ended.then(() => end(lost));
    line.input.write(toLine({ type: 'visit', id: this.#visitId, received: this.#received }));
    return promise;
  }

  #leavesGap(message: Message): boolean {
    if (message.type === 'visiting') return false;
    return message.type === 'pong' ? message.sent !== this.#received : message.number !== this.#received + 1;
  }

  /** False for pushes that do not fit. */
  #take(message: Message, owner: Owner): boolean {
    const { onConnected, onPushes } = this.#needs;
    if (message.type === 'pong') {
      this.#retryMs = RETRY_MS.first;
    } else if (message.type === 'visiting') {
      if (message.isResumed) {
        this.#calls.lineResumed(message.lastCallId);
      } else {
        this.#received = 0;
        this.#calls.giveUp();
      }
      this.#visitId = message.id;
      this.#isConnected = true;
      onConnected({ isResumed: message.isResumed, owner });
    } else if (message.type === 'answer') {
      this.#received = message.number;
      const call = this.#calls.take(message.id);
      const result = this.#read(this.#shapes.answers[call?.method ?? ''], message.result);
      call?.resolve(result === MISFIT ? this.#misfit() : (result as Result<unknown>));
    } else {
      this.#received = message.number;
      const pushes = message.pushes.map((push) => this.#read(this.#shapes.push, push));
      if (pushes.includes(MISFIT)) {
        // Part of the story is missing now, so the next line starts afresh.
        this.#visitId = null;
        return false;
      }
      onPushes(pushes as Push[]);
    }
    return true;
  }

  #read(shape: number | undefined, sent: unknown): unknown {
    return shape === undefined ? MISFIT : readShaped(this.#shapes.table, shape, sent, this.#needs.number);
  }

  #misfit(): Failure {
    const cause = `${this.#needs.dialer.name} sent something that no Tickwork of this version sends.`;
    return fail('bad-message', cause, 'It was not used. Check what runs there.');
  }
}
