import { fail, ok, type Result } from '../../../../shared/problem.ts';
import type { Child, ChildServers } from '../../interfaces/driver.ts';
import type { ToolCall } from '../../permissions/call.ts';
import { type AgentState, isOn } from '../lifecycle/state.ts';
import type { Runner } from '../runner.ts';

export interface GateCallsNeeds {
  runner: Pick<Runner, 'state' | 'until' | 'lookAgain'>;
  child: () => Pick<Child, 'callTool'> | null;
  whyOff: (call: ToolCall) => string | null;
}

/** Uses the child outside a turn: a gate's tool is called through it. */
export class GateCalls {
  readonly #needs: GateCallsNeeds;
  #count = 0;

  constructor(needs: GateCallsNeeds) {
    this.#needs = needs;
  }

  /** While it is, the child is not released. */
  get isInUse(): boolean {
    return this.#count > 0;
  }

  readonly callTool: ChildServers['callTool'] = async (tool, input, timeoutMs) => {
    // The child makes no check of its own on such a call.
    const whyOff = this.#needs.whyOff({ tool, input });
    if (whyOff !== null) return fail('gate-off', whyOff, 'Allow the tool, or choose another gate.');
    const child = this.#needs.child();
    return child ? child.callTool(tool, input, timeoutMs) : fail('no-child', 'The agent has no process.', 'Resume it.');
  };

  /** A child that was released is brought back for this. */
  async withChild<Value>(work: () => Promise<Value>): Promise<Result<Value>> {
    const { runner } = this.#needs;
    this.#count += 1;
    try {
      runner.lookAgain();
      await runner.until((state) => state.child.phase === 'ready' || willHaveNoChild(state));
      if (runner.state.child.phase === 'ready') return ok(await work());
      const { cause, remedy } = runner.state.ownHold ?? { cause: 'It is not running.', remedy: 'Resume it first.' };
      return fail('no-child', `A tool is tested through the agent's process. ${cause}`, remedy);
    } finally {
      this.#count -= 1;
      runner.lookAgain();
    }
  }
}

function willHaveNoChild(state: AgentState): boolean {
  return !isOn(state) || state.takeOver !== null || (state.ownHold !== null && state.ownHold.child !== 'keep');
}
