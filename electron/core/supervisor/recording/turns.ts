import type { EventBody } from '../../../../shared/events.ts';
import { oneLine } from '../../../../shared/format.ts';
import type { Entry, Spend, Verdict } from '../../../../shared/ledger.ts';
import type { AgentContext } from '../agent-context.ts';
import type { Usage } from '../lifecycle/world.ts';
import { capEvent } from './cap-event.ts';
import { OpenTurn } from './open-turn.ts';

const SUMMARY_LENGTH = 300;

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
  #lastTickUsd = 0;
  #backgroundCauseUsd = 0;
  readonly #context: AgentContext;
  readonly #onSpend: (usd: number, at: number) => void;

  constructor(context: AgentContext, onSpend: (usd: number, at: number) => void) {
    this.#context = context;
    this.#onSpend = onSpend;
  }

  /** The turn of the main thread. A prompt that was sent may still be waiting behind a background turn. */
  current(): OpenTurn {
    return this.own?.started && this.own.turn ? this.own.turn : this.openBackground();
  }

  /** A subagent stays with the turn that started it for as long as that is open. */
  of(parentId: string | undefined): OpenTurn {
    if (parentId === undefined) return this.current();
    return this.own?.turn?.has(parentId) ? this.own.turn : this.openBackground();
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
    const { journal, secrets } = this.#context;
    journal.append(
      turn.entry,
      capEvent(event, (text) => secrets.hide(text)),
    );
  }

  charge(turn: OpenTurn, spend: Spend): void {
    const now = Date.now();
    this.#onSpend(spend.costUsd, now);
    turn.entry = this.#context.journal.charge(turn.entry, spend, now);
  }

  summarise(turn: OpenTurn, lastReply: string): void {
    const summary = oneLine(this.#context.secrets.hide(turn.taskSummary ?? lastReply), SUMMARY_LENGTH);
    if (summary !== '') turn.entry = { ...turn.entry, summary };
  }

  closeOwn(verdict: Verdict): Entry | null {
    const turn = this.own?.turn;
    this.own = null;
    if (turn) this.#lastTickUsd = turn.entry.kind === 'tick' ? turn.entry.costUsd : 0;
    return turn ? this.#close(turn, verdict) : null;
  }

  closeBackground(verdict: Verdict): void {
    if (this.background) this.#close(this.background, this.backgroundVerdict ?? verdict);
    this.background = null;
    this.backgroundVerdict = null;
  }

  backgroundUsage(): Usage | null {
    if (this.background === null) return null;
    const { entry, replies } = this.background;
    return entry.costUsd > 0 || replies > 0 ? { costUsd: this.#backgroundCauseUsd + entry.costUsd, replies } : null;
  }

  /** A new child tells its session only once its first turn is under way. */
  setSession(sessionId: string): void {
    const turn = this.own?.turn;
    if (turn && turn.entry.sessionId !== sessionId)
      turn.entry = this.#context.journal.save({ ...turn.entry, sessionId });
  }

  #close(turn: OpenTurn, verdict: Verdict): Entry {
    const { journal, secrets } = this.#context;
    turn.entry = journal.close(turn.entry, { ...verdict, reason: secrets.hide(verdict.reason) });
    return turn.entry;
  }

  openBackground(): OpenTurn {
    const { journal, agentId, state } = this.#context;
    if (this.background === null) this.#backgroundCauseUsd = this.#lastTickUsd;
    this.background ??= new OpenTurn(
      journal.open({ agentId, kind: 'background', sessionId: state().conversation.sessionId }),
    );
    return this.background;
  }
}

export interface OwnTurn {
  uuid: string;
  started: boolean;
  turn: OpenTurn | null;
}
