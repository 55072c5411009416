import type { CallRecords } from '../../permissions/call-vetter.ts';
import type { Recorder } from './recorder.ts';
import type { Turns } from './turns.ts';

export function callRecords(turns: Turns, recorder: Recorder): CallRecords {
  return {
    beforeCall: (callId) => recorder.beforeCall(callId),
    callRecord: (callId, tool) => turns.ofCall(callId).call(callId, tool),
    entryIdOf: (callId) => turns.ofCall(callId).entry.id,
    record: (event) => {
      if (event.type === 'approved') turns.append(turns.ofCall(event.id), event);
      else recorder.receive({ type: 'event', event });
    },
  };
}
