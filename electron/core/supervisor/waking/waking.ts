import { isDeepStrictEqual } from 'node:util';
import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import type { WakingStatus } from '../../../../shared/api/triggers.ts';
import { isAccountFault } from '../../../../shared/account-faults.ts';
import { type Entry, totalTokens } from '../../../../shared/ledger.ts';
import { describeProblem, type Result } from '../../../../shared/problem.ts';
import type { Hold } from '../../../../shared/status.ts';
import { answerAgentTools } from '../../agent-tools/server.ts';
import { countQueuedEvents } from '../../store/queued-events.ts';
import { wakeMessages, wakeText } from '../../triggers/wake-text.ts';
import type { AgentContext } from '../agent-context.ts';
import { isOn } from '../lifecycle/state.ts';
import type { World } from '../lifecycle/world.ts';
import type { Parts } from '../parts.ts';
import type { OpenTurn } from '../recording/open-turn.ts';
import { EventQueue } from './event-queue.ts';
import type { FleetWaking } from './fleet-waking.ts';
import { Gatekeeper } from './gatekeeper.ts';
import { readNotes } from './notes.ts';
import { ownToolHandlers } from './own-tools.ts';
import { savingsOf } from './savings.ts';
import { SelfTriggerGuard } from './self-trigger-guard.ts';
import { WatchSource } from './watch-source.ts';
import { WorktreeKeeper } from './worktree-keeper.ts';

/** One agent's events, gate, notes and worktree, as the rest of the supervisor sees them. */
export class Waking {
  readonly queue: EventQueue;
  readonly gate: Gatekeeper;
  readonly #context: AgentContext;
  readonly #parts: Parts;
  readonly #fleet: FleetWaking;
  readonly #guard: SelfTriggerGuard;
  readonly #watch: WatchSource;
  readonly worktrees: WorktreeKeeper;
  #runningTickId: number | null = null;
  #warned: string[] = [];

  constructor(context: AgentContext, parts: Parts, fleet: FleetWaking) {
    this.#context = context;
    this.#parts = parts;
    this.#fleet = fleet;
    this.queue = new EventQueue(context);
    this.gate = new Gatekeeper(context, parts, this.queue);
    this.#guard = new SelfTriggerGuard(context.database);
    this.#watch = new WatchSource(context, this.queue, (changes) => {
      this.#guard.filesChanged(changes);
      if (context.agent().definition.gate !== null) this.gate.loops.filesChanged(changes);
    });
    this.worktrees = new WorktreeKeeper(context);
    void fleet.webhooks.sync();
  }

  /** Before each spawn, and for a gate through `parts.workplace.prepare`. Gives the folder to work in. */
  prepareFolder(env: Record<string, string>, signal: AbortSignal): Promise<Result<string>> {
    return this.worktrees.prepare(this.#context.agent().definition, env, signal);
  }

  /** Read at every step, so it must be cheap. While there is one and no tick runs, a tick is due. */
  waitingEvent(): World['waitingEvent'] {
    const event = this.queue.next;
    return event ? { trigger: event.kind, since: event.receivedAt } : null;
  }

  /** Just before the prompt is sent. Writes that it queues are committed first. */
  contextFor(turn: OpenTurn, opening: boolean): string | null {
    const { definition } = this.#context.agent();
    this.#runningTickId = turn.entry.id;
    const events = this.queue.offer();
    const gateOutput = this.gate.outputFor({ passedGate: definition.gate !== null && turn.entry.trigger !== 'wake' });
    const wokeItself = this.#guard.tickStarted(turn.entry.id);
    const text = wakeText({
      openingPrompt: opening ? definition.openingPrompt : null,
      notes: opening ? readNotes(this.#context, this.#context.agentId).text : null,
      ...{ events, gateOutput, wokeItself },
    });
    for (const message of wakeMessages(events, gateOutput)) {
      this.#parts.turns.append(turn, { type: 'message', from: 'trigger', text: message });
    }
    return text;
  }

  /** For every tick: skipped, held back (`held`) and missed ones too. */
  tickEnded(tick: Entry): void {
    if (tick.id !== this.#runningTickId) return;
    this.#runningTickId = null;
    const succeeded = tick.outcome === 'worked' || tick.outcome === 'idle';
    this.queue.settle(succeeded ? 'delivered' : wasTurnedAway(tick) ? 'unseen' : 'failed', tick.reason ?? '');
    this.gate.tickEnded({ succeeded });
    if (tick.outcome === 'worked') this.#fleet.worked(this.#context.agent(), tick);
  }

  /** One JSON-RPC message for the `tickwork` server. */
  serve(message: unknown): object {
    return answerAgentTools(message, ownToolHandlers(this.#context, this.#parts));
  }

  /** Read at every step, so it must be cheap. */
  holds(): Hold[] {
    const hold = this.#guard.hold ?? this.gate.loops.hold;
    return hold && this.#runningTickId === null ? [hold] : [];
  }

  status(): WakingStatus {
    const { database, agentId } = this.#context;
    const agent = this.#context.agent();
    const worktree = agent.definition.worktree !== false && this.worktrees.worktree;
    return {
      queue: countQueuedEvents(database, agentId),
      ...savingsOf(database, agent),
      worktree: worktree ? { path: worktree.path, branch: worktree.branch } : null,
      warnings: [...this.#fleet.warningsFor(agent), ...(this.#watch.problem ? [this.#watch.problem] : [])],
    };
  }

  /** Resume or Restart. */
  recheck(): void {
    this.#guard.forgive();
    this.gate.loops.forgive();
    this.worktrees.forgetFailure();
  }

  redefined(before: AgentDefinition): void {
    const { name, triggers, gate } = this.#context.agent().definition;
    if (name !== before.name) this.#fleet.renamed(before.name, name);
    if (!isDeepStrictEqual(triggers, before.triggers)) this.#guard.forgive();
    if (!isDeepStrictEqual([triggers, gate], [before.triggers, before.gate])) this.gate.loops.forgive();
    // Events that the old gate set aside get a hearing under the new one.
    if (!isDeepStrictEqual(gate, before.gate)) this.queue.gateFoundNothing(0);
    this.wantChanged();
    void this.#fleet.webhooks.sync();
  }

  /** It was started, paused or stopped. */
  wantChanged(): void {
    const { state, agent, note } = this.#context;
    if (!isOn(state())) {
      void this.#watch.stop();
      return;
    }
    this.#watch.follow(agent().definition);
    const warnings = this.#fleet.warningsFor(agent()).map(describeProblem);
    for (const warning of warnings) if (!this.#warned.includes(warning)) note('warning', warning);
    this.#warned = warnings;
  }

  close(): Promise<void> {
    return this.#watch.stop();
  }

  /** After `close`, when the agent is being deleted. Gives a word on anything left in place. */
  async removed(): Promise<string | null> {
    await this.#fleet.webhooks.sync();
    return this.worktrees.remove(await this.#context.baseEnv());
  }
}

/** For a cause that has nothing to do with what the tick was sent. */
function wasTurnedAway({ reasonCode, tokens }: Entry): boolean {
  const isOutsideCause = isAccountFault(reasonCode) || reasonCode === 'usage-limit' || reasonCode === 'not-sent';
  return isOutsideCause && totalTokens(tokens) === 0;
}
