import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import type { Entry } from '../../../../shared/ledger.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import type { Hold } from '../../../../shared/status.ts';
import { answerAgentTools } from '../../agent-tools/server.ts';
import type { AgentContext } from '../agent-context.ts';
import type { World } from '../lifecycle/world.ts';
import type { Parts } from '../parts.ts';
import type { OpenTurn } from '../recording/open-turn.ts';
import type { FleetWaking } from './fleet-waking.ts';

/** One agent's events, gate, notes and worktree, as the rest of the supervisor sees them. */
export class Waking {
  readonly #context: AgentContext;

  constructor(context: AgentContext, _parts: Parts, _fleet: FleetWaking) {
    this.#context = context;
  }

  /** Before each spawn, and for a gate through `parts.workplace.prepare`. Gives the folder to work in. */
  prepareFolder(_env: Record<string, string>, _signal: AbortSignal): Promise<Result<string>> {
    return Promise.resolve(ok(this.#context.agent().definition.folder));
  }

  /** Read at every step, so it must be cheap. While there is one and no tick runs, a tick is due. */
  waitingEvent(): World['waitingEvent'] {
    return null;
  }

  /** Answers with a `gate-answered` input, unless it is cancelled first. */
  runGate(): void {
    this.#context.dispatch({ type: 'gate-answered', answer: { verdict: 'work' } });
  }

  cancelGate(): void {}

  /** Just before the prompt is sent. Writes that it queues are committed first. */
  contextFor(_turn: OpenTurn, _opening: boolean): string | null {
    return null;
  }

  /** For every tick: skipped, held back (`held`) and missed ones too. */
  tickEnded(_tick: Entry): void {}

  /** One JSON-RPC message for the `tickwork` server. */
  serve(message: unknown): object {
    return answerAgentTools(message, {} as never);
  }

  /** Read at every step, so it must be cheap. */
  holds(): Hold[] {
    return [];
  }

  /** Resume or Restart. */
  recheck(): void {}

  redefined(_before: AgentDefinition): void {}

  /** It was started, paused or stopped. */
  wantChanged(): void {}

  async close(): Promise<void> {}

  /** After `close`, when the agent is being deleted. Gives a word on anything left in place. */
  removed(): Promise<string | null> {
    return Promise.resolve(null);
  }
}
