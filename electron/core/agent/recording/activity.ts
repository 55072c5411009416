import type { EventOf } from '../../../../shared/events.ts';
import { oneLine } from '../../../../shared/format.ts';
import { shortToolName } from '../../../../shared/short-tool-name.ts';

const COMMAND_LENGTH = 60;

/** The calls and hooks that are running now. */
export class Activity {
  /** The ids of those that began in a turn. One that outlasts it may yet wake the model. */
  readonly hooks = new Set<string>();
  readonly #running = new Map<string, EventOf<'tool-call'>>();

  began(call: EventOf<'tool-call'>): void {
    this.#running.set(call.id, call);
  }

  hookChanged({ id, isRunning }: { id: string; isRunning: boolean }, isInTurn: boolean): void {
    if (!isRunning) this.hooks.delete(id);
    else if (isInTurn) this.hooks.add(id);
  }

  has(callId: string): boolean {
    return this.#running.has(callId);
  }

  find(callId: string): EventOf<'tool-call'> | undefined {
    return this.#running.get(callId);
  }

  ended(callId: string): EventOf<'tool-call'> | undefined {
    const call = this.#running.get(callId);
    this.#running.delete(callId);
    return call;
  }

  latestCommand(): EventOf<'tool-call'> | undefined {
    return [...this.#running.values()].findLast(({ tool }) => tool === 'Bash');
  }

  clear(): void {
    this.#running.clear();
  }

  /** `Running npm test`. */
  describe(): string | null {
    const call = [...this.#running.values()].at(-1);
    if (call === undefined) return null;
    const { command } = call.input;
    const isCommand = call.tool === 'Bash' && typeof command === 'string';
    return `Running ${isCommand ? oneLine(command, COMMAND_LENGTH) : (call.mcp?.name ?? shortToolName(call.tool))}`;
  }
}
