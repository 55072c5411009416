import type { Gate } from '../../../../shared/agent/gate.ts';
import type { GateTest } from '../../../../shared/api/triggers.ts';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import type { AgentRunner } from '../agent-runner.ts';
import { type AgentState, isOn } from '../lifecycle/state.ts';

/** A tool is called through the child, so a parked one is brought back for the test. */
export async function testGate(runner: AgentRunner, gate: Gate): Promise<Result<GateTest>> {
  const gatekeeper = runner.parts.waking.gate;
  if ('command' in gate) return ok(await gatekeeper.test(gate));

  gatekeeper.testsOfTools += 1;
  try {
    runner.dispatch({ type: 'poke' });
    await runner.until((state) => state.child.phase === 'ready' || willHaveNoChild(state));
    if (runner.state.child.phase === 'ready') return ok(await gatekeeper.test(gate));
    const { cause, remedy } = runner.state.ownHold ?? { cause: 'It is not running.', remedy: 'Resume it first.' };
    return fail('no-child', `A tool is tested through the agent's process. ${cause}`, remedy);
  } finally {
    gatekeeper.testsOfTools -= 1;
    runner.dispatch({ type: 'poke' });
  }
}

function willHaveNoChild(state: AgentState): boolean {
  return !isOn(state) || state.takeOver !== null || (state.ownHold !== null && state.ownHold.child !== 'keep');
}
