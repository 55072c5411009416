import type { TrialCall, TrialCell, TrialColumn } from '../../../shared/api/trials.ts';
import type { EventBody, EventOf } from '../../../shared/events.ts';
import type { Entry, Verdict } from '../../../shared/ledger.ts';
import { isMcpTool } from '../../../shared/mcp/tool-name.ts';
import type { ScratchChanges } from '../changes/scratch-store.ts';
import { capEvent } from '../journal/cap-event.ts';
import type { Journal } from '../journal/journal.ts';
import type { Store } from '../store/agent-store.ts';
import { insertCellEvent, saveCell, saveCellChanges } from '../store/trials.ts';

/** A table holds every call of every cell. */
const MAX_INPUT_TEXT = 500;
const MAX_CALLS = 1000;
const MAX_CAVEATS = 10;

type Mark = Pick<TrialCall, 'answer' | 'needsApproval'>;

interface Needs {
  id: number;
  store: Store;
  journal: Pick<Journal, 'shown'>;
  isSending: (tool: string) => boolean;
  onChange: () => void;
}

/** All that is stored of one run goes through here, and is masked as a tick's record is. */
export class Cell {
  readonly id: number;
  readonly #needs: Needs;
  #cell: TrialCell;
  /** A call may be ruled on before it is reported, or after. */
  readonly #marks = new Map<string, Mark>();
  #beganAt: number | null = null;

  constructor(cell: TrialCell, needs: Needs) {
    this.id = needs.id;
    this.#needs = needs;
    this.#cell = cell;
  }

  get costUsd(): number {
    return this.#cell.costUsd;
  }

  get hasBegun(): boolean {
    return this.#beganAt !== null;
  }

  update(changes: Partial<TrialCell>): void {
    const { store, journal, onChange } = this.#needs;
    const { calls } = changes;
    const cell = (this.#cell = { ...this.#cell, ...(calls ? changes : journal.shown(changes)) });
    store.writes.add(() => saveCell(store.database, this.id, cell), onChange);
  }

  /** Its time counts from here, as a tick's does from its prompt. */
  beginWork(): void {
    this.#beganAt = Date.now();
    this.update({ doing: 'Working' });
  }

  append(event: EventBody): void {
    const { store, journal, isSending, onChange } = this.#needs;
    const [shown, at] = [capEvent(event, (text) => journal.shown(text)), Date.now()];
    store.writes.add(() => insertCellEvent(store.database, this.id, at, shown), onChange);
    if (shown.type !== 'tool-call' || this.#cell.calls.length >= MAX_CALLS) return;
    // Until it is ruled on, nothing counts as sent.
    const mark = this.#marks.get(shown.id) ?? {
      answer: isMcpTool(shown.tool) ? 'refused' : 'ran',
      needsApproval: false,
    };
    this.update({ calls: [...this.#cell.calls, callOf(shown, mark, isSending)] });
  }

  mark(id: string, mark: Mark): void {
    this.#marks.set(id, mark);
    this.update({ calls: this.#cell.calls.map((call) => (call.id === id ? { ...call, ...mark } : call)) });
  }

  addCaveat(text: string): void {
    const [{ caveats }, shown] = [this.#cell, this.#needs.journal.shown(text)];
    if (caveats.includes(shown) || caveats.length >= MAX_CAVEATS) return;
    this.append({ type: 'notice', text });
    this.update({ caveats: [...caveats, shown] });
  }

  keepChanges({ changes, versions }: ScratchChanges): void {
    const { database, writes } = this.#needs.store;
    const sum = (key: 'added' | 'removed'): number => changes.files.reduce((total, file) => total + file[key], 0);
    writes.add(() => saveCellChanges(database, this.id, changes, versions));
    this.update({
      changes: { files: changes.files.length, added: sum('added'), removed: sum('removed'), undone: false },
    });
  }

  end(verdict: Verdict): void {
    const durationMs = this.#beganAt === null ? null : Date.now() - this.#beganAt;
    this.update({ ...verdict, state: 'ended', doing: null, durationMs });
  }
}

export function waitingCell(column: TrialColumn): TrialCell {
  const unknown = { outcome: null, reasonCode: null, reason: null, summary: null, changes: null, check: null };
  return { ...unknown, column, state: 'waiting', doing: null, costUsd: 0, durationMs: null, calls: [], caveats: [] };
}

export function recordCell(entry: Entry, events: EventBody[], isSending: Needs['isSending']): TrialCell {
  const { outcome, reasonCode, reason, summary, costUsd, changes, check, startedAt, endedAt } = entry;
  const has = (type: 'denied' | 'approved', id: string): boolean =>
    events.some((event) => event.type === type && event.id === id);
  const calls = events
    .filter((event) => event.type === 'tool-call')
    .slice(0, MAX_CALLS)
    .map((call) => {
      const mark: Mark = {
        answer: has('denied', call.id) ? 'refused' : 'ran',
        needsApproval: has('approved', call.id),
      };
      return callOf(call, mark, isSending);
    });
  const durationMs = (endedAt ?? startedAt) - startedAt;
  const ended = { state: 'ended', outcome, reasonCode, reason, summary, costUsd, changes, check } as const;
  return { ...waitingCell('record'), ...ended, durationMs, calls };
}

function callOf({ id, tool, mcp, input }: EventOf<'tool-call'>, mark: Mark, isSending: Needs['isSending']): TrialCall {
  const cut = (_key: string, value: unknown): unknown =>
    typeof value === 'string' && value.length > MAX_INPUT_TEXT
      ? `${value.slice(0, MAX_INPUT_TEXT).toWellFormed()}…`
      : value;
  const shown = JSON.parse(JSON.stringify(input), cut) as TrialCall['input'];
  return { id, tool, ...(mcp && { mcp }), input: shown, isSent: isSending(tool), ...mark };
}
