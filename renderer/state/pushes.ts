import type { Push } from '../../shared/api/push.ts';
import { call } from './api.ts';
import { onVisibility } from './visibility.ts';

const listeners = new Set<(pushes: Push[]) => void>();
const watched = { timelines: [] as number[], raw: [] as number[] };
/** The latest push on each subject since the window was hidden, in the order in which they came. */
const putOff = new Map<string, Push>();

export function onPushes(listener: (pushes: Push[]) => void): () => void {
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
  };
}

/** Asks for an agent's events or raw lines until the returned function is called. Calls keep their order. */
export function watch(kind: keyof typeof watched, agentId: number): () => void {
  // What was put off must not come after what follows it.
  catchUp();
  watched[kind].push(agentId);
  void call('watch', watched);
  return () => {
    watched[kind].splice(watched[kind].indexOf(agentId), 1);
    void call('watch', watched);
  };
}

function deliver(pushes: Push[]): void {
  if (pushes.length > 0) for (const listener of listeners) listener(pushes);
}

function catchUp(): void {
  const pushes = [...putOff.values()];
  putOff.clear();
  deliver(pushes);
}

/** So that a hidden window draws nothing. False for a part of a stream, which a later push does not replace. */
function putsOff(push: Push): boolean {
  const subject = subjectOf(push);
  if (subject === null) return false;
  putOff.delete(subject);
  putOff.set(subject, push);
  return true;
}

function subjectOf(push: Push): string | null {
  switch (push.type) {
    case 'event':
    case 'live':
    case 'raw':
    case 'terminal':
    case 'changes':
    case 'machines':
      return null;
    case 'entry':
    case 'late-cost':
      // Of other agents' entries, the page only needs to know that one has changed.
      return watched.timelines.includes(push.entry.agentId) ? null : `entry ${push.entry.agentId}`;
    case 'agent':
      return `agent ${push.status.id}`;
    case 'outdated':
      return `outdated ${push.method}`;
    case 'fleet':
    case 'settings':
    case 'approvals':
      return push.type;
    case 'agent-removed':
    case 'scope':
    case 'triggers':
    case 'notify':
    case 'take-over':
    case 'pins':
      return `${push.type} ${push.agentId}`;
    case 'trial':
      return `trial ${push.agentId} ${push.trialId}`;
  }
}

// Each listener on the bridge gets a copy of its own of every batch, so the page has just one.
window.tickwork.onPushes((json) => {
  const pushes = JSON.parse(json) as Push[];
  deliver(document.hidden ? pushes.filter((push) => !putsOff(push)) : pushes);
});
onVisibility(catchUp);
