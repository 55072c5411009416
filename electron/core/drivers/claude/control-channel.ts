import { z } from 'zod';
import { fail, type Failure, ok, type Result } from '../../../../shared/problem.ts';

const controlLineSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('control_response'),
    response: z.object({
      subtype: z.string(),
      request_id: z.string(),
      response: z.unknown().optional(),
      error: z.string().optional(),
    }),
  }),
  z.object({ type: z.literal('control_request'), request_id: z.string(), request: z.unknown() }),
  z.object({ type: z.literal('control_cancel_request'), request_id: z.string() }),
]);

/** Answers a request of the child's. Null where we know no answer. It must not reject. */
export type RequestHandler = (request: unknown, withdrawn: AbortSignal) => Promise<object | null>;

/** Requests and answers in both directions, over the child's stdin and stdout. */
export class ControlChannel {
  readonly #write: (message: object) => void;
  readonly #handle: RequestHandler;
  readonly #asked = new Map<string, (answer: Result<unknown>) => void>();
  readonly #answering = new Map<string, AbortController>();
  #lastId = 0;
  #closed = false;

  constructor(write: (message: object) => void, handle: RequestHandler) {
    this.#write = write;
    this.#handle = handle;
  }

  /** Fails when the child refuses, answers in another shape, or ends first. */
  async request<Schema extends z.ZodType>(
    request: { subtype: string } & Record<string, unknown>,
    schema: Schema,
  ): Promise<Result<z.output<Schema>>> {
    if (this.#closed) return childEnded();
    const id = `tickwork-${String(++this.#lastId)}`;
    const answer = await new Promise<Result<unknown>>((resolve) => {
      this.#asked.set(id, resolve);
      this.#write({ type: 'control_request', request_id: id, request });
    });
    if (!answer.ok) return answer;
    const parsed = schema.safeParse(answer.value);
    return parsed.success
      ? ok(parsed.data)
      : fail('claude-unreadable', `claude answered ${request.subtype} in an unknown form.`, 'Update Tickwork.');
  }

  /** False when the line is no control traffic. */
  receive(line: unknown): boolean {
    const message = controlLineSchema.safeParse(line).data;
    switch (message?.type) {
      case undefined:
        return false;
      case 'control_response': {
        const { request_id: id, subtype, response, error = 'No reason given.' } = message.response;
        this.#asked.get(id)?.(
          subtype === 'success' ? ok(response) : fail('claude-refused', error, 'Restart the agent.'),
        );
        this.#asked.delete(id);
        return true;
      }
      case 'control_request':
        void this.#answer(message.request_id, message.request);
        return true;
      case 'control_cancel_request':
        this.#answering.get(message.request_id)?.abort();
        return true;
    }
  }

  close(): void {
    this.#closed = true;
    for (const resolve of this.#asked.values()) resolve(childEnded());
    this.#asked.clear();
    for (const answering of this.#answering.values()) answering.abort();
  }

  async #answer(id: string, request: unknown): Promise<void> {
    const withdrawal = new AbortController();
    this.#answering.set(id, withdrawal);
    const response = await this.#handle(request, withdrawal.signal);
    this.#answering.delete(id);
    if (withdrawal.signal.aborted) return;
    this.#write({
      type: 'control_response',
      response:
        response === null
          ? { subtype: 'error', request_id: id, error: 'Tickwork does not handle this request.' }
          : { subtype: 'success', request_id: id, response },
    });
  }
}

function childEnded(): Failure {
  return fail('claude-ended', 'The claude process ended before it answered.', 'Try again.');
}
