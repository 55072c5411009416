import type { ChangeSet, FileVersions } from '../../../shared/api/changes.ts';
import type { EntryItem } from '../../../shared/api/timeline.ts';
import type { CellAddress, Trial, TrialCell, TrialRow, TrialSummary } from '../../../shared/api/trials.ts';
import { type Entry, NO_SPEND } from '../../../shared/ledger.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import type { Diffs } from '../changes/diff/diffs.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { listEvents } from '../store/events.ts';
import { findSentTick } from '../store/tick-inputs.ts';
import {
  entryIdOf,
  findCellId,
  listCellEvents,
  listTrials,
  readCellChanges,
  readCellFile,
  readTrial,
} from '../store/trials.ts';

const MAX_EVENTS = 2000;
const NO_SUCH_TRIAL = fail('no-such-trial', 'The agent has no such trial, or no longer has it.', 'Choose another.');
const NO_SUCH_CELL = fail('no-such-cell', 'That trial has no such run.', 'Choose one from its table.');

/** What an agent's trials have found, as a person may see it. */
export class TrialResults {
  readonly #store: AgentStore;
  readonly #diffs: Pick<Diffs, 'list' | 'file'>;

  constructor(store: AgentStore, diffs: Pick<Diffs, 'list' | 'file'>) {
    this.#store = store;
    this.#diffs = diffs;
  }

  list(): TrialSummary[] {
    return listTrials(this.#store.database, this.#store.agentId);
  }

  get(trialId: number): Result<Trial> {
    const trial = readTrial(this.#store.database, this.#store.agentId, trialId);
    return trial ? ok(trial) : NO_SUCH_TRIAL;
  }

  timeline(address: CellAddress): Result<EntryItem> {
    const { database, agentId } = this.#store;
    const found = this.#find(address);
    if (!found.ok) return found;
    const { id, trial, row, cell } = found.value;
    if (cell.column === 'record') {
      const entry = findSentTick(database, agentId, row.tick.id);
      if (!entry) return fail('no-such-tick', 'That tick is no longer in the history.', 'Pin a tick to keep it.');
      return ok({ type: 'entry', entry, ...listEvents(database, { entryId: entry.id, limit: MAX_EVENTS }) });
    }
    const events = listCellEvents(database, id);
    const startedAt = events[0]?.at ?? trial.startedAt;
    const { outcome, reasonCode, reason, summary, costUsd, changes, check } = cell;
    const entry: Entry = {
      ...NO_SPEND,
      ...row.tick,
      outcome,
      reasonCode,
      reason,
      summary,
      costUsd,
      changes,
      check,
      id: entryIdOf(id),
      agentId,
      kind: 'tick',
      count: 1,
      sessionId: null,
      promptVersion: null,
      dueAt: startedAt,
      startedAt,
      endedAt: cell.state === 'ended' ? startedAt + (cell.durationMs ?? 0) : null,
    };
    return ok({ type: 'entry', entry, events, hasEarlierEvents: false });
  }

  async changes(address: CellAddress): Promise<Result<ChangeSet>> {
    const found = this.#find(address);
    if (!found.ok) return found;
    if (address.column === 'record') return this.#diffs.list({ kind: 'turn', entryId: address.tickId });
    return ok(readCellChanges(this.#store.database, found.value.id));
  }

  async file(address: CellAddress, path: string): Promise<Result<FileVersions>> {
    const found = this.#find(address);
    if (!found.ok) return found;
    if (address.column === 'record') return this.#diffs.file({ kind: 'turn', entryId: address.tickId }, path);
    const versions = readCellFile(this.#store.database, found.value.id, path);
    return versions ? ok(versions) : fail('no-such-file', `The run kept no change to ${path}.`, 'Choose another file.');
  }

  #find(address: CellAddress): Result<{ id: number; trial: Trial; row: TrialRow; cell: TrialCell }> {
    const trial = this.get(address.trialId);
    if (!trial.ok) return trial;
    const row = trial.value.rows.find(({ tick }) => tick.id === address.tickId);
    const cell = row?.cells.find(({ column }) => column === address.column);
    if (!row || !cell) return NO_SUCH_CELL;
    return ok({ id: findCellId(this.#store.database, address), trial: trial.value, row, cell });
  }
}
