import { policyOf } from '../../../electron/core/agent/lifecycle/policy.ts';
import { publicState } from '../../../electron/core/agent/lifecycle/public-state.ts';
import { fromSaved, toSaved } from '../../../electron/core/agent/lifecycle/saved-state.ts';
import { step } from '../../../electron/core/agent/lifecycle/step.ts';
import { APP_DIED } from '../../../electron/core/agent/lifecycle/verdict.ts';
import { cronSource } from '../../../electron/core/triggers/cron.ts';
import { everySource } from '../../../electron/core/triggers/every.ts';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import { Auditor } from './auditor.ts';
import { SimulatedStages } from './simulated-stages.ts';

const FAULTS = ['api-unavailable', 'rate-limit', 'signed-out', 'prompt-too-long', 'request-rejected', 'error'];
const NOTHING_ASKED = { clear: false, reset: false };

/** The real lifecycle, with a made-up child that fails in every way that a real one can. */
export class SimulatedAgent {
  state = fromSaved({});
  spentUsd = 0;
  tickStarts = [];
  /** The world as the made-up child has it, which the auditor compares with what the lifecycle does. */
  child = null;
  turn = null;
  stages = new SimulatedStages(this);
  folderBackAt = 0;
  background = null;
  fault = { code: null, until: 0 };
  #wakeAt = Infinity;
  #inbox = [];
  #sessions = 0;

  constructor(fleet, definition, rank) {
    Object.assign(this, { fleet, definition, rank, policy: policyOf(definition, [everySource, cronSource]) });
    this.auditor = new Auditor(this);
  }

  world() {
    const { now, random } = this.fleet;
    const progress = {
      lastOutputAt: this.turn?.isTalking || this.background ? now : 0,
      costUsd: this.turn?.costUsd ?? 0,
      replies: 1,
      waitingForPerson: Boolean(this.turn?.isAsking) && !this.state.finishing,
      backgroundBusy: this.background !== null,
      background: this.background ? [this.background] : [],
    };
    return {
      now,
      random: random(),
      policy: this.policy,
      admission: this.fleet.admit(this),
      progress,
      waitingEvent: null,
      stages: this.stages.facts(),
      needsChild: false,
      waitsFor: null,
    };
  }

  dispatch(input) {
    if (this.#inbox.push(input) > 1) return;
    for (; this.#inbox.length > 0; this.#inbox.shift()) {
      const world = this.world();
      const { state, effects, wakeAt } = step(this.state, this.#inbox[0], world);
      const hadSlot = this.state.turn !== null || this.state.slotWantedAt !== null;
      this.state = state;
      for (const effect of effects) {
        this.auditor.effect(effect, world);
        this.#perform(effect);
      }
      if (effects.length > 0 && this.#inbox.length === 1) this.#inbox.push({ type: 'look-again' });
      if (this.#inbox.length === 1) this.auditor.rest(publicState(state, world, null), wakeAt);
      if (hadSlot && state.turn === null && state.slotWantedAt === null) this.fleet.slotFreed();
      this.#wakeUpAt(wakeAt);
    }
  }

  killChild() {
    if (this.child) this.#childGone(this.child, 'SIGKILL');
  }

  /** The app is killed: only what was stored is left. */
  crash() {
    if (this.turn?.kind === 'tick') this.auditor.effect({ type: 'end-turn', verdict: APP_DIED });
    this.state = fromSaved(JSON.parse(JSON.stringify(toSaved(this.state, this.policy))));
    this.child = this.turn = this.background = null;
    this.stages = this.stages.relaunched();
    this.#wakeAt = Infinity;
  }

  #wakeUpAt(time) {
    if (time === this.#wakeAt) return;
    this.#wakeAt = time;
    if (time === Infinity) return;
    this.fleet.at(time, () => {
      if (this.#wakeAt !== time) return;
      this.#wakeAt = Infinity;
      this.dispatch({ type: 'look-again' });
    });
  }

  #perform(effect) {
    const { fleet, child, turn } = this;
    const isAway = fleet.now < this.folderBackAt;
    const hold = isAway ? { code: 'folder-missing', cause: 'Gone.', remedy: 'Wait.', until: null } : null;
    if (effect.type === 'start-child') this.#startChild(effect.resume, hold);
    if (effect.type === 'end-child') fleet.within(3 * SECOND_MS, () => this.#childGone(child, 'SIGTERM'));
    if (effect.type === 'end-child' && child) child.isEnding = true;
    if (effect.type === 'inspect') this.dispatch({ type: 'inspected', asked: NOTHING_ASKED, outdated: null, hold });
    if (effect.type === 'prepare-tick') this.stages.prepare(effect.trigger, this.#faultNow() === 'gate');
    if (effect.type === 'probe') this.stages.startProbe();
    if (effect.type === 'recheck-holds') this.stages.recheck();
    if (effect.type === 'finish-turn') this.stages.finish(effect.verdict, turn.kind === 'tick');
    if (effect.type === 'cancel-stages') this.stages.cancel();
    if (effect.type === 'start-tick') this.#startTurn('tick');
    if (effect.type === 'send-message') this.#startTurn('message');
    if (effect.type === 'send-clear') this.#startTurn('clear');
    if (effect.type === 'end-turn') this.turn = null;
    if (effect.type === 'end-turn') this.stages.ended();
    if (effect.type === 'interrupt' && !child?.isFrozen) fleet.within(100, () => this.#endTurn(turn, 'aborted'));
  }

  #startChild(resume, hold) {
    const { fleet } = this;
    const child = { isReady: false, isFrozen: false, sessionId: resume ?? `${this.rank}-${++this.#sessions}` };
    this.child = child;
    if (fleet.chance(0.01)) return;
    fleet.within(2 * SECOND_MS, () => {
      if (this.child !== child) return;
      if (hold) {
        this.child = null;
        this.dispatch({ type: 'child-refused', hold });
      } else if (this.#faultNow() === 'crash') this.#childGone(child, 'exit code 1');
      else if (resume && fleet.chance(0.02)) this.#childGone(child, 'exit code 1', true);
      else {
        child.isReady = true;
        this.dispatch({ type: 'child-ready' });
      }
    });
  }

  #childGone(child, how, resumeFailed = false) {
    if (this.child !== child) return;
    this.child = this.background = null;
    if (this.turn?.kind === 'clear') this.turn = null;
    this.dispatch({ type: 'child-gone', how, stderr: '', resumeFailed, reachedModel: true });
  }

  #startTurn(kind) {
    const { fleet, child } = this;
    const timedFrom = fleet.now - this.state.untimedMs;
    const turn = (this.turn = { kind, timedFrom, costUsd: 0, isTalking: true, isAsking: false });
    if (kind === 'tick') this.tickStarts = [...this.tickStarts.filter((at) => at > fleet.now - HOUR_MS), fleet.now];
    if (kind === 'clear') child.sessionId = `${this.rank}-${++this.#sessions}`;
    if (fleet.chance(0.004)) {
      turn.isTalking = false;
      child.isFrozen = fleet.chance(0.5);
      return;
    }
    this.dispatch({ type: 'session', sessionId: child.sessionId });
    if (kind !== 'clear' && fleet.chance(0.01)) turn.isAsking = true;
    const longestMs =
      kind === 'clear' ? 50 : fleet.chance(0.005) ? HOUR_MS : turn.isAsking ? 10 * MINUTE_MS : MINUTE_MS;
    fleet.within(longestMs, () => {
      if (this.turn !== turn || this.state.finishing) return;
      if (kind === 'clear') return this.background ? undefined : this.#endTurn(turn, null);
      const fault = this.#faultNow();
      if (fault === 'crash') return this.killChild();
      if (kind === 'tick' && fleet.chance(0.005)) return this.dispatch({ type: 'stuck', reason: 'Stuck' });
      turn.costUsd = fleet.random() * 0.2;
      this.spentUsd += turn.costUsd;
      this.#endTurn(turn, FAULTS.includes(fault) ? fault : null);
    });
  }

  #endTurn(turn, code) {
    const { fleet } = this;
    if (turn === null || this.turn !== turn || this.state.finishing) return;
    turn.isAsking = false;
    if (turn.kind === 'clear') this.turn = null;
    else if (fleet.chance(0.02)) this.#startBackgroundWork(turn);
    const blocked = this.#faultNow() === 'blocked' ? { tool: 'Bash', byPerson: false } : null;
    this.dispatch({
      type: 'turn-ended',
      fault: code && { code, message: code },
      did: { work: fleet.pick([null, 'Edit']), blocked, calls: 1 },
      contextTokens: fleet.random() * 110_000,
      asked: { clear: fleet.chance(0.05), reset: fleet.chance(0.01) },
    });
  }

  /** It calls the model by itself, and a clear waits behind it. */
  #startBackgroundWork({ costUsd, timedFrom }) {
    const { fleet, child } = this;
    const work = (this.background ??= { costUsd, replies: 0, timedFrom });
    const reply = () => {
      if (this.background !== work || child.isEnding) return;
      this.auditor.backgroundCall(this.world());
      work.costUsd += 0.05;
      this.spentUsd += 0.05;
      if (fleet.chance(0.9)) fleet.within(5 * MINUTE_MS, reply);
      else this.background = null;
      if (this.background === null && this.turn?.kind === 'clear' && this.turn.isTalking)
        this.#endTurn(this.turn, null);
      this.dispatch({ type: 'look-again' });
    };
    fleet.within(MINUTE_MS, reply);
  }

  /** Faults last a while, as real ones do. */
  #faultNow() {
    const { fleet } = this;
    if (fleet.now >= this.fault.until && fleet.chance(0.004)) {
      this.fault = {
        code: fleet.pick([...FAULTS, 'crash', 'gate', 'blocked']),
        until: fleet.now + fleet.random() * 3 * HOUR_MS,
      };
    }
    return fleet.now < this.fault.until ? this.fault.code : null;
  }
}
