import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import type { FleetStatus } from '../../../shared/status.ts';
import { deleteAgent, deleteSomeHistory, insertAgent, listAgents, updateAgent } from '../store/agents.ts';
import { Accounts } from './admission/accounts.ts';
import { isSpent } from './admission/admit.ts';
import { Spending } from './admission/spending.ts';
import { AgentRunner } from './agent-runner.ts';
import { checkDefinition } from './check-definition.ts';
import { ClockWatch } from './clock-watch.ts';
import type { FleetParts } from './fleet-parts.ts';
import { Journal } from './journal.ts';
import type { Input } from './lifecycle/inputs.ts';
import { isOn } from './lifecycle/state.ts';
import type { Services } from './services.ts';
import { FleetTooling } from './tooling/fleet-tooling.ts';
import { FleetWaking } from './waking/fleet-waking.ts';

/** All the agents of one data folder. Each is dormant until it is told to carry on or to resume. */
export class Fleet implements FleetParts {
  readonly services: Services;
  readonly runners = new Map<number, AgentRunner>();
  readonly journal: Journal;
  readonly clock: ClockWatch;
  readonly spending: Spending;
  readonly accounts: Accounts;
  readonly tooling: FleetTooling;
  readonly waking: FleetWaking;
  #published = '';
  #midnight: NodeJS.Timeout | undefined;

  constructor(services: Services) {
    const { database, writes, publish } = services;
    this.services = services;
    this.journal = new Journal(database, writes, publish);
    this.spending = new Spending(database, writes);
    this.accounts = new Accounts(database, writes, () => {
      this.refresh();
    });
    this.clock = new ClockWatch((byMs) => {
      this.#timeJumped(byMs);
    });
    this.tooling = new FleetTooling(this);
    this.waking = new FleetWaking(this);
    for (const agent of listAgents(database)) this.runners.set(agent.id, new AgentRunner(this, agent));
  }

  /** For the owner of the data folder only. */
  supervise(): void {
    this.clock.start();
    this.#refreshAtMidnight();
    this.waking.supervise();
  }

  status(): FleetStatus {
    const now = Date.now();
    const { spentUsd, limitUsd } = this.spending.budget('fleet', this.services.settings().usdPerDay, now);
    const usage = this.accounts.fullestWindows(now);
    return { spentTodayUsd: spentUsd, limitTodayUsd: limitUsd, usage, problem: this.services.writes.problem };
  }

  add(input: AgentDefinition): Result<Agent> {
    const definition = checkDefinition(this, input, null);
    if (!definition.ok) return definition;
    const runner = new AgentRunner(this, insertAgent(this.services.database, definition.value, Date.now()));
    this.runners.set(runner.agent.id, runner);
    runner.dispatch({ type: 'poke' });
    return ok(runner.agent);
  }

  redefine(runner: AgentRunner, input: AgentDefinition): Result<Agent> {
    const definition = checkDefinition(this, input, runner.agent);
    if (!definition.ok) return definition;
    runner.redefine(updateAgent(this.services.database, runner.agent, definition.value, Date.now()));
    return ok(runner.agent);
  }

  /** Gives a word on anything that was left in place. */
  async remove(runner: AgentRunner): Promise<string | null> {
    const { database, writes, publish } = this.services;
    const agentId = runner.agent.id;
    // Out of reach first, so that nobody resumes it while it winds down.
    this.runners.delete(agentId);
    await windDown(runner, { type: 'action', action: 'stop' });
    const kept = await runner.parts.waking.removed();
    while (writes.flush() && deleteSomeHistory(database, agentId)) await nextTurn();
    writes.add(
      () => {
        deleteAgent(database, agentId);
      },
      () => {
        publish({ type: 'agent-removed', agentId });
      },
    );
    return kept;
  }

  tellAll(input: Input): void {
    for (const runner of this.runners.values()) runner.dispatch(input);
  }

  /** After a change to anything that admission reads for every agent. */
  refresh(): void {
    this.tellAll({ type: 'poke' });
    this.#publish();
  }

  spend(agentId: number, usd: number, at: number): void {
    this.spending.add(agentId, usd, at);
    const reachedLimit = isSpent(this.spending.budget('fleet', this.services.settings().usdPerDay, at));
    // Later, because the caller is in the middle of recording this.
    queueMicrotask(() => {
      if (reachedLimit) this.refresh();
      else this.#publish();
    });
  }

  slotFreed(): void {
    queueMicrotask(() => {
      for (const runner of this.runners.values()) {
        if (runner.state.slotWantedAt !== null) runner.dispatch({ type: 'poke' });
      }
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.#midnight);
    await Promise.all([...this.runners.values()].map((runner) => windDown(runner, { type: 'close' })));
    await this.waking.close();
    this.clock.stop();
  }

  #timeJumped(byMs: number): void {
    this.services.log(byMs === 0 ? 'The time zone changed' : `The clock jumped by ${String(byMs)} ms`);
    this.spending.recount(Date.now());
    this.tooling.timeJumped(byMs);
    this.tellAll({ type: 'time-jumped', byMs });
    this.#refreshAtMidnight();
  }

  #refreshAtMidnight(): void {
    clearTimeout(this.#midnight);
    this.#publish();
    const now = Date.now();
    this.#midnight = setTimeout(
      () => {
        this.refresh();
        this.#refreshAtMidnight();
      },
      this.spending.today(now).to - now,
    ).unref();
  }

  #publish(): void {
    const status = this.status();
    const json = JSON.stringify(status);
    if (json !== this.#published) this.services.publish({ type: 'fleet', status });
    this.#published = json;
  }
}

async function windDown(runner: AgentRunner, input: Input): Promise<void> {
  // One that never ran here has nothing to wind down, and a mere reader of the database must not write to it.
  if (input.type !== 'close' || !runner.state.dormant) runner.dispatch(input);
  await runner.parts.takeOver.end();
  await runner.until((state) => !isOn(state) && state.child.phase === 'none');
  await runner.dispose();
}
