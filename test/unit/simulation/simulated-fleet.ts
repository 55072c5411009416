import { refusalOf } from '../../../electron/core/agent/lifecycle/actions.ts';
import { isAtModel } from '../../../electron/core/agent/lifecycle/state.ts';
import { admit } from '../../../electron/core/fleet/admission/admit.ts';
import { ON_BREAK } from '../../../shared/agent/check.ts';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../shared/duration.ts';
import { SimulatedAgent } from './simulated-agent.ts';

const ACTIONS = [
  'wake',
  'wake',
  'interrupt',
  'clear',
  'restart',
  'pause',
  'stop',
  'resume',
  'resume',
  'resume',
  'resume',
  'resume',
];

/** Agents on a made-up clock, under the real admission, with a person and a laptop that act at random. */
export class SimulatedFleet {
  now = Date.UTC(2027, 0, 4);
  maxWorking = 3;
  #account = { windows: [], refusedUntil: 0, isOnExtraUsage: false, ignored: {} };
  #storageProblem = null;
  #disturbedAt = new Map();
  /** Latest first. */
  #timers = [];

  constructor(random, count) {
    this.random = random;
    this.agents = Array.from({ length: count }, (_, rank) => new SimulatedAgent(this, this.#definition(rank), rank));
  }

  chance = (share) => this.random() < share;
  pick = (choices) => choices[Math.floor(this.random() * choices.length)];
  within = (ms, run) => this.at(this.now + 1 + Math.floor(this.random() * ms), run);
  working = () =>
    this.agents.filter(({ turn, state }) => turn !== null && turn.kind !== 'clear' && !state.finishing).length;
  kill = (longestMs) => this.#gap('closed', longestMs);
  wasDisturbed = (agent) => this.#disturbedAt.get(agent) === this.now;

  at(time, run) {
    this.#timers.splice(this.#timers.findLastIndex((timer) => timer.time > time) + 1, 0, { time, run });
  }

  run(days) {
    const end = this.now + days * DAY_MS;
    for (const agent of this.agents) agent.dispatch({ type: 'action', action: 'resume' });
    this.#every(20 * MINUTE_MS, () => this.#personActs(this.pick(this.agents)));
    this.#every(HOUR_MS, () => this.pick(this.agents).killChild());
    this.#every(12 * HOUR_MS, () => (this.pick(this.agents).folderBackAt = this.now + this.random() * HOUR_MS));
    this.#every(2 * DAY_MS, () => this.#gap('asleep'));
    this.#every(3 * DAY_MS, () => this.#gap('closed'));
    this.#every(4 * DAY_MS, () => this.#tellAll(() => (this.#account.refusedUntil = this.now + 2 * HOUR_MS)));
    this.#every(6 * DAY_MS, () => {
      this.#tellAll(() => (this.#storageProblem = { code: 'disk-full', cause: 'Full.', remedy: 'Free some.' }));
      this.within(HOUR_MS, () => this.#tellAll(() => (this.#storageProblem = null)));
    });
    while (this.now < end) {
      const { time, run } = this.#timers.pop();
      this.#moveTo(Math.max(time, this.now));
      run();
    }
  }

  admit(agent) {
    const queuedAt = agent.state.slotWantedAt ?? Infinity;
    const isAhead = ({ state, rank }) =>
      isAtModel(state) || (state.slotWantedAt !== null && (state.slotWantedAt - queuedAt || rank - agent.rank) < 0);
    return admit({
      now: this.now,
      dayEndsAt: (Math.floor(this.now / DAY_MS) + 1) * DAY_MS,
      rank: agent.rank,
      budget: { spentUsd: agent.spentUsd, limitUsd: agent.definition.limits.usdPerDay },
      fleetBudget: { spentUsd: 0, limitUsd: null },
      ticksPerHour: agent.definition.limits.ticksPerHour,
      tickStarts: agent.tickStarts,
      account: this.#account,
      usagePercent: 80,
      unconfirmedPayer: null,
      storageProblem: this.#storageProblem,
      obstacles: agent.stages.hold ? [agent.stages.hold] : [],
      maxWorking: this.maxWorking,
      agentsAhead: this.agents.filter((other) => other !== agent && isAhead(other)).length,
    });
  }

  slotFreed() {
    const isWaiting = ({ state }) => state.slotWantedAt !== null;
    if (this.agents.some(isWaiting))
      this.at(this.now, () => this.agents.filter(isWaiting).forEach((agent) => agent.dispatch({ type: 'look-again' })));
  }

  #definition(rank) {
    return definitionSchema.parse({
      name: String(rank),
      folder: '/',
      prompt: 'Tick.',
      triggers: [rank % 5 === 4 ? { cron: '0 * * * *' } : { every: this.pick(['10m', '20m', '45m']) }],
      gate: this.pick([null, null, { command: 'true' }, { tool: 'mcp__inbox__list_dms' }]),
      check: rank % 3 === 0 ? { command: 'true', onBreak: ON_BREAK[(rank / 3) % 3] } : null,
      until: rank % 6 === 3 ? { command: 'true' } : null,
      activeHours: rank % 7 === 0 ? { from: '08:00', to: '20:00' } : null,
      clear: this.pick(['on-request', 'every-tick', 'never']),
      keepWarm: this.pick([0, '15m', null]),
      limits: {
        usdPerDay: this.pick([2, 10, null]),
        usdPerTick: this.pick([0.19, null]),
        ticksPerHour: this.pick([3, 360]),
      },
    });
  }

  #personActs(agent) {
    const action = this.pick(ACTIONS);
    const isRefused = refusalOf(agent.state, agent.world()) !== null;
    this.#disturbedAt.set(agent, this.now);
    if (action === 'wake' && !isRefused) agent.auditor.woken();
    if (action === 'resume' || action === 'restart') agent.auditor.restarted();
    agent.dispatch({ type: 'action', action });
    if (refusalOf(agent.state, agent.world()) === null && this.chance(0.05))
      agent.dispatch({ type: 'say', message: { kind: 'message', text: 'Hi.' }, instead: this.chance(0.5) });
  }

  #gap(kind, longestMs = 9 * HOUR_MS) {
    const byMs = Math.ceil(this.random() * longestMs);
    if (kind === 'closed') for (const agent of this.agents) agent.crash();
    this.#moveTo(this.now + byMs);
    for (const agent of this.agents) {
      this.#disturbedAt.set(agent, this.now);
      if (kind === 'closed') agent.auditor.excused();
      agent.dispatch(kind === 'closed' ? { type: 'continue' } : { type: 'time-jumped', byMs });
    }
  }

  #moveTo(time) {
    if (Math.floor(time / DAY_MS) > Math.floor(this.now / DAY_MS)) for (const agent of this.agents) agent.spentUsd = 0;
    this.now = time;
  }

  #tellAll(change) {
    change();
    for (const agent of this.agents) agent.dispatch({ type: 'look-again' });
  }

  #every(averageMs, run) {
    this.within(2 * averageMs, () => {
      run();
      this.#every(averageMs, run);
    });
  }
}
