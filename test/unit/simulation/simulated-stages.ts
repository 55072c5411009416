import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration.ts';
import { quietVerdict } from '../../../shared/ledger.ts';

const BROKE = { outcome: 'failed', reasonCode: 'check-broke', reason: 'Broke the check' };
const holdFor = (code) => ({ code, cause: 'Held.', remedy: 'Resume.', until: null });

/** A made-up gate before a tick, a check and an undo after it, and a goal that is probed for and now and then reached. */
export class SimulatedStages {
  gate = null;
  probe = null;
  /** After the model: `check`, `undo` or null. */
  doing = null;
  /** It outlasts a kill. */
  hold = null;
  #agent;
  #finishing = null;
  #probeAt;
  #whenEnded = null;

  constructor(agent, hold = null) {
    this.#agent = agent;
    this.hold = hold;
    this.#probeAt = hold?.code === 'no-progress' ? 0 : null;
  }

  /** The app is killed. */
  relaunched() {
    if (this.doing) this.#agent.auditor.count(`killed-in-${this.doing}`);
    return new SimulatedStages(this.#agent, this.hold);
  }

  facts() {
    const { definition } = this.#agent;
    return {
      haveWorkBefore: (trigger) => definition.check !== null || (definition.gate !== null && trigger !== 'wake'),
      haveWorkAfter: () => definition.check !== null,
      probeAt: this.#probeAt,
      needChild: definition.gate !== null && 'tool' in definition.gate,
      doing: this.gate || this.probe || this.#finishing ? 'Running a stage' : null,
    };
  }

  prepare(trigger, fails) {
    const { fleet, definition } = this.#agent;
    const gate = (this.gate = {});
    fleet.within(5 * SECOND_MS, () => {
      if (this.#agent.stages.gate !== gate) return;
      this.gate = null;
      const found = fleet.pick([quietVerdict('gate-empty'), quietVerdict('gate-empty'), null]);
      const failure = { outcome: 'failed', reasonCode: 'gate-failed', reason: 'Exit code 2' };
      const isGated = definition.gate !== null && trigger !== 'wake';
      this.#agent.dispatch({ type: 'prepared', verdict: isGated ? (fails ? failure : found) : null });
    });
  }

  startProbe() {
    const { fleet, definition } = this.#agent;
    const probe = (isCancelled = false) => {
      if (this.#agent.stages.probe !== probe) return;
      this.probe = null;
      if (this.hold?.code === 'no-progress' && !isCancelled && fleet.chance(0.3)) this.hold = null;
      this.#probeAt = this.hold?.code === 'no-progress' ? fleet.now + HOUR_MS : null;
      if (definition.until && !isCancelled && fleet.chance(0.1))
        this.#agent.dispatch({ type: 'done', summary: 'Done.' });
      this.#agent.dispatch({ type: 'probed' });
    };
    this.probe = probe;
    fleet.within(MINUTE_MS, probe);
  }

  finish(modelsVerdict, isTick) {
    const { fleet, definition } = this.#agent;
    const breaks = isTick && modelsVerdict.outcome === 'worked' && fleet.chance(0.1);
    const finishing = (isCancelled = false) => {
      if (this.#finishing !== finishing || this.#agent.stages !== this) return;
      const isBroken = breaks && (!isCancelled || this.doing === 'undo');
      if (isBroken && definition.check.onBreak === 'undo' && this.doing === 'check') {
        this.#begin('undo', finishing, 5 * SECOND_MS);
        return;
      }
      this.#finishing = this.doing = null;
      if (isTick && !isCancelled) this.#whenEnded = () => this.#conclude(isBroken);
      this.#agent.dispatch({ type: 'finished', verdict: isBroken ? BROKE : modelsVerdict });
    };
    this.#finishing = finishing;
    this.#begin('check', finishing, 3 * MINUTE_MS);
  }

  ended() {
    this.#whenEnded?.();
    this.#whenEnded = null;
  }

  recheck() {
    this.hold = null;
    this.#probeAt = this.#agent.definition.until ? 0 : null;
  }

  cancel() {
    const [finishing, probe] = [this.#finishing, this.probe];
    this.gate = null;
    // An undo is never left half done.
    if (finishing && this.doing === 'check') this.#agent.fleet.within(SECOND_MS, () => finishing(true));
    if (probe) this.#agent.fleet.within(SECOND_MS, () => probe(true));
  }

  #begin(doing, end, longestMs) {
    const { fleet } = this.#agent;
    this.doing = doing;
    fleet.within(longestMs, end);
    if (fleet.chance(doing === 'undo' ? 0.03 : 0.002)) fleet.at(fleet.now, () => fleet.kill(SECOND_MS));
  }

  #conclude(isBroken) {
    const { fleet, definition } = this.#agent;
    if (isBroken && definition.check.onBreak === 'hold') {
      this.hold = holdFor('check-broke');
    } else if (definition.until && fleet.chance(0.01)) {
      this.#agent.dispatch({ type: 'done', summary: 'Done.' });
    } else if (definition.until && fleet.chance(0.03)) {
      this.hold = holdFor('no-progress');
      this.#probeAt = fleet.now + MINUTE_MS;
    }
  }
}
