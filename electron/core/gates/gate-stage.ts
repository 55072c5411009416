import type { Gate } from '../../../shared/agent/gate.ts';
import type { GateTest } from '../../../shared/api/triggers.ts';
import { durationMs, HOUR_MS } from '../../../shared/duration.ts';
import { type Entry, hasSucceeded, quietVerdict, type TriggerKind, type Verdict } from '../../../shared/ledger.ts';
import { describeProblem, messageOf } from '../../../shared/problem.ts';
import { DEFAULT_GATE_TIMEOUT } from '../../../shared/triggers/limits.ts';
import { type Briefing, shortened } from '../briefing/briefing.ts';
import type { ComingTurn, StepBefore, TickStage } from '../interfaces/tick-stage.ts';
import type { Workplace } from '../interfaces/workplace.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { type AgentValues, readAgentValue, writeAgentValue } from '../store/agent-values.ts';
import { failedGate, type GateSurroundings, runGate } from './run-gate.ts';
import type { GateResult } from './verdict.ts';

/** Its worktree may have to be made and set up first. */
const LONGEST_ENTRY_MS = HOUR_MS;

export interface GateStageNeeds {
  store: AgentStore;
  gate: () => Gate | null;
  workplace: Pick<Workplace, 'enter'>;
  callTool: GateSurroundings['callTool'];
  /** Gives the function to call with what the gate found, or with null when it was cut short. */
  onStart: () => (result: Pick<GateResult, 'verdict' | 'reason'> | null) => void;
  /** Of each run before a tick that came to its end. */
  onResult: (result: GateResult) => void;
}

/** Looks for work before a tick, and keeps the baseline that "changed" compares with. */
export class GateStage implements TickStage {
  readonly #needs: GateStageNeeds;
  #baseline: AgentValues['gateBaseline'] | null;
  /** The run that found work for the coming or running tick. */
  #passed: { gate: Gate; result: GateResult } | null = null;

  constructor(needs: GateStageNeeds) {
    this.#needs = needs;
    this.#baseline = readAgentValue(needs.store.database, needs.store.agentId, 'gateBaseline');
  }

  before(trigger: TriggerKind): StepBefore | null {
    const gate = this.#needs.gate();
    if (gate === null || trigger === 'wake') return null;
    return {
      doing: 'Checking its gate',
      timeoutMs: LONGEST_ENTRY_MS + durationMs(gate.timeout ?? DEFAULT_GATE_TIMEOUT),
      run: (signal) => this.#check(gate, signal),
    };
  }

  needsChild(): boolean {
    const gate = this.#needs.gate();
    return gate !== null && 'tool' in gate;
  }

  /** A tick that went past the gate is told nothing, as that may be stale. */
  tell({ trigger }: ComingTurn): Briefing {
    return trigger !== null && this.before(trigger) ? { gateOutput: this.#passed?.result.output } : {};
  }

  begin({ trigger }: Entry): void {
    if (trigger !== null && this.before(trigger) === null) this.#passed = null;
  }

  ended(turn: Entry): void {
    if (turn.kind !== 'tick') return;
    if (hasSucceeded(turn) && this.#passed) this.#rebase(this.#passed.gate, this.#passed.result);
    this.#passed = null;
  }

  async test(gate: Gate, signal = new AbortController().signal): Promise<GateTest> {
    const startedAt = performance.now();
    const { verdict, reason, output } = await this.#run(gate, signal);
    return { verdict, reason, output: shortened(output), durationMs: Math.round(performance.now() - startedAt) };
  }

  async #check(gate: Gate, signal: AbortSignal): Promise<Verdict | null> {
    const onEnd = this.#needs.onStart();
    const result = await this.#run(gate, signal);
    onEnd(signal.aborted ? null : result);
    if (signal.aborted) return null;
    this.#needs.onResult(result);
    this.#passed = result.verdict === 'work' ? { gate, result } : null;
    switch (result.verdict) {
      case 'work':
        return null;
      case 'failed':
        return { outcome: 'failed', reasonCode: 'gate-failed', reason: result.reason };
      case 'quiet':
        // So that a failure which went away and came back is a change.
        this.#rebase(gate, result);
        return quietVerdict('gate-empty');
    }
  }

  async #run(gate: Gate, signal: AbortSignal): Promise<GateResult> {
    const { workplace, callTool } = this.#needs;
    try {
      const place = await workplace.enter(signal);
      if (!place.ok) return failedGate(`The gate could not run. ${describeProblem(place.problem)}`);
      const baseline = this.#baseline?.of === sourceOf(gate) ? this.#baseline.fingerprint : null;
      return await runGate(gate, baseline, { place: place.value, signal, callTool });
    } catch (error) {
      return failedGate(`The gate could not run: ${messageOf(error)}`);
    }
  }

  #rebase(gate: Gate, { fingerprint }: GateResult): void {
    const { database, writes, agentId } = this.#needs.store;
    const of = sourceOf(gate);
    const isKnown = this.#baseline?.of === of && this.#baseline.fingerprint === fingerprint;
    if (!gate.changed || fingerprint === null || isKnown) return;
    const baseline = { of, fingerprint };
    this.#baseline = baseline;
    writes.add(() => {
      writeAgentValue(database, agentId, 'gateBaseline', baseline);
    });
  }
}

/** An edited gate starts afresh, since the same output may now mean work. */
function sourceOf(gate: Gate): string {
  return JSON.stringify({ ...gate, timeout: undefined });
}
