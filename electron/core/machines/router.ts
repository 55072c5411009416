import { contract } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import type { Approval } from '../../../shared/approval.ts';
import { HERE, IDS_PER_MACHINE, machineOf, type MachineStatus } from '../../../shared/machines.ts';
import { fail, ok, type Problem, type Result } from '../../../shared/problem.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { validate } from '../../../shared/validate.ts';
import type { Session } from '../app/core.ts';
import { isWanted, type Watched } from '../app/push-batch.ts';
import type { Dialer } from './greeting.ts';
import { LatestAnswers } from './latest-answers.ts';
import { Member } from './member.ts';
import { address, type Merge, ROUTES } from './routes.ts';
import { isRecord } from './shape.ts';

interface Client {
  watched: Watched;
  listeners: Set<(pushes: Push[]) => void>;
}

const NO_MACHINE = fail('no-such-machine', 'That machine has been removed.', 'Add it again in App settings.');

/**
 * Shows its clients one fleet. Calls go by the ids in their parameters, and `ROUTES` says what becomes of the rest.
 * This computer's supervisor is a core in this process, or else a member like the others.
 */
export class Router {
  readonly #members = new Map<number, { member: Member; latest: LatestAnswers }>();
  readonly #clients = new Set<Client>();
  #own: Session | null = null;
  #ownApprovals: Approval[] = [];

  get machines(): MachineStatus[] {
    return [...this.#members.values()].map(({ member }) => member.status);
  }

  useCore(session: Session): void {
    const wasGuest = this.#members.has(HERE);
    void this.remove(HERE);
    this.#own = session;
    session.onPushes((pushes) => {
      this.#ownApprovals = pushes.findLast((push) => push.type === 'approvals')?.approvals ?? this.#ownApprovals;
      this.#publish(pushes);
    });
    if (wasGuest) void this.#replaceHost(session);
  }

  /** Becomes the guest of this computer's supervisor, or answers why not. */
  async join(dialer: Dialer): Promise<Problem | null> {
    const session = this.connect();
    const { promise, resolve } = Promise.withResolvers<MachineStatus>();
    session.onPushes(() => {
      const status = this.#members.get(HERE)?.member.status;
      if (status && status.state !== 'connecting') resolve(status);
    });
    await this.remove(HERE);
    this.add(HERE, dialer, null);
    const { state, problem } = await promise.finally(session.close);
    if (state === 'connected') return null;
    await this.remove(HERE);
    return problem;
  }

  add(number: number, dialer: Dialer, lastSeenAt: number | null): void {
    const latest = new LatestAnswers(
      (method, params) => member.receive(method, params),
      (method) => this.#publish([{ type: 'outdated', method }]),
    );
    const member: Member = new Member({
      number,
      dialer,
      lastSeenAt,
      publish: (pushes) => {
        if (pushes.some((push) => push.type === 'entry' && push.entry.endedAt !== null)) latest.expire();
        this.#publish(pushes);
      },
      onStatus: (hasMissed) => this.#announce(hasMissed ? number : null),
      onLine: () => void this.#tellWatched(number),
    });
    this.#members.set(number, { member, latest });
    this.#announce(null);
  }

  async remove(number: number): Promise<void> {
    const member = this.#members.get(number)?.member;
    if (!member) return;
    this.#members.delete(number);
    // This computer's agents stay, under their next supervisor.
    const removed = number === HERE ? [] : member.agents;
    this.#publish([
      ...removed.map(({ id }) => ({ type: 'agent-removed', agentId: id }) as const),
      { type: 'approvals', approvals: [] },
    ]);
    this.#announce(null);
    await member.link.close();
  }

  retryNow(): void {
    for (const { member } of this.#members.values()) member.link.retryNow();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#members.values()].map(({ member }) => member.link.close()));
  }

  connect(): Session {
    const client: Client = { watched: { timelines: new Set(), raw: new Set() }, listeners: new Set() };
    this.#clients.add(client);
    const receive = (method: unknown, params: unknown): Promise<Result<unknown>> =>
      method === 'watch' ? this.#watch(client, params) : this.#route(String(method), params);
    return {
      receive,
      call: receive as Session['call'],
      onPushes: (listener) => {
        client.listeners.add(listener);
        return () => client.listeners.delete(listener);
      },
      close: () => {
        this.#clients.delete(client);
        void this.#watch(client, {});
      },
    };
  }

  async #replaceHost(session: Session): Promise<void> {
    await this.#tellWatched(HERE);
    const agents = await session.call('agents.list', {});
    this.#publish(agents.ok ? agents.value.map((status) => ({ type: 'agent', status })) : []);
    this.#announce(HERE);
  }

  async #route(method: string, given: unknown): Promise<Result<unknown>> {
    if (!isRecord(given)) return this.#send(HERE, method, given);
    const route: unknown = Object.hasOwn(ROUTES, method) ? ROUTES[method as keyof typeof ROUTES] : undefined;
    if (route === 'router') return method === 'agents.list' ? this.#listAgents() : this.#listApprovals();
    if (route === undefined) {
      const { machine, params } = address(given);
      return this.#send(machine, method, params);
    }

    const others = [...this.#members].flatMap(([number, other]) => (number === HERE ? [] : other));
    if (route === 'all') {
      for (const { member, latest } of others) {
        latest.clear();
        void member.receive(method, given);
      }
      return this.#send(HERE, method, given);
    }
    const own = await this.#send(HERE, method, given);
    if (!own.ok) return own;
    const merged = others.reduce((sum, { member, latest }) => {
      const answer = latest.get(method, given);
      return answer === undefined ? sum : (route as Merge<unknown>)(sum, answer, member.status.name);
    }, own.value);
    return ok(merged);
  }

  #send(machine: number, method: string, params: unknown): Promise<Result<unknown>> {
    const supervisor = (machine === HERE ? this.#own : null) ?? this.#members.get(machine)?.member;
    return supervisor?.receive(method, params) ?? Promise.resolve(NO_MACHINE);
  }

  async #listAgents(): Promise<Result<AgentStatus[]>> {
    const own = (await this.#own?.call('agents.list', {})) ?? ok([]);
    return own.ok ? ok([...own.value, ...this.#members.values().flatMap(({ member }) => member.agents)]) : own;
  }

  async #listApprovals(): Promise<Result<Approval[]>> {
    const own = (await this.#own?.call('approvals.list', {})) ?? ok([]);
    if (!own.ok) return own;
    this.#ownApprovals = own.value;
    return ok(this.#allApprovals());
  }

  #allApprovals(): Approval[] {
    const others = this.#members.values().flatMap(({ member }) => member.approvals);
    return [...this.#ownApprovals, ...others].sort((a, b) => a.askedAt - b.askedAt);
  }

  /** It waits for no other machine: a later call follows it on the same line. */
  #watch(client: Client, params: unknown): Promise<Result<unknown>> {
    const checked = validate(contract.watch.params, params);
    if (!checked.ok) return Promise.resolve(checked);
    const { timelines, raw } = checked.value;
    const concerned = [...client.watched.timelines, ...client.watched.raw, ...timelines, ...raw].map(machineOf);
    client.watched = { timelines: new Set(timelines), raw: new Set(raw) };
    for (const machine of new Set(concerned)) if (machine !== HERE) void this.#tellWatched(machine);
    return this.#tellWatched(HERE);
  }

  #tellWatched(machine: number): Promise<Result<unknown>> {
    const idsOf = (kind: keyof Watched): number[] =>
      [...this.#clients]
        .flatMap(({ watched }) => [...watched[kind]])
        .flatMap((id) => (machineOf(id) === machine ? id % IDS_PER_MACHINE : []));
    return this.#send(machine, 'watch', { timelines: idsOf('timelines'), raw: idsOf('raw') });
  }

  #announce(missedOn: number | null): void {
    this.#publish([{ type: 'machines', machines: this.machines, missedOn }]);
  }

  #publish(pushes: Push[]): void {
    const merged = pushes.map((push) =>
      push.type === 'approvals' ? { ...push, approvals: this.#allApprovals() } : push,
    );
    for (const { watched, listeners } of this.#clients) {
      const wanted = merged.filter((push) => isWanted(push, watched));
      if (wanted.length > 0) for (const listener of listeners) listener(wanted);
    }
  }
}
