import type { Approval } from '../../../../shared/approval.ts';
import { fail, type Result } from '../../../../shared/problem.ts';
import type { FleetParts } from '../fleet-parts.ts';
import { refusalOf } from '../lifecycle/actions.ts';
import type { Answer } from './requests.ts';

/** The requests of all agents, as one list. */
export class FleetTooling {
  readonly #fleet: FleetParts;

  constructor(fleet: FleetParts) {
    this.#fleet = fleet;
  }

  list(): Approval[] {
    const all = [...this.#fleet.runners.values()].flatMap(({ parts }) => parts.tooling.requests.list());
    return all.sort((a, b) => a.askedAt - b.askedAt);
  }

  answer(answer: Answer): Result<null> {
    const approval = this.list().find(({ id }) => id === answer.id);
    const runner = approval && this.#fleet.runners.get(approval.agentId);
    if (!approval || !runner)
      return fail('not-waiting', 'That call is no longer waiting.', 'See the timeline for how it ended.');
    const refusal = approval.expired && answer.allow ? refusalOf(runner.state, runner.world()) : null;
    if (refusal) {
      const cause = runner.parts.tooling.context.secrets.hide(refusal.cause);
      return fail(refusal.code, `${runner.agent.definition.name} cannot retry now. ${cause}`, refusal.remedy);
    }
    return runner.parts.tooling.requests.answer(approval, answer);
  }

  timeJumped(byMs: number): void {
    for (const { parts } of this.#fleet.runners.values()) parts.tooling.requests.timeJumped(byMs);
  }

  publish(): void {
    this.#fleet.journal.announce({ type: 'approvals', approvals: this.list() });
  }
}
