import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { Entry } from '../../../shared/ledger.ts';
import type { Failure, Problem } from '../../../shared/problem.ts';
import { checkAfterCycle, leadersOf } from '../../../shared/triggers/after-cycle.ts';
import type { TriggerHost, TriggerListener, TriggerSource } from '../interfaces/trigger-source.ts';

/** Wakes an agent when a tick of another has worked. */
export class AfterSource implements TriggerSource {
  readonly kind = 'after';
  readonly #hosts = new Set<TriggerHost>();

  listen(host: TriggerHost): TriggerListener {
    this.#hosts.add(host);
    return {
      update: (before) => this.#renamed(before.name, host.definition().name),
      tickEnded: (tick) => {
        if (tick.outcome === 'worked') this.#worked(host.definition().name, tick);
      },
      close: () => Promise.resolve(void this.#hosts.delete(host)),
    };
  }

  awaited(definition: AgentDefinition): string | null {
    const [leader] = leadersOf(definition);
    return leader === undefined ? null : `Waiting for ${leader}`;
  }

  warnings(definition: AgentDefinition): Problem[] {
    return leadersOf(definition)
      .filter((name) => !this.#hosts.values().some((other) => other.definition().name === name))
      .map((name) => ({
        code: 'unknown-leader',
        cause: `It runs after "${name}", and no agent has that name.`,
        remedy: 'Add that agent, or correct the trigger.',
      }));
  }

  refuse(definition: AgentDefinition, agentId: number | null): Failure | null {
    const current = this.#hosts.values().find(({ store }) => store.agentId === agentId);
    // Its followers keep following it under a new name.
    const others = [...this.#hosts]
      .filter((host) => host !== current)
      .map((other) => following(other.definition(), current?.definition().name, definition.name));
    const checked = checkAfterCycle(definition, others);
    return checked.ok ? null : checked;
  }

  #renamed(from: string, to: string): void {
    if (from === to) return;
    for (const follower of this.#followersOf(from))
      follower.setTriggers(following(follower.definition(), from, to).triggers);
  }

  #worked(leader: string, { summary, reason }: Entry): void {
    for (const { isStopped, inbox } of this.#followersOf(leader)) {
      if (!isStopped()) inbox.acceptSoon({ kind: 'after', label: leader, payload: summary ?? reason ?? '' });
    }
  }

  #followersOf(name: string): TriggerHost[] {
    return [...this.#hosts].filter((host) => leadersOf(host.definition()).includes(name));
  }
}

function following(definition: AgentDefinition, from: string | undefined, to: string): AgentDefinition {
  const triggers = definition.triggers.map((each) => ('after' in each && each.after === from ? { after: to } : each));
  return { ...definition, triggers };
}
