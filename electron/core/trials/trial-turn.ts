import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { type Duration, durationMs, formatDuration, LONGEST_TIMER_MS, SECOND_MS } from '../../../shared/duration.ts';
import type { EventBody, EventOf } from '../../../shared/events.ts';
import { counted, formatUsd, oneLine } from '../../../shared/format.ts';
import type { Spend, Verdict } from '../../../shared/ledger.ts';
import { describeProblem, type Result } from '../../../shared/problem.ts';
import { hostStop } from '../../../shared/sandbox/walls.ts';
import { failed, judgeTurn } from '../agent/lifecycle/verdict.ts';
import { CostMeter } from '../agent/recording/cost-meter.ts';
import { endedCalls } from '../agent/recording/ended-calls.ts';
import type { OpenTurn } from '../agent/recording/open-turn.ts';
import { faultOfMissingResult, faultOfUnheardPrompt } from '../agent/recording/record-result.ts';
import { Repeats } from '../checks/repeats.ts';
import type { CallAnswer, Callbacks, PendingCall } from '../interfaces/calls.ts';
import type { ChildMessage, TurnFault, TurnResult } from '../interfaces/child-messages.ts';
import type { Child, ChildHost, Prompt } from '../interfaces/driver.ts';
import { stoppedCaveat } from './caveats.ts';
import type { Cell } from './cell.ts';
import type { PathMap } from './path-map.ts';
import type { StandIns } from './stand-ins.ts';
import type { TrialCalls } from './trial-calls.ts';

interface Needs {
  start: (host: ChildHost) => Result<Child>;
  turn: OpenTurn;
  cell: Cell;
  calls: TrialCalls;
  standIns: StandIns;
  paths: PathMap;
  serveOwnTools: Callbacks['serveOwnTools'];
  /** When the agent left the `did-work` file, if it did. */
  takeDidWork: () => number | null;
  caveatsOf: (call: EventOf<'tool-call'>, result: EventOf<'tool-result'>) => string[];
  limits: AgentDefinition['limits'];
  onSpend: (spend: Spend) => void;
  /** Its reason is the verdict. */
  stopped: AbortSignal;
}

const INTERRUPT_GRACE_MS = 5 * SECOND_MS;
const STDERR_KEPT = 500;
const SUMMARY_LENGTH = 300;
const STOPPING: CallAnswer = { allow: false, reason: 'The turn is being interrupted.' };

/** One child and its one turn, held to the limits of a tick. */
export class TrialTurn {
  readonly #needs: Needs;
  readonly #uuid = randomUUID();
  readonly #overLimit = new AbortController();
  readonly #stopped: AbortSignal;
  readonly #ended = Promise.withResolvers<TurnFault | null>();
  readonly #repeats: Repeats;
  readonly #followCalls = endedCalls((_turn, call) => this.#repeats.called(call));
  readonly #running = new Map<string, EventOf<'tool-call'>>();
  #meter: CostMeter | null = null;
  #silence: NodeJS.Timeout | undefined;
  #replies = 0;
  #stderr = '';

  constructor(needs: Needs) {
    this.#needs = needs;
    this.#stopped = AbortSignal.any([needs.stopped, this.#overLimit.signal]);
    this.#repeats = new Repeats({
      journal: { append: (_entry, event) => needs.cell.append(event) },
      limit: () => needs.limits.repeats,
      hasBackgroundTasks: () => false,
      onStuck: (reason) => this.#stop('stuck', reason),
    });
    this.#repeats.begin(needs.turn.entry);
  }

  /** Resolves once nothing of the child is left. */
  async take(prompt: Omit<Prompt, 'uuid'>): Promise<Verdict> {
    const { start, turn, limits, takeDidWork } = this.#needs;
    if (this.#stopped.aborted) return this.#stopped.reason as Verdict;
    const started = start(this.#host());
    if (!started.ok) return failed(started.problem.code, describeProblem(started.problem));
    const child = started.value;
    const timeout = this.#stopAfter(limits.tickTimeout, 'timeout', 'Stopped at its time limit of');
    this.#silence = this.#stopAfter(limits.silence, 'silence', 'Stopped with no output for');
    try {
      const fault = await Promise.race([this.#converse(child, prompt), this.#death(child), this.#interruption(child)]);
      const workedAt = takeDidWork();
      if (workedAt !== null) turn.worked('did-work', workedAt);
      return judgeTurn({ fault, did: turn.did() }, (this.#stopped.reason as Verdict | undefined) ?? null);
    } finally {
      for (const timer of [timeout, this.#silence]) clearTimeout(timer);
      this.#silence = undefined;
      await child.process.end();
      await child.finished;
    }
  }

  async #converse(child: Child, prompt: Omit<Prompt, 'uuid'>): Promise<TurnFault | null> {
    const { standIns, cell } = this.#needs;
    const greeted = await child.initialize();
    const ready = greeted.ok ? await child.standIn(standIns.servers) : greeted;
    if (!ready.ok)
      return ready.problem.code === 'claude-ended'
        ? this.#death(child)
        : { code: 'error', message: ready.problem.cause };
    this.#meter = new CostMeter(() => child.readTotal(), await child.readTotal());
    if (this.#stopped.aborted) return faultOfMissingResult(true);
    cell.beginWork();
    child.send({ ...prompt, uuid: this.#uuid });
    return this.#ended.promise;
  }

  async #death(child: Child): Promise<TurnFault> {
    await child.finished;
    const why = child.foundManagedServers
      ? 'An administrator sets its MCP servers, so a trial cannot keep them from starting.'
      : this.#stderr;
    return { code: 'error', message: oneLine(`The claude process ended. ${why}`, STDERR_KEPT) };
  }

  /** The child is given a moment to say what its last reply cost. */
  async #interruption(child: Child): Promise<TurnFault> {
    if (!this.#stopped.aborted) await once(this.#stopped, 'abort');
    if (this.#meter !== null) {
      void child.interrupt();
      await delay(INTERRUPT_GRACE_MS, undefined, { ref: false });
    }
    return faultOfMissingResult(true);
  }

  #host(): ChildHost {
    const { standIns, paths, cell, serveOwnTools } = this.#needs;
    return {
      vetCall: (call) => this.#vet(call),
      confirmCall: (call) => this.#vet(call),
      vetHost: ({ host }) => {
        cell.addCaveat(stoppedCaveat(hostStop(host).what));
        return Promise.resolve({ allow: false, reason: 'A trial has no network.' });
      },
      remarkOn: (call) => this.#repeats.warningFor(call) ?? movedRemark(call, paths),
      mayReloadSettings: () => false,
      serveOwnTools,
      serveStandIn: (server, message) => standIns.serve(server, message),
      onMessage: (message) => this.#receive(message),
      onStderr: (text) => (this.#stderr = `${this.#stderr}\n${text}`.slice(-STDERR_KEPT)),
      onStdout: () => this.#silence?.refresh(),
    };
  }

  async #vet(call: PendingCall): Promise<CallAnswer> {
    await this.#meter?.caughtUp();
    return this.#stopped.aborted ? STOPPING : this.#needs.calls.vet(call);
  }

  #receive(message: ChildMessage): void {
    const { turn, limits } = this.#needs;
    if (message.type === 'event') this.#event(message.event);
    else if (message.type === 'init') this.#append(message.event);
    else if (message.type === 'result') this.#result(message);
    else if (message.type === 'reply-ended') this.#meter?.read(this.#charge);
    else if (message.type === 'lasting-fault') this.#stop(message.fault.code, message.fault.message);
    else if (message.type === 'turn-closed' && message.uuid === this.#uuid)
      this.#ended.resolve(faultOfMissingResult(message.cancelled));
    else if (message.type === 'reply-started' || message.type === 'subagent-replied') {
      turn.usedModel = true;
      if (limits.turnsPerTick !== null && ++this.#replies > limits.turnsPerTick)
        this.#stop('turns-per-tick', `Stopped at its limit of ${counted(limits.turnsPerTick, 'model turn')} a tick`);
    }
  }

  #event(event: EventBody): void {
    const { turn, calls, cell, paths, caveatsOf } = this.#needs;
    if (event.type === 'tool-call') {
      turn.call(event.id, event.tool);
      this.#running.set(event.id, event);
    }
    if (event.type !== 'tool-result') {
      this.#append(event);
      return;
    }
    const call = this.#running.get(event.id);
    for (const each of calls.ended(event, call)) this.#append(each);
    for (const caveat of call ? caveatsOf(call, event) : []) cell.addCaveat(paths.toReal(caveat));
    this.#running.delete(event.id);
    // A subagent's replies have no events that mark their end.
    if (event.parentId !== undefined) this.#meter?.read(this.#charge);
    this.#meter?.oweLatest();
  }

  #result(result: TurnResult): void {
    const { turn, cell, paths } = this.#needs;
    const { fault, exitReason, text, uuids } = result;
    this.#meter?.settle(result, this.#charge);
    if (this.#meter === null) this.#stderr = fault?.message ?? this.#stderr;
    if (!uuids.includes(this.#uuid)) return;
    this.#append({ type: 'result', exitReason, isError: fault !== null, ...(fault && { error: fault.message }) });
    cell.update({ summary: oneLine(paths.toReal(turn.taskSummary ?? text), SUMMARY_LENGTH) || null });
    this.#ended.resolve(fault ?? faultOfUnheardPrompt(turn, result));
  }

  #append(event: EventBody): void {
    const { cell, paths, turn } = this.#needs;
    cell.append(paths.toReal(event));
    this.#followCalls(turn, event);
  }

  readonly #charge = (spend: Spend): void => {
    const { cell, limits, onSpend } = this.#needs;
    cell.update({ costUsd: cell.costUsd + spend.costUsd });
    onSpend(spend);
    if (limits.usdPerTick !== null && cell.costUsd >= limits.usdPerTick)
      this.#stop('usd-per-tick', `Stopped at its limit of ${formatUsd(limits.usdPerTick)} a tick`);
  };

  #stopAfter(limit: Duration | null, code: string, words: string): NodeJS.Timeout | undefined {
    if (limit === null) return undefined;
    const ms = durationMs(limit);
    return setTimeout(() => this.#stop(code, `${words} ${formatDuration(ms)}`), Math.min(ms, LONGEST_TIMER_MS));
  }

  #stop(code: string, reason: string): void {
    this.#overLimit.abort(failed(code, reason));
  }
}

/** The child tries an edit against the file that the model named, before its path can be moved into the copy. */
function movedRemark({ input: { file_path: path } }: Pick<PendingCall, 'input'>, paths: PathMap): string | undefined {
  if (typeof path !== 'string' || paths.toCopy(path) === path) return undefined;
  return `The folder has moved, and this file is now ${paths.toCopy(path)}. Use such paths from here on.`;
}
