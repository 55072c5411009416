import type { Push } from '../../shared/api/push.ts';
import { call } from './api.ts';

const listeners = new Set<(pushes: Push[]) => void>();

// Each listener on the bridge gets a copy of its own of every batch, so the page has just one.
window.tickwork.onPushes((pushes) => {
  for (const listener of listeners) listener(pushes);
});

export function onPushes(listener: (pushes: Push[]) => void): () => void {
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
  };
}

const watched = { timelines: [] as number[], raw: [] as number[] };

/** Asks for an agent's events or raw lines until the returned function is called. Calls keep their order. */
export function watch(kind: keyof typeof watched, agentId: number): () => void {
  watched[kind].push(agentId);
  void call('watch', watched);
  return () => {
    watched[kind].splice(watched[kind].indexOf(agentId), 1);
    void call('watch', watched);
  };
}
