import type { EventBody, EventOf } from '../../../../shared/events.ts';
import type { Spend } from '../../../../shared/ledger.ts';
import type { ChildMessage, TurnResult, UsageReport } from '../../claude/messages.ts';
import type { TurnFault } from '../../claude/turn-fault.ts';
import type { AgentContext } from '../agent-context.ts';
import { interrupted } from '../lifecycle/verdict.ts';
import type { Progress } from '../lifecycle/world.ts';
import { Activity } from './activity.ts';
import type { CostMeter } from './cost-meter.ts';
import { LiveBlock } from './live-block.ts';
import type { OpenTurn } from './open-turn.ts';
import { faultOfMissingResult, recordResult } from './record-result.ts';
import { describeStray, skippedLineText } from './remarks.ts';
import type { Turns } from './turns.ts';

interface Listeners {
  turnEnded: (fault: TurnFault | null) => void;
  usage: (report: UsageReport) => void;
  /** Why scope has switched this call's tool off, if it has. */
  whyOff: (call: EventOf<'tool-call'>) => string | null;
}

/** From one result to the next. */
const MAX_STDERR_LINES = 50;

/** Writes what a child says into its agent's open turns, and tells the lifecycle what it must know of that. */
export class Recorder {
  readonly live: LiveBlock;
  readonly activity = new Activity();
  /** The running child's. */
  meter: CostMeter | null = null;
  contextWindowTokens: number | null = null;
  readonly #context: AgentContext;
  readonly #turns: Turns;
  readonly #listeners: Listeners;
  #lastOutputAt = 0;
  #retryAt = 0;
  #lastInit = '';
  #stderrLines = 0;

  constructor(context: AgentContext, turns: Turns, listeners: Listeners) {
    this.#context = context;
    this.#turns = turns;
    this.#listeners = listeners;
    this.live = new LiveBlock(context);
  }

  progress(waitingForPerson: boolean): Progress {
    const turn = this.#turns.own?.turn;
    const own = turn && this.#turns.allowances.of(turn);
    return {
      lastOutputAt: Math.max(this.#lastOutputAt, this.#retryAt),
      costUsd: own?.costUsd ?? 0,
      replies: own?.replies ?? 0,
      waitingForPerson,
      backgroundBusy: this.#turns.backgroundTasks > 0 || this.#turns.background !== null,
      background: this.#turns.backgroundAllowances(),
    };
  }

  receive(message: ChildMessage): void {
    const turns = this.#turns;
    const { dispatch } = this.#context;
    this.#lastOutputAt = Date.now();
    switch (message.type) {
      case 'heartbeat':
      case 'hook':
        return;
      case 'requesting':
        if (turns.own?.started) turns.own.reachedModel = true;
        return;
      case 'delta':
        this.live.add(turns.current().entry.id, message.kind, message.text);
        return;
      case 'block-ended':
        this.live.end();
        return;
      case 'turn-started':
        if (turns.own?.uuid === message.uuid) turns.own.started = true;
        return;
      case 'turn-closed':
        if (turns.own?.uuid === message.uuid) this.#listeners.turnEnded(faultOfMissingResult(message.cancelled));
        return;
      case 'reply-ended':
        this.meter?.read(this.#chargeTo(turns.current()));
        return;
      case 'call-refused':
        this.#refused(message.id, message.reason);
        return;
      case 'hopeless':
        dispatch(message);
        return;
      case 'usage':
        this.#listeners.usage(message.report);
        return;
      case 'line-skipped':
        this.#event({ type: 'notice', text: skippedLineText(message.bytes) });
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
      case 'background-tasks':
        this.#turns.backgroundTasks = message.count;
        if (message.count === 0) turns.allowances.tasksGone();
        this.meter?.poll(message.mayCallModel ? this.#chargeTo(null) : null);
        // A child that is being ended may yet report some cost, and its end closes the turn.
        if (message.count === 0 && turns.backgroundVerdict && this.#context.state().child.phase === 'ready') {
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
    dispatch({ type: 'poke' });
  }

  /** A flood of it is left to the raw view. */
  stderr(text: string): void {
    if (++this.#stderrLines > MAX_STDERR_LINES) return;
    const turn = this.#turns.own?.turn ?? this.#turns.background;
    if (turn) this.#turns.append(turn, { type: 'stderr', text });
    else this.#context.note('stderr', text);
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
    this.live.end();
    this.activity.clear();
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
    this.#context.dispatch({ type: 'session', sessionId });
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
      this.#context.note('info', describeStray(event));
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
      if (event.parentId === undefined) this.live.end();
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
    const { turn, child } = this.#context.state();
    // While it stops a turn, it is Tickwork's own hook that refuses every call.
    if (call === undefined || turn?.stop || child.phase === 'ending' || !this.#turns.ofCall(id).has(id)) return;
    const whyOff = this.#listeners.whyOff(call);
    const by = whyOff === null ? 'claude' : 'scope';
    this.#event({ type: 'denied', id, tool: call.tool, by, reason: whyOff ?? reason });
  }

  #toolResult(turn: OpenTurn, result: EventOf<'tool-result'>): void {
    const call = this.activity.ended(result.id);
    const whyOff = call && turn.wasNeverVetted(result.id) ? this.#listeners.whyOff(call) : null;
    if (call && whyOff !== null)
      this.#event({ type: 'denied', id: call.id, tool: call.tool, by: 'scope', reason: whyOff });
    turn.returned(result, (text) => this.#context.secrets.hide(text));
    // A subagent's replies have no events that mark their end.
    if (result.parentId !== undefined) this.meter?.read(this.#chargeTo(turn));
    this.meter?.oweLatest();
  }

  /** With null, to whichever turn is current once there is something to charge. */
  #chargeTo(turn: OpenTurn | null): (spend: Spend) => void {
    return (spend) => {
      this.#turns.charge(turn ?? this.#turns.current(), spend);
      this.#context.dispatch({ type: 'poke' });
    };
  }

  #result(result: TurnResult): void {
    this.live.end();
    this.#stderrLines = 0;
    this.#retryAt = 0;
    this.contextWindowTokens = result.contextWindowTokens ?? this.contextWindowTokens;
    const ownEnd = recordResult(result, this.#turns, this.meter);
    if (this.#turns.backgroundTasks === 0) this.activity.clear();
    if (ownEnd) this.#listeners.turnEnded(ownEnd.fault);
  }
}
