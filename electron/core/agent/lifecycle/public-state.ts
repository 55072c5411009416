import type { AgentStateName, AgentStatus } from '../../../../shared/status.ts';
import { holdsOn } from './holds.ts';
import { type AgentState, isAtModel, isOn } from './state.ts';
import type { World } from './world.ts';

type PublicState = Pick<AgentStatus, 'state' | 'reason' | 'holds' | 'workingSince' | 'queued' | 'nextTickAt'>;

/** `doing` is what the child is busy with, in words. */
export function publicState(state: AgentState, world: World, doing: string | null): PublicState {
  const holds = isOn(state) ? holdsOn(state, world) : [];
  const name = stateName(state, world, holds.length > 0);
  const working = isAtModel(state) ? state.turn : (state.finishing?.turn ?? null);
  return {
    state: name,
    reason: reasonFor(
      name,
      state,
      world.stages.doing ??
        doing ??
        (working === null && world.progress.backgroundBusy ? 'Background work is running' : null),
      holds[0]?.cause ?? null,
      world.now,
    ),
    holds: holds.map(({ code, cause, remedy, until, retryAt, offer }) => ({
      code,
      cause,
      remedy,
      until,
      retryAt,
      offer,
    })),
    workingSince: working?.startedAt ?? null,
    queued: [
      ...(state.requests.newChild && state.turn !== null ? ['restart'] : []),
      ...(state.requests.clear !== null && working ? ['clear'] : []),
      ...(state.messages.length > 0 ? ['message'] : []),
      ...(state.due !== null && working ? ['tick'] : []),
    ],
    nextTickAt: holds.length > 0 || !isOn(state) || state.takeOver !== null ? null : nextTickAt(state),
  };
}

function stateName(state: AgentState, { progress }: World, isHeld: boolean): AgentStateName {
  if (state.takeOver === 'handed') return 'taken-over';
  if (!isOn(state)) return state.isDone ? 'done' : 'stopped';
  if (progress.waitingForPerson) return 'needs-you';
  if (isAtModel(state) || state.finishing !== null) return 'working';
  if (state.want === 'paused') return 'paused';
  if (isHeld) return 'held';
  if (state.child.phase === 'ready') return 'waiting';
  return state.parked ? 'parked' : 'starting';
}

function reasonFor(
  name: AgentStateName,
  state: AgentState,
  doing: string | null,
  holdCause: string | null,
  now: number,
): string | null {
  switch (name) {
    case 'taken-over':
      return 'Open in a terminal';
    case 'stopped':
      return state.want === 'stopped' ? null : 'No supervisor is running it';
    case 'done':
      return null;
    case 'unreachable':
    case 'needs-you':
      return doing;
    case 'working':
      return state.turn?.stop ? 'Interrupting' : doing;
    case 'paused':
      return holdCause ?? waitingReason(state, now) ?? doing;
    case 'held':
      return holdCause;
    case 'starting':
      return state.child.phase === 'none' && state.deaths.length > 0 ? 'Waiting to restart after a crash' : doing;
    case 'parked':
    case 'waiting':
      return waitingReason(state, now) ?? doing;
  }
}

function waitingReason(state: AgentState, now: number): string | null {
  if (state.slotWantedAt !== null) return 'Waiting for a free slot';
  if (state.isPreparing || state.probe !== null) return null;
  const isPutOff = state.due !== null && state.due.trigger !== 'wake' && state.notBefore > now;
  return isPutOff && state.streak !== null ? 'Backing off after a failure' : null;
}

function nextTickAt(state: AgentState): number | null {
  if (state.due?.trigger === 'wake') return state.due.dueAt;
  if (state.want !== 'running') return null;
  const next = Math.min(state.due?.dueAt ?? Infinity, state.nextIntervalAt ?? Infinity, state.nextCronAt ?? Infinity);
  return next === Infinity ? null : Math.max(next, state.notBefore);
}
