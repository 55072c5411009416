import { isDeepStrictEqual } from 'node:util';
import type { EventBody, EventOf } from '../../../shared/events.ts';
import type { ToolCall } from '../permissions/call.ts';

interface Recorded {
  call: EventOf<'tool-call'>;
  result: EventOf<'tool-result'>;
  isUsed: boolean;
}

/** The calls that a tick was let make, with their answers, for one run to draw on. */
export class RecordedCalls {
  readonly #recorded: Recorded[];
  readonly #asStored: (input: ToolCall['input']) => ToolCall['input'];

  /** `asStored` gives an input as a tick's timeline would hold it. */
  constructor(events: EventBody[], asStored: (input: ToolCall['input']) => ToolCall['input']) {
    const denied = new Set(events.flatMap((event) => (event.type === 'denied' ? event.id : [])));
    const results = new Map(events.flatMap((event) => (event.type === 'tool-result' ? [[event.id, event]] : [])));
    this.#asStored = asStored;
    this.#recorded = events.flatMap((call) => {
      if (call.type !== 'tool-call' || denied.has(call.id)) return [];
      const result = results.get(call.id);
      return result ? { call, result, isUsed: false } : [];
    });
  }

  get calls(): EventOf<'tool-call'>[] {
    return this.#recorded.map(({ call }) => call);
  }

  has(call: ToolCall): boolean {
    return this.#sameAs(call).length > 0;
  }

  /** A call that the tick made several times gets those answers in order, and then the last again. */
  answer(call: ToolCall): EventOf<'tool-result'> | null {
    const same = this.#sameAs(call);
    const next = same.find(({ isUsed }) => !isUsed) ?? same.at(-1);
    if (next) next.isUsed = true;
    return next?.result ?? null;
  }

  #sameAs({ tool, input }: ToolCall): Recorded[] {
    const stored = this.#asStored(input);
    return this.#recorded.filter(({ call }) => call.tool === tool && isDeepStrictEqual(call.input, stored));
  }
}
