import { SECOND_MS } from '../../../shared/duration.ts';
import type { EventOf } from '../../../shared/events.ts';
import { oneLine } from '../../../shared/format.ts';
import type { Entry } from '../../../shared/ledger.ts';
import { findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import { shortToolName } from '../../../shared/short-tool-name.ts';
import { digestOf } from '../files/digest.ts';
import type { EndedCall, TickStage } from '../interfaces/tick-stage.ts';
import type { Journal } from '../journal/journal.ts';
import { printOf } from './steady-text.ts';

export interface RepeatsNeeds {
  journal: Pick<Journal, 'append'>;
  limit: () => number | null;
  hasBackgroundTasks: () => boolean;
  onStuck: (reason: string) => void;
}

type Call = Pick<EventOf<'tool-call'>, 'tool' | 'input'>;

/** The latest calls of the main thread, or of one subagent. */
interface Thread {
  latest: { call: string; result: string; name: string }[];
  /** At each index, how many calls in a row were the same as the one that many and one more before them. */
  echoes: number[];
}

const LONGEST_CYCLE = 4;
const PAUSES = /(^|[\s;&|(])(sleep|wait|Start-Sleep)($|[\s;)])|\s--(watch|wait)\b|\brun watch\b/;
const WAITING_TOOL = /wait|sleep|^TaskOutput$/i;
const LOOKS_AT_TASK = /^\s*(cat|tail|ps|pgrep|jobs|ls|test|curl)\b/;
/** A server that takes this long to give the same answer is waiting for news. */
const LONG_POLL_MS = 5 * SECOND_MS;

/** Notices a tick that makes the same call with the same result, or a short cycle of them, over and over. */
export class Repeats implements TickStage {
  readonly #needs: RepeatsNeeds;
  #tick: { entry: Entry; threads: Map<string | undefined, Thread>; isTold: boolean } | null = null;

  constructor(needs: RepeatsNeeds) {
    this.#needs = needs;
  }

  begin(entry: Entry): void {
    this.#tick = entry.kind === 'tick' ? { entry, threads: new Map(), isTold: false } : null;
  }

  called(ended: EndedCall): void {
    const { call, result } = ended;
    const limit = this.#needs.limit();
    if (this.#tick === null || limit === null) return;
    const { threads } = this.#tick;
    if (this.#isWaiting(ended)) {
      threads.delete(call.parentId);
      return;
    }
    const { latest, echoes } = threads.get(call.parentId) ?? { latest: [], echoes: [] };
    const images = (result.images ?? []).map(({ base64 }) => digestOf(base64));
    const made = { call: keyOf(call), result: [printOf(result.text), ...images].join(), name: nameOf(call) };
    const thread = {
      latest: [made, ...latest].slice(0, LONGEST_CYCLE),
      echoes: latest.map((earlier, index) =>
        earlier.call === made.call && earlier.result === made.result ? (echoes[index] ?? 0) + 1 : 0,
      ),
    };
    threads.set(call.parentId, thread);
    const cycle = cycleIn(thread, limit);
    if (cycle === null) return;
    const names = cycle.map(({ name }) => name).join(', then ');
    this.#needs.onStuck(`Stuck: ${names}, ${String(limit)} times with the same result`);
  }

  /** To go with the result of this call, once in a tick: when the call brings a cycle to half of the limit. */
  warningFor(call: Call): string | undefined {
    const limit = this.#needs.limit();
    const tick = this.#tick;
    if (tick === null || tick.isTold || limit === null) return undefined;
    const half = Math.max(2, Math.ceil(limit / 2));
    const key = keyOf(call);
    const isHalfWay = [...tick.threads.values()].some(({ latest, echoes }) =>
      latest.some((earlier, index) => earlier.call === key && roundsOf((echoes[index] ?? 0) + 1, index + 1) >= half),
    );
    if (!isHalfWay) return undefined;
    tick.isTold = true;
    const text = `Told the agent that it is repeating itself: ${nameOf(call)}, ${String(half)} times`;
    this.#needs.journal.append(tick.entry, { type: 'notice', text });
    return (
      `Tickwork: you are repeating the same call with the same result (${String(half)} times now), and seem stuck. ` +
      `Try something else, or stop and say what is in the way. At ${String(limit)} repeats this tick is ended. ` +
      'If you are waiting for something, sleep between the calls.'
    );
  }

  ended(): void {
    this.#tick = null;
  }

  #isWaiting({ call: { tool, input, mcp }, durationMs }: EndedCall): boolean {
    const command = tool === 'Bash' ? String(input.command) : '';
    if (PAUSES.test(command) || WAITING_TOOL.test(mcp?.name ?? tool)) return true;
    if (mcp && durationMs >= LONG_POLL_MS) return true;
    return this.#needs.hasBackgroundTasks() && (findBuiltIn(tool)?.effect === 'reads' || LOOKS_AT_TASK.test(command));
  }
}

/** The calls, in order, of the shortest cycle that has gone round so many times. */
function cycleIn({ latest, echoes }: Thread, rounds: number): Thread['latest'] | null {
  const index = echoes.findIndex((count, each) => roundsOf(count, each + 1) >= rounds);
  return index === -1 ? null : latest.slice(0, index + 1).toReversed();
}

function roundsOf(echoes: number, length: number): number {
  return 1 + Math.floor(echoes / length);
}

/** The model words a command's description anew each time. */
function keyOf({ tool, input }: Call): string {
  return digestOf([tool, tool === 'Bash' ? input.command : input]);
}

function nameOf({ tool, input }: Call): string {
  return tool === 'Bash' ? `\`${oneLine(String(input.command), 80)}\`` : shortToolName(tool);
}
