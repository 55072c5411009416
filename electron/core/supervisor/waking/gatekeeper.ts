import type { Gate } from '../../../../shared/agent/gate.ts';
import type { GateTest } from '../../../../shared/api/triggers.ts';
import { describeProblem, fail, messageOf, type Result } from '../../../../shared/problem.ts';
import { callMcpTool } from '../../claude/mcp-call.ts';
import { readWakingValue, type WakingValues, writeWakingValue } from '../../store/waking-values.ts';
import type { GateResult } from '../../triggers/gate-verdict.ts';
import { failedGate, runGate } from '../../triggers/gate.ts';
import { shortened } from '../../triggers/wake-text.ts';
import type { AgentContext } from '../agent-context.ts';
import type { Parts } from '../parts.ts';
import type { EventQueue } from './event-queue.ts';
import { GateLoopGuard } from './gate-loop-guard.ts';

/** Runs one agent's gate, and keeps the baseline that "changed" compares with. */
export class Gatekeeper {
  /** Tests that wait for the child or use it, and so keep it from being parked. */
  testsOfTools = 0;
  readonly loops = new GateLoopGuard();
  readonly #context: AgentContext;
  readonly #parts: Parts;
  readonly #queue: EventQueue;
  #baseline: WakingValues['gateBaseline'] | null;
  #running: AbortController | null = null;
  /** The check that found work for the coming or running tick. */
  #passed: { gate: Gate; result: GateResult } | null = null;

  constructor(context: AgentContext, parts: Parts, queue: EventQueue) {
    this.#context = context;
    this.#parts = parts;
    this.#queue = queue;
    this.#baseline = readWakingValue(context.database, context.agentId, 'gateBaseline');
  }

  /** Answers with a `gate-answered` input, unless it is cancelled first. */
  async check(): Promise<void> {
    const { agent, dispatch, secrets } = this.#context;
    const { gate } = agent().definition;
    if (gate === null) {
      dispatch({ type: 'gate-answered', answer: { verdict: 'work' } });
      return;
    }
    const { signal } = (this.#running = new AbortController());
    // An event that comes while the gate runs may bring work that it did not see.
    const lastEventId = this.#queue.lastId;
    const gateEnded = this.loops.gateStarted();
    const result = await this.#run(gate, signal);
    gateEnded();
    if (signal.aborted) return;

    const { verdict, reason } = result;
    this.#passed = verdict === 'work' ? { gate, result } : null;
    if (verdict === 'failed') this.#queue.gateFailed(lastEventId, secrets.hide(reason));
    if (verdict === 'quiet') {
      this.#queue.gateFoundNothing(lastEventId);
      // So that a failure which went away and came back is a change.
      this.#rebase(gate, result);
    }
    dispatch({ type: 'gate-answered', answer: verdict === 'quiet' ? { verdict: 'none' } : { verdict, reason } });
  }

  cancel(): void {
    this.#running?.abort();
  }

  async test(gate: Gate): Promise<GateTest> {
    const { secrets } = this.#context;
    const startedAt = performance.now();
    const { verdict, reason, output } = await this.#run(gate, new AbortController().signal);
    const durationMs = Math.round(performance.now() - startedAt);
    return { verdict, reason: secrets.hide(reason), output: shortened(secrets.hide(output)), durationMs };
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

  /** Never rejects, since the tick waits for its answer. */
  async #run(gate: Gate, signal: AbortSignal): Promise<GateResult> {
    try {
      const place = await this.#parts.workplace.prepare(signal);
      if (!place.ok) return failedGate(`The gate could not run. ${describeProblem(place.problem)}`);
      const baseline = this.#baseline?.of === sourceOf(gate) ? this.#baseline.fingerprint : null;
      const { spawner } = this.#context;
      return await runGate(gate, baseline, { ...place.value, spawner, signal, callTool: this.#callTool });
    } catch (error) {
      return failedGate(`The gate could not run: ${messageOf(error)}`);
    }
  }

  readonly #callTool = async (
    tool: string,
    input: Record<string, unknown>,
    timeoutMs: number,
  ): Promise<Result<string[]>> => {
    const { tooling, keeper } = this.#parts;
    // The CLI makes no check of its own on such a call.
    const whyOff = tooling.whyOff({ tool, input });
    if (whyOff !== null) return fail('gate-off', whyOff, 'Allow the tool, or choose another gate.');
    if (keeper.child === null) return fail('no-child', 'The agent has no process.', 'Resume it.');
    return callMcpTool(keeper.child.control, { tool, input, timeoutMs });
  };

  #rebase(gate: Gate, { fingerprint }: GateResult): void {
    const { database, writes, agentId } = this.#context;
    const of = sourceOf(gate);
    const isKnown = this.#baseline?.of === of && this.#baseline.fingerprint === fingerprint;
    if (!gate.changed || fingerprint === null || isKnown) return;
    const baseline = { of, fingerprint };
    this.#baseline = baseline;
    writes.add(() => {
      writeWakingValue(database, agentId, 'gateBaseline', baseline);
    });
  }
}

/** An edited gate starts afresh, since the same output may now mean work. */
function sourceOf(gate: Gate): string {
  return JSON.stringify({ ...gate, timeout: undefined });
}
