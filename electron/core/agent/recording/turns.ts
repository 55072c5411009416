import type { EventBody } from '../../../../shared/events.ts';
import { oneLine } from '../../../../shared/format.ts';
import type { Entry, Spend, Verdict } from '../../../../shared/ledger.ts';
import { turnName } from '../../../../shared/timeline/turn-name.ts';
import type { Journal } from '../../journal/journal.ts';
import type { Allowance } from '../lifecycle/world.ts';
import { Allowances } from './allowances.ts';
import { privateMasker } from './mask-private.ts';
import { OpenTurn } from './open-turn.ts';

const SUMMARY_LENGTH = 300;

export interface TurnsNeeds {
  journal: Journal;
  sessionId: () => string | null;
  /** Time asleep or waiting for a person, so far. */
  untimedMs: () => number;
  onSpend: (usd: number, at: number) => void;
  /** A background turn has begun, or with null has ended. */
  onBackground: (turn: Entry | null) => void;
  /** A file such as `.env`, whose contents are never stored. */
  isPrivate: (path: string) => boolean;
  onEvent: (turn: OpenTurn, event: EventBody) => void;
}

/** The turns of one agent that are open in the ledger, and which of them an event belongs to. */
export class Turns {
  /** The tick or message that Tickwork sent. A clear has no entry. */
  own: OwnTurn | null = null;
  /** What the child does unasked: background tasks, subagents that end late, and the turns that they cause. */
  background: OpenTurn | null = null;
  /** Set when Tickwork ends the background turn, which then brings no result of its own. */
  backgroundVerdict: Verdict | null = null;
  /** How many commands and subagents the child is running in the background. */
  backgroundTasks = 0;
  readonly allowances = new Allowances();
  /** The turns that the background turn's cost went to, in words. */
  readonly #chargedTo = new Set<string>();
  readonly #needs: TurnsNeeds;
  readonly #maskPrivate = privateMasker((path) => this.#needs.isPrivate(path));

  constructor(needs: TurnsNeeds) {
    this.#needs = needs;
  }

  openOwn(uuid: string, turn: OpenTurn | null): OwnTurn {
    this.own = { uuid, started: false, reachedModel: false, turn };
    if (turn) this.#beginAllowance(turn);
    return this.own;
  }

  /** The turn of the main thread. A prompt that was sent may still be waiting behind a background turn. */
  current(): OpenTurn {
    return this.own?.started && this.own.turn ? this.own.turn : this.openBackground();
  }

  /** A subagent stays with the turn that started it for as long as that is open. */
  of(parentId: string | undefined): OpenTurn {
    if (parentId === undefined) return this.current();
    if (this.own?.turn?.has(parentId)) return this.own.turn;
    this.allowances.subagentActed(parentId);
    return this.openBackground();
  }

  /** Null for a remark between turns, which opens none: nothing would ever close it. */
  ofEvent(event: EventBody): OpenTurn | null {
    const { own } = this;
    if (event.type === 'denied' || event.type === 'tool-result') return this.ofCall(event.id);
    if (event.type === 'tool-call' || event.type === 'text' || event.type === 'thinking') {
      const isEchoOfClear = event.parentId === undefined && own?.started === true && own.turn === null;
      return isEchoOfClear ? null : this.of(event.parentId);
    }
    if (event.type === 'task' && event.id !== null && own?.turn?.has(event.id)) return own.turn;
    if (event.type === 'task' && this.backgroundTasks > 0) return this.openBackground();
    return (own?.started ? own.turn : null) ?? this.background ?? own?.turn ?? null;
  }

  ofCall(callId: string): OpenTurn {
    return [this.own?.turn, this.background].find((turn) => turn?.has(callId)) ?? this.current();
  }

  append(turn: OpenTurn, event: EventBody): void {
    this.#needs.journal.append(turn.entry, this.#maskPrivate(event));
    this.#needs.onEvent(turn, event);
  }

  countReply(turn: OpenTurn): void {
    turn.usedModel = true;
    const allowance = this.allowances.of(turn);
    if (allowance) allowance.replies += 1;
  }

  /** What a background turn spends shows with the tick or message that it follows from. */
  charge(turn: OpenTurn, spend: Spend): void {
    const now = Date.now();
    this.#needs.onSpend(spend.costUsd, now);
    turn.usedModel = true;
    const allowance = this.allowances.of(turn);
    if (allowance) allowance.costUsd += spend.costUsd;
    const cause = allowance?.turn ?? turn;
    if (cause !== turn) this.#chargedTo.add(turnName(cause.entry).toLowerCase());
    cause.entry =
      cause.entry.endedAt === null
        ? this.#needs.journal.charge(cause.entry, spend, now)
        : this.#needs.journal.chargeLate(cause.entry, turn.entry, spend);
  }

  summarise(turn: OpenTurn, lastReply: string): void {
    const summary = oneLine(turn.taskSummary ?? lastReply, SUMMARY_LENGTH);
    if (summary !== '') turn.entry = { ...turn.entry, summary };
  }

  /** The child is done with it. Its row stays open until it is closed. */
  releaseOwn(): OpenTurn | null {
    const turn = this.own?.turn;
    this.own = null;
    // A person's message is not held to the limits of a tick, but what it leaves behind is.
    const allowance = turn && turn.entry.kind !== 'tick' ? this.allowances.of(turn) : null;
    if (allowance) Object.assign(allowance, this.#unusedAllowance());
    return turn ?? null;
  }

  closeBackground(fallback: Verdict): void {
    const verdict = this.backgroundVerdict ?? fallback;
    const turn = this.backgroundVerdict ? this.openBackground() : this.background;
    const whose = this.#chargedTo.size > 0 ? ` · its cost is with ${[...this.#chargedTo].join(' and ')}` : '';
    if (turn) this.close(turn, { ...verdict, reason: `${verdict.reason}${whose}` });
    this.background = null;
    if (turn) this.#needs.onBackground(null);
    this.backgroundVerdict = null;
    this.#chargedTo.clear();
  }

  /** That of a turn that still runs is left out, since the turn is held to it. */
  backgroundAllowances(): Allowance[] {
    const active = this.own === null && this.background?.usedModel ? this.allowances.of(this.background) : null;
    return [...this.allowances.atModel(), ...(active ? [active] : [])].filter(({ turn }) => turn !== this.own?.turn);
  }

  /** A new child tells its session only once its first turn is under way. */
  setSession(sessionId: string): void {
    const turn = this.own?.turn;
    if (turn && turn.entry.sessionId !== sessionId) turn.entry = this.#needs.journal.save({ ...turn.entry, sessionId });
  }

  close(turn: OpenTurn, verdict: Verdict): Entry {
    turn.entry = this.#needs.journal.close(turn.entry, verdict);
    return turn.entry;
  }

  openBackground(): OpenTurn {
    const { journal, sessionId } = this.#needs;
    if (this.background === null) {
      this.background = new OpenTurn(journal.open({ kind: 'background', sessionId: sessionId() }));
      this.#needs.onBackground(this.background.entry);
    }
    // A hook can wake the model before any tick of this launch.
    if (this.allowances.latest === null) this.#beginAllowance(this.background);
    return this.background;
  }

  #beginAllowance(turn: OpenTurn): void {
    this.allowances.begin({ turn, ...this.#unusedAllowance() });
  }

  #unusedAllowance(): Allowance {
    return { costUsd: 0, replies: 0, timedFrom: Date.now() - this.#needs.untimedMs() };
  }
}

export interface OwnTurn {
  uuid: string;
  started: boolean;
  reachedModel: boolean;
  turn: OpenTurn | null;
}
