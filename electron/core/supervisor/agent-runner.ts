import { inspect, isDeepStrictEqual } from 'node:util';
import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import type { NoteCode } from '../../../shared/ledger.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { readMemory, writeMemory } from '../store/agents.ts';
import { admit } from './admission/admit.ts';
import { admissionFacts } from './admission/facts.ts';
import type { AgentContext } from './agent-context.ts';
import { agentStatus } from './agent-status.ts';
import { Alarm } from './alarm.ts';
import type { FleetParts } from './fleet-parts.ts';
import type { Input } from './lifecycle/inputs.ts';
import { memoryOf, recall } from './lifecycle/memory.ts';
import { type Policy, policyOf } from './lifecycle/policy.ts';
import { type AgentState, isAtModel } from './lifecycle/state.ts';
import { step } from './lifecycle/step.ts';
import type { World } from './lifecycle/world.ts';
import { Parts } from './parts.ts';
import { perform } from './perform.ts';
import { Secrets } from './recording/secrets.ts';
import { messageOf } from '../../../shared/problem.ts';

const NOTE_LENGTH = 4000;
const FIXED_AT_SPAWN = ['folder', 'worktree', 'model', 'fallbackModel', 'envFile', 'env'] as const;

/** Joins one agent's pure lifecycle to the world: feeds it inputs, performs its effects, and stores what lasts. */
export class AgentRunner {
  agent: Agent;
  state: AgentState;
  revision = 1;
  readonly parts: Parts;
  readonly #fleet: FleetParts;
  readonly #context: AgentContext;
  readonly #inbox: Input[] = [];
  readonly #waiters = new Set<() => void>();
  readonly #alarm = new Alarm(() => {
    this.dispatch({ type: 'poke' });
  });
  #policy: Policy;
  #stepping = false;
  #stored: string;
  #published = '';
  #publishing: NodeJS.Immediate | null = null;
  #isDisposed = false;

  constructor(fleet: FleetParts, agent: Agent) {
    const { services, journal } = fleet;
    this.#fleet = fleet;
    this.agent = agent;
    this.#policy = policyOf(agent.definition);
    this.state = recall(readMemory(services.database, agent.id));
    this.#stored = JSON.stringify(memoryOf(this.state, this.#policy));
    const secrets = new Secrets();
    this.#context = {
      ...{ ...services, journal, secrets, agentId: agent.id },
      agent: () => this.agent,
      state: () => this.state,
      dispatch: (input) => {
        this.dispatch(input);
      },
      log: (message) => {
        services.log(`${this.agent.definition.name}: ${secrets.hide(message)}`);
      },
      note: (code, text) => {
        this.#note(code, text);
      },
      redefine: (changes) => fleet.redefine(this, { ...this.agent.definition, ...changes }),
    };
    this.parts = new Parts(this.#context, fleet);
  }

  dispatch(input: Input): void {
    if (this.#isDisposed) return;
    this.#fleet.clock.check();
    this.#inbox.push(input);
    if (this.#stepping) return;
    this.#stepping = true;
    try {
      for (let next = this.#inbox.shift(); next; next = this.#inbox.shift()) this.#step(next);
    } finally {
      this.#stepping = false;
    }
    for (const check of this.#waiters) check();
    this.#publishing ??= setImmediate(() => {
      this.#publish();
    });
  }

  world(): World {
    const { recorder, tooling, waking } = this.parts;
    const now = Date.now();
    return {
      now,
      random: Math.random(),
      policy: this.#policy,
      admission: admit(admissionFacts(this.#fleet, this, now)),
      progress: recorder.progress(tooling.asking() !== null),
      waitingEvent: waking.waitingEvent(),
      needsChild: tooling.needsChild() || waking.gate.testsOfTools > 0,
      waitsFor: waking.worktrees.isPreparing ? 'Setting up its worktree' : this.parts.keeper.runningHook(),
      toolsSettling: tooling.isSettling(),
    };
  }

  status(): AgentStatus {
    return agentStatus(this, this.#context, this.#fleet);
  }

  redefine(agent: Agent): void {
    const before = this.agent.definition;
    const differs = (key: keyof AgentDefinition): boolean => !isDeepStrictEqual(before[key], agent.definition[key]);
    this.agent = agent;
    this.revision += 1;
    this.#policy = policyOf(agent.definition);
    this.parts.tooling.redefined();
    this.parts.waking.redefined(before);
    const fixed = FIXED_AT_SPAWN.filter(differs);
    if (fixed.length > 0) this.dispatch({ type: 'child-outdated', why: `its ${fixed.join(' and ')} changed` });
    // A conversation about one folder would mislead in another.
    if (differs('folder') && this.state.conversation.sessionId !== null)
      this.dispatch({ type: 'action', action: 'clear' });
    this.dispatch({ type: differs('triggers') ? 'schedule-changed' : 'poke' });
    this.parts.promptFile.adjustWatch();
  }

  until(condition: (state: AgentState) => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!condition(this.state)) return;
        this.#waiters.delete(check);
        resolve();
      };
      this.#waiters.add(check);
      check();
    });
  }

  /** Once it has no child. */
  async dispose(): Promise<void> {
    this.#publish();
    this.#isDisposed = true;
    this.#alarm.clear();
    await Promise.all([
      this.#guarded(() => this.parts.tooling.close()),
      this.#guarded(() => this.parts.waking.close()),
    ]);
  }

  #step(input: Input): void {
    const before = this.state;
    const { state, effects, wakeAt } = step(before, input, this.world());
    this.state = state;
    // Before the effects, so that a tick's row and the state that it leaves are committed together.
    this.#remember();
    for (const effect of effects) void this.#guarded(() => perform(effect, this.#context, this.parts));
    if (before.want !== state.want || before.dormant !== state.dormant) {
      void this.#guarded(() => {
        this.parts.tooling.wantChanged();
        this.parts.waking.wantChanged();
        this.parts.promptFile.adjustWatch();
      });
    }
    // Effects change the world that this step saw, as when a tick's end puts its events back in the queue.
    if (effects.length > 0 && this.#inbox.length === 0) this.#inbox.push({ type: 'poke' });
    if (holdsSlot(before) && !holdsSlot(state)) this.#fleet.slotFreed();
    else if (isAtModel(before) && !isAtModel(state)) this.#fleet.slotFreed();
    if (input.type === 'time-jumped') this.#alarm.clear();
    this.#alarm.set(wakeAt);
  }

  async #guarded(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.#context.log(`Failed: ${inspect(error)}`);
      this.dispatch({ type: 'own-fault', message: messageOf(error) });
    }
  }

  #remember(): void {
    const { database, writes, agentId } = this.#context;
    const memory = JSON.stringify(memoryOf(this.state, this.#policy));
    if (memory === this.#stored) return;
    this.#stored = memory;
    writes.add(() => {
      writeMemory(database, agentId, memory);
    });
  }

  #note(code: NoteCode, text: string): void {
    const { journal, secrets, agentId, log } = this.#context;
    const shown = secrets.hide(text).slice(0, NOTE_LENGTH).toWellFormed();
    journal.note(agentId, code, shown);
    log(shown);
  }

  #publish(): void {
    if (this.#publishing) clearImmediate(this.#publishing);
    this.#publishing = null;
    this.#context.writes.flush();
    const status = this.status();
    const json = JSON.stringify(status);
    if (json !== this.#published) this.#context.publish({ type: 'agent', status });
    this.#published = json;
  }
}

function holdsSlot(state: AgentState): boolean {
  return isAtModel(state) || state.slotWantedAt !== null;
}
