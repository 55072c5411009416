import assert from 'node:assert/strict';
import { HOUR_MS } from '../../../shared/duration.ts';
import { nextActiveAt } from '../../../shared/triggers/active-hours.ts';

/** The longest that a back-off, a stagger or a timer's rounding may put a due tick off. */
const GRACE_MS = 60_000;

/** Checks one agent against the promises, from its definition and its effects alone. */
export class Auditor {
  counts = {};
  #agent;
  #isTickOpen = false;
  /** When the next tick is due by the triggers. Null while nothing is promised, as when it is paused. */
  #dueAt = null;
  #isWoken = false;
  #isDone = false;
  #heldRows = 0;
  #startedAt = 0;

  constructor(agent) {
    this.#agent = agent;
  }

  effect(effect, world) {
    const agent = this.#agent;
    if (world?.admission.holds.length === 0 && agent.state.ownHold === null) this.#heldRows = 0;
    if (effect.type === 'start-child') this.#check(agent.child === null, 'two children at once');
    if (effect.type === 'prepare-tick')
      this.#check(agent.stages.gate === null && !this.#isTickOpen, 'a gate during a tick');
    if (effect.type === 'note' && effect.code === 'done') {
      this.#check(!this.#isDone, 'done twice');
      this.#isDone = true;
      this.count('done');
    }
    if (['probe', 'prepare-tick', 'start-tick', 'send-message', 'start-child'].includes(effect.type)) {
      this.#check(!this.#isDone, 'work after it was done');
      this.#check(agent.stages.probe === null || effect.type === 'start-child', 'work during a probe');
    }
    if (effect.type === 'probe')
      this.#check(agent.turn === null && agent.stages.gate === null, 'a probe during a tick');
    if (['start-tick', 'send-message', 'send-clear'].includes(effect.type)) {
      this.#check(agent.turn === null, 'two turns at once');
      this.#check(agent.child?.isReady, 'a turn with no ready child');
    }
    if (effect.type === 'start-tick' || effect.type === 'send-message') {
      this.#check(world.admission.holds.length === 0 && agent.state.ownHold === null, 'a model call under a hold');
      this.#check(agent.state.want !== 'stopped', 'a model call while stopped');
      this.#check(agent.fleet.working() < agent.fleet.maxWorking, 'more agents working than allowed');
    }
    if (effect.type === 'start-tick') {
      this.#check(effect.trigger === 'wake' || agent.state.want === 'running', 'a tick while paused');
      this.#began(effect);
      this.#isTickOpen = true;
    }
    if (effect.type === 'end-turn' && agent.turn.kind === 'tick') {
      this.#check(this.#isTickOpen, 'a second outcome for one tick');
      this.#isTickOpen = false;
      this.#ended(effect.verdict);
    }
    if (effect.type === 'record-tick') this.#recorded(effect);
    if (effect.type === 'note' && effect.code === 'held')
      this.count(`hold:${agent.state.ownHold?.code ?? world.admission.holds[0].code}`);
  }

  /** After each input has had all its effects. */
  rest(shown, wakeAt) {
    const agent = this.#agent;
    const { now } = agent.fleet;
    this.#check(wakeAt > now, 'a timer in the past');
    this.#check(this.#isTickOpen === (agent.turn?.kind === 'tick'), 'a tick with no outcome');
    if (agent.state.want !== 'running' || agent.state.dormant || shown.holds.length > 0) this.#dueAt = null;
    if (agent.state.want === 'stopped') this.#isWoken = false;
    this.#check(this.#isDone === (shown.state === 'done'), 'a state that hides or feigns being done');
    this.#check(
      !this.#isDone || agent.turn !== null || !agent.child || agent.child.isEnding,
      'a process kept when done',
    );

    const isBusy =
      agent.turn !== null ||
      agent.stages.gate !== null ||
      agent.stages.probe !== null ||
      (agent.child !== null && agent.state.child.phase !== 'ready');
    const hasVisibleCause = isBusy || shown.holds.length > 0 || shown.reason !== null || shown.state === 'stopped';
    if (hasVisibleCause) return;
    this.#check(!this.#isWoken, 'a Wake that was accepted and forgotten');
    if (agent.state.want !== 'running') return;
    this.#check(wakeAt < Infinity && shown.nextTickAt !== null, 'stuck with no visible cause');
    this.#check(this.#dueAt === null || wakeAt <= Math.max(this.#dueAt, now) + GRACE_MS, 'a due tick with no outcome');
    this.#check(this.#dueAt === null || now <= this.#dueAt + GRACE_MS || shown.nextTickAt > now, 'an overdue tick');
  }

  backgroundCall({ admission, policy, progress }) {
    const { state } = this.#agent;
    this.count('background-call');
    // A tick that was running when the hold began is let finish, and its child with it.
    const isHeld = admission.holds.length > 0 || state.ownHold !== null;
    const isInTurn = state.turn !== null && state.turn.kind !== 'clear';
    this.#check(!isHeld || isInTurn, 'a background model call under a hold');
    this.#check(state.want !== 'paused' || isInTurn, 'a background model call while paused');
    this.#check(
      progress.background[0].costUsd < policy.usdPerTick || state.want === 'stopped',
      'background work past the limit of a tick',
    );
  }

  woken() {
    this.#isWoken = true;
  }

  /** Resume or Restart. */
  restarted() {
    this.#isDone = false;
    this.excused();
  }

  /** A person started it, which may bring a tick forward. */
  excused() {
    this.#dueAt = null;
  }

  #recorded(effect) {
    const { outcome, reasonCode } = effect.verdict;
    if (outcome !== 'missed' && reasonCode !== 'held') {
      this.#check(!this.#isTickOpen, 'two ticks at once');
      this.#began(effect);
      this.#ended(effect.verdict);
      return;
    }
    if (reasonCode === 'held')
      this.#check(++this.#heldRows === 1 || this.#agent.fleet.wasDisturbed(this.#agent), 'two rows for one hold');
    this.count(outcome);
    this.#dueAt = null;
  }

  #began({ trigger, verdict }) {
    if (trigger === 'wake') this.#isWoken = false;
    else
      this.#check(
        this.#dueAt === null || this.#agent.fleet.now >= this.#dueAt,
        `a ${verdict?.outcome ?? 'model'} tick that was not due`,
      );
    this.#heldRows = 0;
    this.#startedAt = this.#agent.fleet.now;
  }

  #ended({ outcome, reasonCode }) {
    const { policy, fleet } = this.#agent;
    this.count(outcome);
    this.count(`reason:${reasonCode}`);
    // The simulated cron is hourly, and a time that passes during a tick is owed after it.
    const cronAt = (Math.floor(this.#startedAt / HOUR_MS) + 1) * HOUR_MS;
    this.#dueAt = policy.intervals.length > 0 ? fleet.now + policy.intervals[0].everyMs : cronAt;
    if (reasonCode === 'outside-hours' && policy.intervals.length > 0)
      this.#dueAt = Math.min(this.#dueAt, nextActiveAt(policy.activeHours, fleet.now));
  }

  count(what) {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  #check(holds, broken) {
    if (holds) return;
    const { fleet, rank, state } = this.#agent;
    assert.fail(
      `Agent ${rank} at ${new Date(fleet.now).toISOString()} (${fleet.now}): ${broken}\n${JSON.stringify(state)}`,
    );
  }
}
