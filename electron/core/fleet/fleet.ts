import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import type { Approval } from '../../../shared/approval.ts';
import { HOUR_MS } from '../../../shared/duration.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import type { Settings } from '../../../shared/settings.ts';
import type { FleetStatus, Hold, HoldAnswer } from '../../../shared/status.ts';
import { buildAgent } from '../agent/build-agent.ts';
import type { Input } from '../agent/lifecycle/inputs.ts';
import type { AgentNeeds, RunningAgent } from '../agent/running-agent.ts';
import type { TriggerSource } from '../interfaces/trigger-source.ts';
import { Ledger } from '../journal/ledger.ts';
import type { Store } from '../store/agent-store.ts';
import { deleteAgent, deleteSomeHistory, insertAgent, listAgents, updateAgent } from '../store/agents.ts';
import { buildTrials } from '../trials/build-trials.ts';
import type { Trials } from '../trials/trials.ts';
import { triggerSources } from '../triggers/sources.ts';
import { WebhookSource } from '../triggers/webhook/source.ts';
import { Accounts } from './admission/accounts.ts';
import { type AdmissionFacts, admit, isSpent } from './admission/admit.ts';
import { answerHold } from './admission/answer-hold.ts';
import { admissionFacts } from './admission/facts.ts';
import { agentMoney, trialMoney } from './admission/money.ts';
import { Spending } from './admission/spending.ts';
import { checkDefinition } from './check-definition.ts';
import { ClockWatch } from './clock-watch.ts';
import { recover } from './recover.ts';
import { sharedFolderWarnings } from './shared-folder.ts';

type PassedOn = 'driver' | 'spawner' | 'probe' | 'dataFolder' | 'attended' | 'baseEnv' | 'publish' | 'log';

export interface FleetNeeds extends Pick<AgentNeeds, PassedOn> {
  store: Store;
  settings: () => Settings;
  /** Whether any client is being sent this agent's raw output. */
  isRawWatched: (agentId: number) => boolean;
}

type FleetAgent = RunningAgent & { trials: Trials };

/** All the agents of one data folder. Each is dormant until it is told to continue as it was left, or to resume. */
export class Fleet {
  readonly webhooks: WebhookSource;
  readonly #needs: FleetNeeds;
  readonly #agents = new Map<number, FleetAgent>();
  readonly #ledger: Ledger;
  readonly #spending: Spending;
  readonly #accounts: Accounts;
  readonly #sources: TriggerSource[];
  readonly #clock = new ClockWatch((byMs) => this.#timeJumped(byMs));
  readonly #secrets = new Set<string>();
  #published = '';
  #midnight: NodeJS.Timeout | undefined;
  #tidying: NodeJS.Timeout | undefined;

  constructor(needs: FleetNeeds) {
    const { database, writes } = needs.store;
    this.#needs = needs;
    this.#ledger = new Ledger(database, writes, needs.publish);
    this.#spending = new Spending(database, writes);
    this.#accounts = new Accounts(database, writes, () => this.refresh());
    this.webhooks = new WebhookSource(needs.store, () => needs.settings().webhookPort);
    this.#sources = triggerSources(this.webhooks);
    for (const stored of listAgents(database)) this.#build(stored);
  }

  get agents(): FleetAgent[] {
    return [...this.#agents.values()];
  }

  get(agentId: number): FleetAgent | undefined {
    return this.#agents.get(agentId);
  }

  named(name: string): RunningAgent | undefined {
    return this.agents.find((agent) => agent.definition().name === name);
  }

  /** For the owner of the data folder only. */
  async supervise(): Promise<void> {
    const { store, spawner, driver } = this.#needs;
    await recover({ store, spawner, driver, ledger: this.#ledger, spending: this.#spending, agents: this.agents });
    this.#clock.start();
    this.#refreshAtMidnight();
    // An agent that no longer ticks still loses its history.
    this.#tidying = setInterval(() => this.agents.forEach(({ changes }) => void changes.tidy()), HOUR_MS).unref();
    this.webhooks.open();
  }

  status(): FleetStatus {
    const now = Date.now();
    const { spentUsd, limitUsd } = this.#spending.budget('fleet', this.#needs.settings().usdPerDay, now);
    const usage = this.#accounts.fullestWindows(now);
    return { spentTodayUsd: spentUsd, limitTodayUsd: limitUsd, usage, problem: this.#needs.store.writes.problem };
  }

  /** The requests of all agents, oldest first. */
  approvals(): Approval[] {
    return this.agents.flatMap(({ requests }) => requests.list()).sort((a, b) => a.askedAt - b.askedAt);
  }

  /** Tickwork's own, to be masked should any agent, present or future, come across them. */
  addSecrets(values: string[]): void {
    for (const value of values) this.#secrets.add(value);
    for (const { journal } of this.agents) journal.addSecrets(values);
  }

  add(input: AgentDefinition): Result<Agent> {
    const definition = this.#check(input, null);
    if (!definition.ok) return definition;
    const agent = this.#build(insertAgent(this.#needs.store.database, definition.value, Date.now()));
    agent.runner.lookAgain();
    return ok(agent.stored());
  }

  redefine(agent: RunningAgent, input: AgentDefinition): Result<Agent> {
    const definition = this.#check(input, agent.stored());
    if (!definition.ok) return definition;
    agent.redefined(updateAgent(this.#needs.store.database, agent.stored(), definition.value, Date.now()));
    return ok(agent.stored());
  }

  /** Gives a word on anything that was left in place. */
  async remove(agent: RunningAgent): Promise<string | null> {
    const { database, writes } = this.#needs.store;
    const trials = this.get(agent.id)?.trials;
    // Out of reach first, so that nobody resumes it while it winds down.
    this.#agents.delete(agent.id);
    await Promise.all([agent.windDown({ type: 'action', action: 'stop' }), trials?.remove()]);
    if (agent.requests.list().length > 0) this.#publishApprovals();
    const kept = await agent.workplace.remove();
    await agent.changes.remove();
    while (writes.flush() && deleteSomeHistory(database, agent.id)) await nextTurn();
    writes.add(
      () => deleteAgent(database, agent.id),
      () => this.#needs.publish({ type: 'agent-removed', agentId: agent.id }),
    );
    return kept;
  }

  answerHold(agent: RunningAgent, answer: HoldAnswer): void {
    answerHold(agent, answer, { spending: this.#spending, accounts: this.#accounts, settings: this.#needs.settings() });
    this.refresh();
  }

  tellAll(input: Input): void {
    for (const { runner } of this.agents) runner.dispatch(input);
  }

  /** After a change to anything that admission reads for every agent. */
  refresh(): void {
    this.tellAll({ type: 'look-again' });
    for (const { trials } of this.agents) trials.heedLimits();
    this.#publish();
  }

  async close(): Promise<void> {
    clearInterval(this.#tidying);
    clearTimeout(this.#midnight);
    try {
      await Promise.all(this.agents.flatMap((agent) => [agent.windDown({ type: 'close' }), agent.trials.close()]));
    } finally {
      this.#clock.stop();
      await this.webhooks.close();
    }
  }

  #check(input: AgentDefinition, current: Agent | null): Result<AgentDefinition> {
    return checkDefinition(input, current, {
      agents: this.agents.map((agent) => agent.stored()),
      sources: this.#sources,
    });
  }

  #build(stored: Agent): RunningAgent {
    const { store, settings, isRawWatched, ...passedOn } = this.#needs;
    const { id } = stored;
    const [spending, accounts] = [this.#spending, this.#accounts];
    const others = (): RunningAgent[] => this.agents.filter((other) => other.id !== id);
    const spend = (usd: number, at: number): void => this.#spend(id, usd, at);
    const facts = (obstacles: Hold[], now: number): AdmissionFacts => {
      const around = { spending, accounts, settings: settings(), attended: passedOn.attended, others: others() };
      return admissionFacts(agent, { obstacles, now }, { ...around, storageProblem: store.writes.problem });
    };
    const agent: RunningAgent = buildAgent(stored, {
      ...passedOn,
      store: { ...store, agentId: id },
      ledger: this.#ledger,
      sources: this.#sources,
      money: agentMoney(id, { spending, accounts, usdPerDay: () => agent.definition().limits.usdPerDay, spend }),
      recycleAtMb: () => settings().recycleAtMb,
      isRawWatched: () => isRawWatched(id),
      checkClock: () => this.#clock.check(),
      admit: (obstacles, now) => admit(facts(obstacles, now)),
      redefine: (changes) => this.redefine(agent, { ...agent.definition(), ...changes }),
      warnings: () => sharedFolderWarnings(agent.definition(), others()),
      isSessionTaken: (sessionId) =>
        this.agents.some(({ runner }) => runner.state.conversation.sessionId === sessionId),
      onSlotFreed: () => queueMicrotask(() => this.#offerSlot()),
      onRequestsChange: () => this.#publishApprovals(),
    });
    agent.journal.addSecrets([...this.#secrets]);
    const money = trialMoney(() => facts([], Date.now()), spend);
    const trials = buildTrials(agent, { ...passedOn, store: { ...store, agentId: id }, money });
    this.#agents.set(id, Object.assign(agent, { trials }));
    return agent;
  }

  #spend(agentId: number, usd: number, at: number): void {
    this.#spending.add(agentId, usd, at);
    const reachedLimit = isSpent(this.#spending.budget('fleet', this.#needs.settings().usdPerDay, Date.now()));
    // Later, because the caller is in the middle of recording this.
    queueMicrotask(() => (reachedLimit ? this.refresh() : this.#publish()));
  }

  #offerSlot(): void {
    for (const { runner } of this.agents) if (runner.state.slotWantedAt !== null) runner.lookAgain();
  }

  #timeJumped(byMs: number): void {
    this.#needs.log(byMs === 0 ? 'The time zone changed' : `The clock jumped by ${String(byMs)} ms`);
    this.#spending.recount(Date.now());
    this.tellAll({ type: 'time-jumped', byMs });
    for (const { requests } of this.agents) requests.timeJumped(byMs);
    this.#refreshAtMidnight();
  }

  #refreshAtMidnight(): void {
    clearTimeout(this.#midnight);
    const now = Date.now();
    const atMidnight = (): void => {
      this.#refreshAtMidnight();
      this.refresh();
    };
    this.#midnight = setTimeout(atMidnight, this.#spending.today(now).to - now).unref();
    this.#publish();
  }

  #publishApprovals(): void {
    this.#ledger.announce({ type: 'approvals', approvals: this.approvals() });
  }

  #publish(): void {
    const status = this.status();
    const json = JSON.stringify(status);
    if (json !== this.#published) this.#needs.publish({ type: 'fleet', status });
    this.#published = json;
  }
}
