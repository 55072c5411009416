import type { Push } from '../../../shared/api/push.ts';
import { type Approval, isSameCall, nameOfRequest } from '../../../shared/approval.ts';
import { HOUR_MS } from '../../../shared/duration.ts';
import type { NewsKind } from '../../../shared/news.ts';

/** One thing that a person should hear of. */
export type Alert = { agentId: number; entryId: number | null; text: string } &
  /** The key is an approval's id, or a problem's code. */
  ({ kind: 'approval' | 'hold' | 'unchecked' | 'message'; key: string } | { kind: 'news'; key: NewsKind });

/** A limit on ticks an hour holds and releases an agent all day long. A hold that only a person ends is always news. */
const SAME_HOLD_GAP_MS = HOUR_MS;
const MAX_MESSAGES_KEPT = 100;

interface AlertOptions {
  /** Keeps a request that has run out, since it can be allowed late. */
  keepsUnanswered?: boolean;
}

/** What is waiting to be seen. An approval or a hold leaves the list when it ends, and news when it is read. */
export class Alerts {
  unseen: Alert[] = [];
  readonly #latestTurn = new Map<number, number>();
  readonly #holdSeenAt = new Map<string, number>();
  readonly #uncheckedAgents = new Set<number>();
  readonly #lastNewsId = new Map<string, number>();
  /** What was left before this launch has been told already. */
  readonly #since = Date.now();
  readonly #keepsUnanswered: boolean;
  #approvals: Approval[] = [];

  constructor({ keepsUnanswered = false }: AlertOptions = {}) {
    this.#keepsUnanswered = keepsUnanswered;
  }

  receive(push: Push, now: number): void {
    if (push.type === 'entry' && push.entry.endedAt === null) {
      this.#latestTurn.set(push.entry.agentId, push.entry.id);
    } else if (push.type === 'notify') {
      const { agentId, message: text } = push;
      this.unseen.push({ kind: 'message', key: '', agentId, entryId: this.#latestTurn.get(agentId) ?? null, text });
      const surplus = this.unseen.filter(({ kind }) => kind === 'message').slice(0, -MAX_MESSAGES_KEPT);
      this.drop((alert) => surplus.includes(alert));
    } else if (push.type === 'approvals') {
      this.#receiveApprovals(push);
    } else if (push.type === 'agent') {
      this.#receiveHolds(push, now);
      this.#receiveUnchecked(push);
      this.#receiveNews(push);
    } else if (push.type === 'agent-removed') {
      this.drop(({ agentId }) => agentId === push.agentId);
    }
  }

  drop(matches: (alert: Alert) => boolean): void {
    this.unseen = this.unseen.filter((alert) => !matches(alert));
  }

  #receiveApprovals({ approvals }: Extract<Push, { type: 'approvals' }>): void {
    const open = approvals.filter(
      ({ expired, askedAt }) => !expired || (this.#keepsUnanswered && askedAt >= this.#since),
    );
    const knownIds = new Set(this.#approvals.map(({ id }) => id));
    const openIds = new Set(open.map(({ id }) => id));
    // An agent that gets no answer makes the same call in tick after tick, each in the place of the last.
    const replaced = this.#approvals.filter(
      ({ id, expired }) => expired && !openIds.has(id) && !this.unseen.some(({ key }) => key === id),
    );
    for (const approval of open) {
      const { id, agentId, entryId, questions } = approval;
      if (knownIds.has(id) || replaced.some((earlier) => isSameCall(earlier, approval))) continue;
      const text = questions?.[0] ? `Asks: ${questions[0].question}` : `Asks to run ${nameOfRequest(approval)}`;
      this.unseen.push({ kind: 'approval', key: id, agentId, entryId, text });
    }
    this.#approvals = open;
    this.drop(({ kind, key }) => kind === 'approval' && !openIds.has(key));
  }

  #receiveUnchecked({ status: { id: agentId, unchecked } }: Extract<Push, { type: 'agent' }>): void {
    if (!unchecked) {
      this.#uncheckedAgents.delete(agentId);
      this.drop((alert) => alert.kind === 'unchecked' && alert.agentId === agentId);
    } else if (!this.#uncheckedAgents.has(agentId)) {
      this.#uncheckedAgents.add(agentId);
      this.unseen.push({ kind: 'unchecked', key: unchecked.code, agentId, entryId: null, text: unchecked.cause });
    }
  }

  #receiveNews({ status: { id: agentId, unread } }: Extract<Push, { type: 'agent' }>): void {
    const isOfAgent = (alert: Alert): boolean => alert.kind === 'news' && alert.agentId === agentId;
    for (const { kind: key, lastId, entryId, at, text } of unread) {
      const name = `${String(agentId)} ${key}`;
      // Each message comes whole as a push of its own, and a check that cannot run is told once, not at each tick.
      if (key === 'message' || key === 'check-not-run') continue;
      if (at < this.#since || this.#lastNewsId.get(name) === lastId) continue;
      this.#lastNewsId.set(name, lastId);
      this.drop((alert) => isOfAgent(alert) && alert.key === key);
      this.unseen.push({ kind: 'news', key, agentId, entryId, text });
    }
    this.drop((alert) => isOfAgent(alert) && !unread.some(({ kind }) => kind === alert.key));
  }

  #receiveHolds({ status: { id: agentId, holds } }: Extract<Push, { type: 'agent' }>, now: number): void {
    for (const { code, cause, until, retryAt } of holds) {
      const name = `${String(agentId)} ${code}`;
      const gapMs = until === null && retryAt === undefined ? 0 : SAME_HOLD_GAP_MS;
      const isNews = now - (this.#holdSeenAt.get(name) ?? -Infinity) >= gapMs;
      if (isNews) this.unseen.push({ kind: 'hold', key: code, agentId, entryId: null, text: cause });
      // Not news for as long as it lasts, nor for a while after.
      this.#holdSeenAt.set(name, Infinity);
    }
    for (const [name, seenAt] of this.#holdSeenAt) {
      const isOver = name.startsWith(`${String(agentId)} `) && !holds.some(({ code }) => name.endsWith(` ${code}`));
      if (isOver && seenAt === Infinity) this.#holdSeenAt.set(name, now);
    }
    this.drop(
      (alert) => alert.kind === 'hold' && alert.agentId === agentId && !holds.some(({ code }) => code === alert.key),
    );
  }
}
