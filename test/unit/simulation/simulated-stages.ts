import { MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import { quietVerdict } from '../../../shared/ledger.ts';

/** A made-up gate before a tick, and for every third agent a slow stage after each turn. */
export class SimulatedStages {
  gate = null;
  #agent;
  #finishing = null;

  constructor(agent) {
    this.#agent = agent;
  }

  facts() {
    const { definition, rank } = this.#agent;
    return {
      haveWorkBefore: (trigger) => definition.gate !== null && trigger !== 'wake',
      haveWorkAfter: () => rank % 3 === 0,
      needChild: definition.gate !== null && 'tool' in definition.gate,
      doing: this.gate || this.#finishing ? 'Running a stage' : null,
    };
  }

  prepare(fails) {
    const { fleet } = this.#agent;
    const gate = (this.gate = {});
    fleet.within(5 * SECOND_MS, () => {
      if (this.#agent.stages.gate !== gate) return;
      this.gate = null;
      const found = fleet.pick([quietVerdict('gate-empty'), quietVerdict('gate-empty'), null]);
      const failure = { outcome: 'failed', reasonCode: 'gate-failed', reason: 'Exit code 2' };
      this.#agent.dispatch({ type: 'prepared', verdict: fails ? failure : found });
    });
  }

  finish(verdict) {
    const finishing = () => {
      if (this.#finishing !== finishing || this.#agent.stages !== this) return;
      this.#finishing = null;
      this.#agent.dispatch({ type: 'finished', verdict });
    };
    this.#finishing = finishing;
    this.#agent.fleet.within(3 * MINUTE_MS, finishing);
  }

  cancel() {
    this.gate = null;
    if (this.#finishing) this.#agent.fleet.within(SECOND_MS, this.#finishing);
  }
}
