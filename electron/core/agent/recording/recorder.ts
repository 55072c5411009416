import type { EventBody, EventOf } from '../../../../shared/events.ts';
import type { Spend } from '../../../../shared/ledger.ts';
import type { ChildMessage, TurnFault, TurnResult, UsageReport } from '../../interfaces/child-messages.ts';
import type { Journal } from '../../journal/journal.ts';
import type { Input } from '../lifecycle/inputs.ts';
import type { ChildState } from '../lifecycle/state.ts';
import { interrupted } from '../lifecycle/verdict.ts';
import type { Progress } from '../lifecycle/world.ts';
import { Activity } from './activity.ts';
import type { CostMeter } from './cost-meter.ts';
import type { OpenTurn } from './open-turn.ts';
import { faultOfMissingResult, recordResult } from './record-result.ts';
import { describeStray, skippedLineText } from './remarks.ts';
import type { Turns } from './turns.ts';

/** From one result to the next. */
const MAX_STDERR_LINES = 50;

export interface RecorderNeeds {
  journal: Pick<Journal, 'note' | 'live'>;
  turns: Turns;
  dispatch: (input: Input) => void;
  childPhase: () => ChildState['phase'];
  /** The turn is being interrupted, or the child ended. */
  isStopping: () => boolean;
  /** Why scope has switched this call's tool off, if it has. */
  whyOff: (call: EventOf<'tool-call'>) => string | null;
  onTurnEnd: (fault: TurnFault | null) => void;
  onUsage: (report: UsageReport) => void;
}

/** Writes what a child says into its agent's open turns, and tells the lifecycle what it must know of that. */
export class Recorder {
  readonly activity = new Activity();
  /** The running child's. */
  meter: CostMeter | null = null;
  contextWindowTokens: number | null = null;
  readonly #needs: RecorderNeeds;
  readonly #turns: Turns;
  #lastOutputAt = 0;
  #retryAt = 0;
  #lastInit = '';
  #stderrLines = 0;

  constructor(needs: RecorderNeeds) {
    this.#needs = needs;
    this.#turns = needs.turns;
  }

  progress(waitingForPerson: boolean): Progress {
    const turn = this.#turns.own?.turn;
    const own = turn && this.#turns.allowances.of(turn);
    const hasLateHook = this.#turns.own === null && this.activity.hooks.size > 0;
    return {
      lastOutputAt: Math.max(this.#lastOutputAt, this.#retryAt),
      costUsd: own?.costUsd ?? 0,
      replies: own?.replies ?? 0,
      waitingForPerson,
      backgroundBusy: this.#turns.backgroundTasks > 0 || this.#turns.background !== null || hasLateHook,
      background: this.#turns.backgroundAllowances(),
    };
  }

  receive(message: ChildMessage): void {
    const turns = this.#turns;
    const { dispatch } = this.#needs;
    this.#lastOutputAt = Date.now();
    switch (message.type) {
      case 'heartbeat':
      case 'hook':
        return;
      case 'requesting':
        if (turns.own?.started) turns.own.reachedModel = true;
        return;
      case 'delta':
        this.#needs.journal.live.add(turns.current().entry.id, message.kind, message.text);
        return;
      case 'block-ended':
        this.#needs.journal.live.end();
        return;
      case 'turn-started':
        if (turns.own?.uuid === message.uuid) turns.own.started = true;
        return;
      case 'turn-closed':
        if (turns.own?.uuid === message.uuid) this.#needs.onTurnEnd(faultOfMissingResult(message.cancelled));
        return;
      case 'reply-ended':
        this.meter?.read(this.#chargeTo(turns.current()));
        return;
      case 'call-refused':
        this.#refused(message.id, message.reason);
        return;
      case 'lasting-fault':
        dispatch(message);
        return;
      case 'usage':
        this.#needs.onUsage(message.report);
        return;
      case 'line-skipped':
        this.#event({ type: 'notice', text: skippedLineText(message) });
        return;
      case 'init':
        this.#init(message.sessionId, message.event);
        return;
      case 'reply-started':
        turns.allowances.mainThreadReplied(turns.current());
        turns.countReply(turns.current());
        turns.current().contextTokens = message.contextTokens;
        break;
      case 'subagent-replied':
        turns.countReply(turns.of(message.parentId));
        break;
      case 'turn-hook':
        this.activity.hookChanged(message, Boolean(turns.own?.turn ?? turns.background));
        break;
      case 'background-tasks':
        this.#turns.backgroundTasks = message.count;
        if (message.count === 0) turns.allowances.tasksGone();
        this.meter?.poll(message.mayCallModel ? this.#chargeTo(null) : null);
        // A child that is being ended may yet report some cost, and its end closes the turn.
        if (message.count === 0 && turns.backgroundVerdict && this.#needs.childPhase() === 'ready') {
          turns.closeBackground(turns.backgroundVerdict);
        }
        break;
      case 'event':
        this.#event(message.event);
        break;
      case 'result':
        this.#result(message);
        break;
    }
    dispatch({ type: 'look-again' });
  }

  /** A flood of it is left to the raw view. */
  stderr(text: string): void {
    if (++this.#stderrLines > MAX_STDERR_LINES) return;
    const turn = this.#turns.own?.turn ?? this.#turns.background;
    if (turn) this.#turns.append(turn, { type: 'stderr', text });
    else this.#needs.journal.note('stderr', text);
  }

  /** Resolves once the ledger is fresh enough to let this call run. */
  async beforeCall(callId: string): Promise<void> {
    if (this.activity.has(callId)) return this.meter?.caughtUp();
    // The replies of workflows and forked skills are not reported, and show only as a call after new spending.
    await this.#readNow((spend) => {
      if (!this.activity.has(callId)) this.#turns.countReply(this.#turns.current());
      this.#chargeTo(null)(spend);
    });
  }

  /** Resolves once all that the child has spent so far is in the ledger. */
  async catchUp(): Promise<void> {
    await this.#readNow(this.#chargeTo(null));
  }

  childGone(): void {
    this.meter?.poll(null);
    if (this.#turns.own?.turn === null) this.#turns.own = null;
    this.#needs.journal.live.end();
    this.activity.clear();
    this.activity.hooks.clear();
    this.meter = null;
    this.#turns.backgroundTasks = 0;
    this.#turns.closeBackground(interrupted('child-ended', 'Ended with the claude process'));
    this.#turns.allowances.childGone();
  }

  async #readNow(charge: (spend: Spend) => void): Promise<void> {
    this.meter?.read(charge);
    this.meter?.oweLatest();
    await this.meter?.caughtUp();
  }

  #init(sessionId: string, event: EventOf<'init'>): void {
    this.#needs.dispatch({ type: 'session', sessionId });
    this.#turns.setSession(sessionId);
    const turn = this.#turns.own?.turn;
    const init = JSON.stringify(event);
    if (!turn || init === this.#lastInit) return;
    this.#lastInit = init;
    this.#turns.append(turn, event);
  }

  #event(event: EventBody): void {
    const turns = this.#turns;
    const turn = turns.ofEvent(event);
    if (turn === null) {
      this.#needs.journal.note('info', describeStray(event));
      return;
    }
    if (event.type === 'denied' && !turn.denied(event)) return;
    if (event.type === 'tool-result') this.#toolResult(turn, event);
    turns.append(turn, event);

    if (event.type === 'tool-call') {
      turn.call(event.id, event.tool);
      this.activity.began(event);
    } else if (event.type === 'text' || event.type === 'thinking') {
      turn.hasText = true;
      if (event.parentId === undefined) this.#needs.journal.live.end();
    } else if (event.type === 'retry') {
      this.#retryAt = Date.now() + event.delayMs;
    } else if (event.type === 'compaction') {
      turn.contextTokens = event.tokensAfter;
    } else if (event.type === 'task') {
      turns.allowances.taskChanged(event, turn);
      if (event.status !== 'started') this.meter?.read(this.#chargeTo(turn));
    }
  }

  #refused(id: string, reason: string): void {
    const call = this.activity.find(id);
    // While it stops a turn, it is Tickwork's own hook that refuses every call.
    if (call === undefined || this.#needs.isStopping() || !this.#turns.ofCall(id).has(id)) return;
    const whyOff = this.#needs.whyOff(call);
    const by = whyOff === null ? 'claude' : 'scope';
    this.#event({ type: 'denied', id, tool: call.tool, by, reason: whyOff ?? reason });
  }

  #toolResult(turn: OpenTurn, result: EventOf<'tool-result'>): void {
    const call = this.activity.ended(result.id);
    const whyOff = call && turn.wasNeverVetted(result.id) ? this.#needs.whyOff(call) : null;
    if (call && whyOff !== null)
      this.#event({ type: 'denied', id: call.id, tool: call.tool, by: 'scope', reason: whyOff });
    turn.returned(result);
    // A subagent's replies have no events that mark their end.
    if (result.parentId !== undefined) this.meter?.read(this.#chargeTo(turn));
    this.meter?.oweLatest();
  }

  /** With null, to whichever turn is current once there is something to charge. */
  #chargeTo(turn: OpenTurn | null): (spend: Spend) => void {
    return (spend) => {
      this.#turns.charge(turn ?? this.#turns.current(), spend);
      this.#needs.dispatch({ type: 'look-again' });
    };
  }

  #result(result: TurnResult): void {
    this.#needs.journal.live.end();
    this.#stderrLines = 0;
    this.#retryAt = 0;
    this.contextWindowTokens = result.contextWindowTokens ?? this.contextWindowTokens;
    const ownEnd = recordResult(result, this.#turns, this.meter);
    if (this.#turns.backgroundTasks === 0) this.activity.clear();
    if (ownEnd) this.#needs.onTurnEnd(ownEnd.fault);
  }
}
