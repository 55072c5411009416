import type { Push } from '../../../shared/api/push.ts';

/** About one frame: quick enough to look live, and one message however many agents stream. */
const BATCH_MS = 16;

export type Watched = Record<'timelines' | 'raw', Set<number>>;

/** Gathers one client's pushes. The first after a quiet spell does not wait. */
export class PushBatch {
  watched: Watched = { timelines: new Set(), raw: new Set() };
  readonly #deliver: (pushes: Push[]) => void;
  #pushes: Push[] = [];
  #timer: NodeJS.Timeout | null = null;
  #deliveredAt = -Infinity;

  constructor(deliver: (pushes: Push[]) => void) {
    this.#deliver = deliver;
  }

  add(push: Push): void {
    if (!isWanted(push, this.watched)) return;
    const joined = joinLive(this.#pushes.at(-1), push);
    if (joined) this.#pushes.pop();
    this.#pushes.push(joined ?? push);
    this.#timer ??= setTimeout(() => this.flush(), Math.max(this.#deliveredAt + BATCH_MS - performance.now(), 0));
  }

  flush(): void {
    if (this.#timer) clearTimeout(this.#timer);
    this.#timer = null;
    const pushes = this.#pushes;
    this.#pushes = [];
    if (pushes.length === 0) return;
    this.#deliveredAt = performance.now();
    this.#deliver(pushes);
  }
}

export function isWanted(push: Push, { timelines, raw }: Watched): boolean {
  if (push.type === 'raw' || push.type === 'terminal') return raw.has(push.agentId);
  return (push.type !== 'event' && push.type !== 'live') || timelines.has(push.agentId);
}

function joinLive(last: Push | undefined, next: Push): Push | null {
  if (last?.type !== 'live' || next.type !== 'live' || last.agentId !== next.agentId || !last.live || !next.live)
    return null;
  return { ...last, live: { ...last.live, text: last.live.text + next.live.text } };
}
