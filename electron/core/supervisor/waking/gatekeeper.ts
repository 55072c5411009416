import type { Gate } from '../../../../shared/agent/triggers.ts';
import type { GateTest } from '../../../../shared/api/triggers.ts';
import { readWakingValue, writeWakingValue } from '../../store/waking-values.ts';
import type { GateResult } from '../../triggers/gate-verdict.ts';
import { type GateSurroundings, runGate } from '../../triggers/gate.ts';
import { shortened } from '../../triggers/wake-text.ts';
import type { WakingHost } from './host.ts';

/** Runs one agent's gate, and keeps the baseline that "changed" compares with. */
export class Gatekeeper {
  readonly #host: WakingHost;
  readonly #agentId: number;
  #baseline: { of: string; fingerprint: string } | null;
  /** The check that found work for the coming or running tick. */
  #passed: { gate: Gate; result: GateResult } | null = null;

  constructor(host: WakingHost, agentId: number) {
    this.#host = host;
    this.#agentId = agentId;
    this.#baseline = readWakingValue(host.database, agentId, 'gateBaseline');
  }

  async check(gate: Gate, around: GateSurroundings): Promise<GateResult> {
    const result = await this.#run(gate, around);
    if (around.signal?.aborted) return result;
    this.#passed = result.verdict === 'work' ? { gate, result } : null;
    // So that a failure which went away and came back is a change.
    if (result.verdict === 'quiet') this.#rebase(gate, result);
    return result;
  }

  async test(gate: Gate, around: GateSurroundings): Promise<GateTest> {
    const startedAt = performance.now();
    const { verdict, reason, output } = await this.#run(gate, around);
    return { verdict, reason, output: shortened(output), durationMs: Math.round(performance.now() - startedAt) };
  }

  /** What to tell a tick that is starting. One that went past the gate is told nothing, as that may be stale. */
  outputFor({ passedGate }: { passedGate: boolean }): string | null {
    if (!passedGate) this.#passed = null;
    return this.#passed?.result.output ?? null;
  }

  tickEnded({ succeeded }: { succeeded: boolean }): void {
    if (succeeded && this.#passed) this.#rebase(this.#passed.gate, this.#passed.result);
    this.#passed = null;
  }

  #run(gate: Gate, around: GateSurroundings): Promise<GateResult> {
    return runGate(gate, this.#baseline?.of === sourceOf(gate) ? this.#baseline.fingerprint : null, around);
  }

  #rebase(gate: Gate, { fingerprint }: GateResult): void {
    const of = sourceOf(gate);
    const isKnown = this.#baseline?.of === of && this.#baseline.fingerprint === fingerprint;
    if (!gate.changed || fingerprint === null || isKnown) return;
    const baseline = { of, fingerprint };
    this.#baseline = baseline;
    this.#host.writes.add(() => {
      writeWakingValue(this.#host.database, this.#agentId, 'gateBaseline', baseline);
    });
  }
}

/** An edited gate starts afresh, since the same output may now mean work. */
function sourceOf(gate: Gate): string {
  return JSON.stringify({ ...gate, timeout: undefined });
}
