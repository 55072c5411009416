import type { EventBody, EventOf } from '../../../../shared/events.ts';
import type { EndedCall } from '../../interfaces/tick-stage.ts';
import type { OpenTurn } from './open-turn.ts';

/** Gives the function that takes each event of a turn, and joins each result to its call. */
export function endedCalls(
  onEnded: (turn: OpenTurn, call: EndedCall) => void,
): (turn: OpenTurn, event: EventBody) => void {
  const running = new WeakMap<OpenTurn, Map<string, { call: EventOf<'tool-call'>; at: number }>>();
  return (turn, event) => {
    if (event.type === 'tool-call') {
      const calls = running.get(turn) ?? new Map<string, { call: EventOf<'tool-call'>; at: number }>();
      running.set(turn, calls.set(event.id, { call: event, at: performance.now() }));
    } else if (event.type === 'tool-result') {
      const { call, at = 0 } = running.get(turn)?.get(event.id) ?? {};
      running.get(turn)?.delete(event.id);
      if (call === undefined) return;
      const isReadOnly = turn.call(call.id, call.tool).readOnly ?? true;
      onEnded(turn, { call, result: event, isReadOnly, durationMs: performance.now() - at });
    }
  };
}
