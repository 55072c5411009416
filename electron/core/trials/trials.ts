import type { Agent } from '../../../shared/agent/definition.ts';
import type { Trial, TrialChoice, TrialColumn, TrialPlan, TrialRequest } from '../../../shared/api/trials.ts';
import type { EventBody } from '../../../shared/events.ts';
import { formatUsd } from '../../../shared/format.ts';
import type { Spend } from '../../../shared/ledger.ts';
import { ok, type Problem, type Result } from '../../../shared/problem.ts';
import { APP_CLOSED, APP_DIED, interrupted } from '../agent/lifecycle/verdict.ts';
import type { Journal } from '../journal/journal.ts';
import { type AgentStore, commitNow } from '../store/agent-store.ts';
import { listEventsAfter } from '../store/events.ts';
import { addToTrialTotals } from '../store/totals.ts';
import { endTrial, findCellId, insertTrial, readTrial, saveCell } from '../store/trials.ts';
import type { SandboxProbe } from '../workplace/sandbox/probe.ts';
import { Cell, recordCell, waitingCell } from './cell.ts';
import { type PastTick, type PastTicks, shownTick } from './past-ticks.ts';
import type { TrialResults } from './results.ts';
import type { Setting } from './run-cell.ts';
import { RunningTrial } from './running-trial.ts';
import type { ScratchNeeds } from './scratch.ts';

/** What the fleet keeps of the money that an agent's trials may spend. */
export interface TrialMoney {
  spend: (usd: number, at: number) => void;
  leftToday: () => number | null;
  /** A limit that has been reached. */
  hold: () => Problem | null;
}

/** All that the runs of a trial start from, as it is when the trial begins. */
export interface Preparation {
  setting: Omit<Setting, 'stopped' | 'onSpend'>;
  scratch: ScratchNeeds;
  isSending: (tool: string) => boolean;
}

interface Needs {
  store: AgentStore;
  journal: Pick<Journal, 'shown' | 'publish' | 'log'>;
  ticks: PastTicks;
  results: TrialResults;
  money: TrialMoney;
  probe: Pick<SandboxProbe, 'look'>;
  agent: () => Agent;
  prepare: () => Promise<Result<Preparation>>;
  /** What the runs under that spawner have left with the agent's program. */
  removeTraces: (spawnerId: string) => Promise<void>;
}

const MAX_EVENTS_READ = 10_000;
const PUSH_DELAY_MS = 50;
const STOPPED = interrupted('stop', 'Stopped by you');
const NO_TICKS = {
  code: 'no-ticks',
  cause: 'The agent has no past tick that reached the model.',
  remedy: 'Let it tick once, and then try your draft on that tick.',
};
const BUSY = { code: 'trial-running', cause: 'The agent has a trial running.', remedy: 'Wait for it, or stop it.' };
const CLOSING = { code: 'closing', cause: 'Tickwork is shutting down.', remedy: 'Try again once it is back.' };

/** Starts and stops one agent's trials, one at a time. The live agent knows nothing of them but what they cost. */
export class Trials {
  readonly ticks: PastTicks;
  readonly results: TrialResults;
  readonly #needs: Needs;
  #running: { trial: RunningTrial; over: Promise<void> } | null = null;
  #isClosed = false;
  #announcing: NodeJS.Timeout | undefined;

  constructor(needs: Needs) {
    this.#needs = needs;
    this.ticks = needs.ticks;
    this.results = needs.results;
  }

  async plan(choice: TrialChoice): Promise<Result<TrialPlan>> {
    const [ticks, sandbox] = await Promise.all([this.ticks.choose(choice), this.#needs.probe.look()]);
    if (!ticks.ok) return ticks;
    const estimateUsd = estimateOf(ticks.value, choice);
    return ok({
      ticks: ticks.value.map(shownTick),
      runs: ticks.value.length * runColumns(choice).length,
      estimateUsd,
      leftTodayUsd: this.#needs.money.leftToday(),
      noSandbox: sandbox.ok ? null : sandbox.problem,
      refusal: this.#refusal(ticks.value, estimateUsd),
    });
  }

  async start(request: TrialRequest): Promise<Result<Trial>> {
    const { store, journal, money, agent, prepare } = this.#needs;
    const { database, agentId } = store;
    const [ticks, prepared] = await Promise.all([this.ticks.choose(request), prepare()]);
    if (!ticks.ok) return ticks;
    const estimateUsd = estimateOf(ticks.value, request);
    const problem = this.#refusal(ticks.value, estimateUsd);
    if (problem) return { ok: false, problem };
    if (!prepared.ok) return prepared;

    const { setting, scratch, isSending } = prepared.value;
    const { definition, promptVersion: version } = agent();
    const current = { prompt: definition.prompt, model: definition.model, version };
    const draft = { prompt: request.prompt, model: request.model === undefined ? current.model : request.model };
    const columns = runColumns(request);
    const past = ticks.value.map((tick) => ({ tick, events: this.#eventsOf(tick) }));
    const rows = past.map(({ tick: { entry, gaps }, events }) => {
      const { id, number, startedAt, trigger, promptVersion } = entry;
      const cells = [recordCell(entry, events, isSending), ...columns.map(waitingCell)];
      return { tick: { id, number, startedAt, trigger, promptVersion }, gaps, cells };
    });
    const head = { draft, current, columns: ['record' as const, ...columns], estimateUsd };
    const stored = commitNow(store, () => insertTrial(database, agentId, head, rows));
    if (!stored.ok) return stored;

    const trialId = stored.value;
    const onChange = (): void => this.#announceSoon(trialId);
    const runs = past.flatMap(({ tick, events }) =>
      columns.map((column) => {
        const id = findCellId(database, { trialId, tickId: tick.entry.id, column });
        const cell = new Cell(waitingCell(column), { id, store, journal, isSending, onChange });
        return { ...(column === 'draft' ? draft : current), tick, events, cell };
      }),
    );
    const trial = new RunningTrial(trialId, runs, {
      setting: { ...setting, onSpend: (spend) => this.#spend(spend) },
      scratch,
      whyHalted: money.hold,
      log: (message) => journal.log(message),
    });
    this.#running = { trial, over: trial.ended.then((why) => this.#ended(trialId, why)) };
    return this.results.get(trialId);
  }

  async stop(trialId: number): Promise<Result<Trial>> {
    if (this.#running?.trial.id === trialId) {
      this.#running.trial.stop(STOPPED);
      await this.#running.over;
    }
    return this.results.get(trialId);
  }

  /** After a change to anything that admission reads. */
  heedLimits(): void {
    this.#running?.trial.heedLimits();
  }

  /** For the owner of the data folder only: closes what a kill cut off. Its cost is counted already. */
  async recover(deadSpawnerId: string | null): Promise<void> {
    const { database, writes, agentId } = this.#needs.store;
    for (const { id: trialId } of this.results.list().filter(({ endedAt }) => endedAt === null)) {
      if (deadSpawnerId !== null) await this.#needs.removeTraces(deadSpawnerId).catch(() => undefined);
      for (const { tick, cells } of readTrial(database, agentId, trialId)?.rows ?? []) {
        for (const cell of cells.filter(({ state }) => state !== 'ended')) {
          const id = findCellId(database, { trialId, tickId: tick.id, column: cell.column });
          const outcome = cell.state === 'waiting' ? 'skipped' : APP_DIED.outcome;
          writes.add(() => saveCell(database, id, { ...cell, ...APP_DIED, outcome, state: 'ended', doing: null }));
        }
      }
      writes.add(() => endTrial(database, trialId, APP_DIED.reason));
    }
  }

  /** Resolves once nothing of a trial is left. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#running?.trial.stop(APP_CLOSED);
    await this.#running?.over;
  }

  /** When the agent is being deleted. */
  async remove(): Promise<void> {
    await this.close();
    await this.ticks.remove();
  }

  #refusal(ticks: PastTick[], estimateUsd: number): Problem | null {
    const { money } = this.#needs;
    if (this.#isClosed) return CLOSING;
    if (this.#running) return BUSY;
    if (ticks.length === 0) return NO_TICKS;
    const [hold, leftUsd] = [money.hold(), money.leftToday()];
    if (hold || leftUsd === null || estimateUsd < leftUsd) return hold;
    return {
      code: 'trial-over-limit',
      cause: `This trial would cost about ${formatUsd(estimateUsd)}, and only ${formatUsd(leftUsd)} is left of today's limit, which the live agent needs too.`,
      remedy: 'Choose fewer ticks, or raise `usdPerDay`.',
    };
  }

  #eventsOf({ entry }: PastTick): EventBody[] {
    const query = { entryId: entry.id, afterSeq: 0, limit: MAX_EVENTS_READ };
    return listEventsAfter(this.#needs.store.database, query);
  }

  #spend(spend: Spend): void {
    const { store, money } = this.#needs;
    const at = Date.now();
    money.spend(spend.costUsd, at);
    store.writes.add(() => addToTrialTotals(store.database, store.agentId, spend, at));
    this.heedLimits();
  }

  #ended(trialId: number, why: string | null): void {
    const { store, journal } = this.#needs;
    this.#running = null;
    store.writes.add(
      () => endTrial(store.database, trialId, why),
      () => {
        clearTimeout(this.#announcing);
        this.#announcing = undefined;
        journal.publish({ type: 'trial', agentId: store.agentId, trialId });
      },
    );
    store.writes.flush();
  }

  #announceSoon(trialId: number): void {
    const { store, journal } = this.#needs;
    this.#announcing ??= setTimeout(() => {
      this.#announcing = undefined;
      journal.publish({ type: 'trial', agentId: store.agentId, trialId });
    }, PUSH_DELAY_MS).unref();
  }
}

function runColumns({ withCurrent }: TrialChoice): TrialColumn[] {
  return withCurrent ? ['current', 'draft'] : ['draft'];
}

function estimateOf(ticks: PastTick[], choice: TrialChoice): number {
  return ticks.reduce((sum, { estimateUsd }) => sum + estimateUsd, 0) * runColumns(choice).length;
}
