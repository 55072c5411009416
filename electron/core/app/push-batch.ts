import type { Push } from '../../../shared/api/push.ts';

/** About one frame: quick enough to look live, and one message however many agents stream. */
const BATCH_MS = 16;

/** Gathers one client's pushes. */
export class PushBatch {
  watched = { timelines: new Set<number>(), raw: new Set<number>() };
  readonly #deliver: (pushes: Push[]) => void;
  #pushes: Push[] = [];
  #timer: NodeJS.Timeout | null = null;

  constructor(deliver: (pushes: Push[]) => void) {
    this.#deliver = deliver;
  }

  add(push: Push): void {
    if ((push.type === 'raw' || push.type === 'terminal') && !this.watched.raw.has(push.agentId)) return;
    if ((push.type === 'event' || push.type === 'live') && !this.watched.timelines.has(push.agentId)) return;
    const joined = joinLive(this.#pushes.at(-1), push);
    if (joined) this.#pushes.pop();
    this.#pushes.push(joined ?? push);
    this.#timer ??= setTimeout(() => {
      this.flush();
    }, BATCH_MS);
  }

  flush(): void {
    if (this.#timer) clearTimeout(this.#timer);
    this.#timer = null;
    const pushes = this.#pushes;
    this.#pushes = [];
    if (pushes.length > 0) this.#deliver(pushes);
  }
}

function joinLive(last: Push | undefined, next: Push): Push | null {
  if (last?.type !== 'live' || next.type !== 'live' || last.agentId !== next.agentId || !last.live || !next.live)
    return null;
  return { ...last, live: { ...last.live, text: last.live.text + next.live.text } };
}
