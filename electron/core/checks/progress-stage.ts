import { extname } from 'node:path';
import type { Gate } from '../../../shared/agent/gate.ts';
import type { GateTest } from '../../../shared/api/triggers.ts';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import { counted, formatUsd, oneLine } from '../../../shared/format.ts';
import { type Entry, hasSucceeded } from '../../../shared/ledger.ts';
import { OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
import type { Hold } from '../../../shared/status.ts';
import { shortened } from '../briefing/briefing.ts';
import { digestOf } from '../files/digest.ts';
import type { EndedCall, Probe, StepAfter, TickStage } from '../interfaces/tick-stage.ts';
import type { AgentStore } from '../store/agent-store.ts';
import type { Standstill } from '../store/check-values.ts';
import type { Files } from './files.ts';
import type { GoalStage } from './goal-stage.ts';
import { Kept } from './kept.ts';
import type { Runs } from './runs.ts';
import { printOf, printOfTestRun } from './steady-text.ts';
import { quoted } from './turn-runs.ts';

type Finding = Pick<GateTest, 'verdict' | 'output'>;

export interface ProgressNeeds {
  store: AgentStore;
  files: Pick<Files, 'around' | 'counts' | 'state' | 'between' | 'without'>;
  goal: Pick<GoalStage, 'unmet' | 'tryNow'>;
  runs: Pick<Runs, 'written'>;
  gate: () => Gate | null;
  tryGate: (gate: Gate, signal: AbortSignal) => Promise<Finding>;
  limit: () => number | null;
}

/** Commands whose effect no snapshot shows. */
const REACHES_OUT =
  /(^|[\s;&|(])(curl|wget|gh|glab|ssh|scp|rsync|git (commit|push)|psql|mysql|redis-cli|docker|kubectl|terraform|aws|gcloud|az|(send)?mail)\s/;
const MAX_SEEN = 200;
const SHORTEST_WAIT_MS = SECOND_MS;
const LONGEST_WAIT_MS = 5 * MINUTE_MS;
const NO_STANDSTILL: Standstill = { seen: [], ticks: 0, costUsd: 0, held: null };

/** Holds an agent whose work stays undone while its ticks get nowhere, until the files or the work change. */
export class ProgressStage implements TickStage {
  readonly #needs: ProgressNeeds;
  readonly #kept: Kept<'standstill'>;
  /** What the gate found for the coming or running tick. */
  #found: { print: string; output: string } | null = null;
  #tick: { deeds: string[]; around: { before: string; left: string } | null; state: string | null } | null = null;
  #probeAt = 0;

  constructor(needs: ProgressNeeds) {
    this.#needs = needs;
    this.#kept = new Kept(needs.store, 'standstill');
  }

  hold(): Hold | null {
    const held = this.#kept.value?.held;
    if (!held) return null;
    const remedy = 'Help it on, or change its prompt. It carries on once the files or the work change, or on Resume.';
    return { code: 'no-progress', cause: held.cause, remedy, until: null };
  }

  /** Resume, Restart, or an edit of what it is to do. */
  forgive(): void {
    this.#kept.set(null);
  }

  gateRan({ verdict, output }: Finding): void {
    this.#found = verdict === 'work' ? { print: this.#printOfWork(shortened(output)), output } : null;
    if (verdict === 'quiet') this.forgive();
  }

  probe(): Probe | null {
    const held = this.#kept.value?.held;
    if (!held) return null;
    return {
      // The clock may have been set back.
      at: this.#probeAt - Date.now() > HOUR_MS ? 0 : this.#probeAt,
      doing: 'Looking for a change',
      timeoutMs: 2 * HOUR_MS,
      run: async (signal) => {
        const startedAt = Date.now();
        this.#probeAt = startedAt + LONGEST_WAIT_MS;
        if ((await this.#hasMovedOn(held, signal)) && !signal.aborted) this.forgive();
        // Often at first, when a person is likely to be at it, and never for much of the time.
        const now = Date.now();
        const waitMs = Math.min(Math.max(SHORTEST_WAIT_MS, (now - held.since) / 4), LONGEST_WAIT_MS);
        this.#probeAt = now + Math.max(waitMs, Math.min(4 * (now - startedAt), HOUR_MS / 2));
      },
    };
  }

  begin({ kind, trigger }: Entry): void {
    if (trigger === 'wake' || this.#needs.gate() === null) this.#found = null;
    const hasWork = this.#found !== null || this.#needs.goal.unmet !== null;
    const isWatched = kind === 'tick' && hasWork && this.#needs.limit() !== null;
    this.#tick = isWatched ? { deeds: [], around: null, state: null } : null;
  }

  called({ call, result, isReadOnly }: EndedCall): void {
    if (this.#tick === null || isReadOnly || result.isError) return;
    // A server's tool may do something new each time with the same words, as one that takes the next job does.
    if (call.mcp && call.mcp.server !== OWN_SERVER) this.#tick.deeds.push(call.id);
    else if (call.tool === 'Bash' && REACHES_OUT.test(String(call.input.command)))
      this.#tick.deeds.push(digestOf([call.input.command, printOf(result.text)]));
  }

  after(turn: Entry): StepAfter | null {
    const tick = this.#tick;
    if (tick === null) return null;
    return {
      doing: 'Taking a snapshot',
      timeoutMs: HOUR_MS,
      run: async (verdict, signal) => {
        tick.around = await this.#statesAround(turn);
        const isLast = (this.#kept.value?.ticks ?? 0) + 1 >= (this.#needs.limit() ?? Infinity);
        if (isLast && !signal.aborted) tick.state = await this.#needs.files.state();
        return verdict;
      },
    };
  }

  ended(turn: Entry): void {
    const [tick, { unmet }] = [this.#tick, this.#needs.goal];
    this.#tick = null;
    if (tick === null) return;
    const past = this.#kept.value ?? NO_STANDSTILL;
    const { around, deeds, state } = tick;
    const work = { gate: this.#found?.print ?? null, goal: unmet && printOfTestRun(unmet.output) };
    const left = around?.left;
    const known = new Set([...past.seen, around?.before]);
    const hasNewFiles = around ? !known.has(left) : turn.outcome !== 'idle';
    const hasAchieved = hasNewFiles || deeds.some((deed) => !known.has(deed));
    // An outage, a refusal or an interrupt says nothing of what the agent can do.
    const hadItsChance = hasSucceeded(turn) || turn.reasonCode === 'check-broke' || turn.reasonCode === 'stuck';
    if (!hasAchieved && (!hadItsChance || (work.gate === null && work.goal === null))) return;

    const isSameWork = [work.gate, work.goal].every((print) => print === null || known.has(print));
    const earlier = isSameWork ? past : NO_STANDSTILL;
    const ticks = hasAchieved ? 0 : earlier.ticks + 1;
    const costUsd = hasAchieved ? 0 : earlier.costUsd + turn.costUsd;
    const news = [...deeds, around?.before, left, work.gate, work.goal].flatMap((each) => each ?? []);
    const seen = [...new Set([...past.seen.filter((each) => !news.includes(each)), ...news])].slice(-MAX_SEEN);
    const isHeld = ticks >= (this.#needs.limit() ?? Infinity);
    const reportKinds = [...new Set([...this.#needs.runs.written()].map(kindOf))].slice(0, MAX_SEEN);
    const held = isHeld
      ? { ...work, state, reportKinds, since: Date.now(), cause: this.#evidence(ticks, costUsd) }
      : null;
    this.#probeAt = Date.now() + SHORTEST_WAIT_MS;
    this.#kept.set({ seen, ticks, costUsd, held });
  }

  /** Without the reports that the user's commands write, which would make every state a new one. */
  async #statesAround(turn: Entry): Promise<{ before: string; left: string } | null> {
    const { files, runs } = this.#needs;
    const around = files.around(turn);
    if (around === null) return null;
    const reports = runs.written().difference(new Set(around.files.map(({ path }) => path)));
    const before = await files.without(around.before, reports);
    return { before, left: files.counts(turn)?.undone ? before : await files.without(around.after, reports) };
  }

  async #hasMovedOn(held: NonNullable<Standstill['held']>, signal: AbortSignal): Promise<boolean> {
    const { files, goal, tryGate } = this.#needs;
    const gate = this.#needs.gate();
    let state = await files.state();
    if (await this.#differ(held.state, state, held.reportKinds)) return true;
    if (gate !== null && held.gate !== null) {
      const { verdict, output } = await tryGate(gate, signal);
      if (verdict === 'quiet' || (verdict === 'work' && this.#printOfWork(output) !== held.gate)) return true;
      // What the gate itself writes is no change.
      state = await files.state();
    }
    if (held.goal !== null) {
      await goal.tryNow(signal);
      if (goal.unmet === null || printOfTestRun(goal.unmet.output) !== held.goal) return true;
      const after = await files.state();
      if (await this.#differ(state, after, held.reportKinds)) return true;
      state = after;
    }
    const standstill = this.#kept.value;
    if (standstill?.held && state !== held.state) this.#kept.set({ ...standstill, held: { ...held, state } });
    return false;
  }

  /** A file that came during a run may be a person's, unless the commands wrote its like before the hold too. */
  async #differ(from: string | null, to: string | null, reportKinds: string[]): Promise<boolean> {
    if (from === null || to === null || from === to) return false;
    const written = this.#needs.runs.written();
    const changed = await this.#needs.files.between(from, to);
    return changed?.every(({ path }) => written.has(path) && reportKinds.includes(kindOf(path))) !== true;
  }

  #printOfWork(output: string): string {
    const gate = this.#needs.gate();
    return gate && 'when' in gate && gate.when === 'fails' ? printOfTestRun(output) : printOf(output);
  }

  #evidence(ticks: number, costUsd: number): string {
    const { unmet } = this.#needs.goal;
    const work = unmet ? `${quoted(unmet.command)} still fails` : 'Its gate keeps finding the same work';
    const output = (unmet?.output ?? this.#found?.output ?? '').trim();
    const said = oneLine(output.length > 160 ? `…${output.slice(-159).toWellFormed()}` : output, 160);
    const spent = `${counted(ticks, 'tick')} in a row (about ${formatUsd(costUsd)})`;
    return `${spent} left the files in a state already seen, and did nothing elsewhere. ${work}${said && `: “${said}”`}.`;
  }
}

/** Its top folder and its extension, which stay the same where each report has a new name. */
function kindOf(path: string): string {
  return `${path.slice(0, path.indexOf('/') + 1)}*${extname(path)}`;
}
