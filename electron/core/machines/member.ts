import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import type { Approval } from '../../../shared/approval.ts';
import { HERE, type MachineStatus, nameOnMachine } from '../../../shared/machines.ts';
import type { Problem, Result } from '../../../shared/problem.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import type { Dialer } from './greeting.ts';
import { Link } from './link.ts';
import { isPassedOn } from './routes.ts';

export interface MemberNeeds {
  number: number;
  dialer: Dialer;
  lastSeenAt: number | null;
  /** An `approvals` push has only this machine's. */
  publish: (pushes: Push[]) => void;
  /** `hasMissed` says that what a client has of this machine may have holes. */
  onStatus: (hasMissed: boolean) => void;
  /** The line takes calls again. */
  onLine: () => void;
}

/** A supervisor in another process, as the window knows it: its connection, and the latest that it has told. */
export class Member {
  status: MachineStatus;
  readonly link: Link;
  readonly #needs: MemberNeeds;
  readonly #agents = new Map<number, AgentStatus>();
  #approvals: Approval[] = [];
  #fleetProblem: Problem | null = null;
  /** The pushes since a snapshot was asked for, or null once there is one. */
  #early: Push[] | null = [];

  constructor(needs: MemberNeeds) {
    const { number, dialer, lastSeenAt } = needs;
    this.#needs = needs;
    this.status = { number, name: dialer.name, state: 'connecting', lastSeenAt, problem: null };
    this.link = new Link({
      dialer,
      number,
      onConnected: ({ isResumed }) => {
        needs.onLine();
        if (isResumed && this.#early === null) this.#showConnected(false);
        else void this.#takeSnapshot();
      },
      onLost: (problem, seenAt) => this.#showLost(problem, seenAt),
      onPushes: (pushes) => this.#receive(pushes),
    });
  }

  get agents(): AgentStatus[] {
    return [...this.#agents.values()].map((agent) => this.#shown(agent));
  }

  /** None while they cannot be answered. */
  get approvals(): Approval[] {
    return this.status.state === 'connected' ? this.#approvals : [];
  }

  receive(method: string, params: unknown): Promise<Result<unknown>> {
    return this.link.call(method, params);
  }

  async #takeSnapshot(): Promise<void> {
    const early: Push[] = (this.#early = []);
    const call = this.link.call.bind(this.link) as ApiClient['call'];
    const [agents, approvals, fleet] = await Promise.all([
      call('agents.list', {}),
      call('approvals.list', {}),
      call('app.status', {}),
    ]);
    if (this.#early !== early || !this.link.isConnected) return;
    if (!agents.ok || !approvals.ok || !fleet.ok) {
      for (const answer of [agents, approvals, fleet]) if (!answer.ok) this.link.drop(answer);
      return;
    }

    this.#early = null;
    const gone = [...this.#agents.keys()].filter((id) => !agents.value.some((agent) => agent.id === id));
    this.#receive([
      ...gone.map((agentId) => ({ type: 'agent-removed', agentId }) as const),
      ...agents.value.map((status) => ({ type: 'agent', status }) as const),
      { type: 'approvals', approvals: approvals.value },
      { type: 'fleet', status: fleet.value },
      ...early,
    ]);
    this.#showConnected(true);
  }

  #receive(pushes: Push[]): void {
    if (this.#early) {
      for (const push of pushes) this.#early.push(push);
      return;
    }
    const problemBefore = this.#fleetProblem;
    for (const push of pushes) {
      if (push.type === 'agent') this.#agents.set(push.status.id, push.status);
      else if (push.type === 'agent-removed') this.#agents.delete(push.agentId);
      else if (push.type === 'approvals') this.#approvals = push.approvals;
      else if (push.type === 'fleet') this.#fleetProblem = push.status.problem;
    }
    const passed = this.#needs.number === HERE ? pushes : pushes.filter(isPassedOn);
    this.#needs.publish(
      passed.map((push) => (push.type === 'agent' ? { ...push, status: this.#shown(push.status) } : push)),
    );
    if (this.status.state === 'connected' && problemBefore?.cause !== this.#fleetProblem?.cause)
      this.#showConnected(false);
  }

  #showConnected(hasMissed: boolean): void {
    this.#show({ state: 'connected', lastSeenAt: null, problem: this.#fleetProblem }, hasMissed);
  }

  #showLost(problem: Problem, seenAt: number | null): void {
    if (seenAt === null && this.status.problem?.cause === problem.cause) return;
    this.#show({ state: 'lost', lastSeenAt: seenAt ?? this.status.lastSeenAt, problem }, false);
  }

  #show(change: Pick<MachineStatus, 'state' | 'lastSeenAt' | 'problem'>, hasMissed: boolean): void {
    this.status = { ...this.status, ...change };
    const statuses = this.agents.map((status) => ({ type: 'agent', status }) as const);
    this.#needs.publish([...statuses, { type: 'approvals', approvals: this.approvals }]);
    this.#needs.onStatus(hasMissed);
  }

  #shown(agent: AgentStatus): AgentStatus {
    const { number, name, state, lastSeenAt } = this.status;
    const shown = { ...agent, name: number === HERE ? agent.name : nameOnMachine(agent.name, name), isElsewhere: true };
    if (state === 'connected') return shown;
    const seen = new Date(lastSeenAt ?? Date.now()).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' });
    const needs = { holds: [], review: null, unchecked: null, unanswered: 0, unreviewedTurns: 0, unread: [] };
    const work = { workingSince: null, nextTickAt: null, queued: [] };
    return { ...shown, ...needs, ...work, state: 'unreachable', reason: `Last seen ${seen}` };
  }
}
