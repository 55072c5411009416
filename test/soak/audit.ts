import { type Entry, totalTokens } from '../../shared/ledger.ts';
import type { Exchange } from './faulty-model.ts';

/** The moment at which the soak ended a child, or with no `agent` the supervisor and so every child. */
export interface Kill {
  at: number;
  agent?: string;
}

export interface AgentRun {
  name: string;
  intervalMs: number;
  startedAt: number;
  stoppedAt: number;
  ticks: Entry[];
  exchanges: Exchange[];
  kills: Kill[];
}

/** Between the end of a tick and the setting of the next one's time, on a busy machine. */
const SCHEDULING_SLACK_MS = 1000;
/** A due tick may wait for a back-off, a working slot and a child, with ten children starting on two cores. */
const LONGEST_WAIT_MS = 45_000;
/** A killed child's last request can reach the model just after its tick was closed. */
const IN_FLIGHT_MS = 1000;
/** What Tickwork promises after its own death. */
export const REAPED_WITHIN_MS = 5000;

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** Holds one agent's ledger against the clock and against what the model saw. */
export function auditAgent(run: AgentRun) {
  const schedule = auditSchedule(run);
  const tokens = auditTokens(run);
  return {
    accounted: sum(run.ticks.map(({ count }) => count)),
    ...schedule,
    ...tokens,
    faults: [...schedule.faults, ...tokens.faults].map((fault) => `${run.name}: ${fault}`),
  };
}

/** A tick is due one interval after the last one ended, so the rows must tile the run. Only a hold may leave a gap. */
function auditSchedule({ ticks, intervalMs, startedAt, stoppedAt }: AgentRun) {
  const faults: string[] = [];
  let unaccounted = 0;
  const gap = (ms: number, where: string) => {
    unaccounted += Math.ceil(ms / intervalMs);
    faults.push(`${Math.round(ms)} ms ${where} have no row`);
  };

  let dueBy = startedAt + LONGEST_WAIT_MS;
  let lastEndedAt = 0;
  for (const tick of ticks) {
    const name = `tick ${tick.number} (${tick.outcome}, ${tick.reasonCode})`;
    if (tick.dueAt > dueBy + SCHEDULING_SLACK_MS) gap(tick.dueAt - dueBy, `before ${name}`);
    if (tick.outcome !== 'missed') {
      if (tick.startedAt < lastEndedAt) faults.push(`${name} began before the last had ended`);
      if (tick.startedAt - tick.dueAt > LONGEST_WAIT_MS) gap(tick.startedAt - tick.dueAt, `in which ${name} waited`);
    }
    lastEndedAt = tick.endedAt;
    dueBy = tick.reasonCode === 'held' ? Infinity : tick.endedAt + intervalMs;
  }
  if (stoppedAt > dueBy + LONGEST_WAIT_MS) gap(stoppedAt - dueBy, 'at the end');
  return { unaccounted, faults };
}

/** Tick by tick, so that a surplus in one cannot hide a loss in another. */
function auditTokens({ ticks, exchanges, kills }: AgentRun) {
  const faults: string[] = [];
  const atModel = ticks.filter(({ outcome }) => outcome !== 'missed' && outcome !== 'skipped');
  const killOf = (tick: Entry) => {
    const nextStartedAt = atModel[atModel.indexOf(tick) + 1]?.startedAt ?? Infinity;
    // A kill can be on its way as a tick begins.
    const isDuring = ({ at }: Kill) => at >= tick.startedAt - IN_FLIGHT_MS && at < nextStartedAt;
    // A broken check takes the place of any other outcome.
    return tick.outcome === 'interrupted' || tick.reasonCode === 'check-broke' ? kills.findLast(isDuring) : undefined;
  };
  const byTick = Map.groupBy(exchanges, ({ at }) => {
    const tick = atModel.findLast(({ startedAt }) => startedAt <= at);
    const kill = tick && killOf(tick);
    // The row of a tick that died with the supervisor ends at its last event, and its child lives until it is reaped.
    const goneAt = kill ? kill.at + (kill.agent === undefined ? REAPED_WITHIN_MS : IN_FLIGHT_MS) : 0;
    return tick && at <= Math.max(tick.endedAt + IN_FLIGHT_MS, goneAt) ? tick : null;
  });
  const requestsWithNoRow = byTick.get(null)?.length ?? 0;
  if (requestsWithNoRow > 0) faults.push(`${requestsWithNoRow} requests reached the model outside any tick`);

  let lostToKills = 0;
  let ofUnfinishedReplies = 0;
  for (const tick of atModel) {
    const own = byTick.get(tick) ?? [];
    const sent = sum(own.map(({ tokens }) => tokens));
    const surplus = totalTokens(tick.tokens) - sent;
    if (surplus >= 0 && surplus <= sum(own.map(({ unfinishedTokens }) => unfinishedTokens))) {
      ofUnfinishedReplies += surplus;
    } else if (surplus < 0 && -surplus <= cutOffBy(killOf(tick), own)) {
      lostToKills -= surplus;
    } else {
      faults.push(`tick ${tick.number} (${tick.reasonCode}) has ${sent + surplus} tokens, and the model sent ${sent}`);
    }
  }
  const ledgerTokens = sum(ticks.map(({ tokens }) => totalTokens(tokens)));
  return { ledgerTokens, lostToKills, ofUnfinishedReplies, requestsWithNoRow, faults };
}

/**
 * The reply that a kill met on its way to the ledger, and any that came after it: a child whose supervisor is dead
 * goes on asking the model until the reaper has ended it.
 */
function cutOffBy(kill: Kill | undefined, exchanges: Exchange[]) {
  if (kill === undefined) return 0;
  const lastBefore = exchanges.findLast(({ at, tokens }) => at < kill.at && tokens > 0)?.tokens ?? 0;
  return lastBefore + sum(exchanges.filter(({ at }) => at >= kill.at).map(({ tokens }) => tokens));
}
