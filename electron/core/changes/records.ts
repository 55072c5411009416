import type { ChangeScope, ChangingTurn, Commit, UndoReport } from '../../../shared/api/changes.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { selectEntries } from '../store/entries.ts';
import { listTurnChanges, type TurnChangeRow } from '../store/turn-changes.ts';
import type { Difference, FileChange } from './diff/difference.ts';
import type { Path } from './paths.ts';
import { Trouble } from './trouble.ts';

export interface RecordedFile extends FileChange {
  isPlainlyWritten: boolean;
}

/** Stored as JSON, so a new key needs a default. */
export interface RecordBody extends Difference {
  folder: string;
  files: RecordedFile[];
  /** The commit that was checked out as the turn began. */
  head: string | null;
  commits: Commit[];
  beyondReach: UndoReport['beyondReach'];
}

/** What one turn did to the files. */
export interface TurnRecord extends RecordBody {
  id: number;
  turn: ChangingTurn;
  undone: Set<Path>;
}

export function recordOf({ id, entryId, kind, number, startedAt, undonePaths, body }: TurnChangeRow): TurnRecord {
  const undone = new Set(JSON.parse(undonePaths) as Path[]);
  return { ...(JSON.parse(body) as RecordBody), id, turn: { id: entryId, kind, number, startedAt }, undone };
}

/** Oldest first. An agent may have moved, and only what it did in its latest folder is given. */
export function readRecords({ database, agentId }: AgentStore, scope: ChangeScope): TurnRecord[] {
  const records = listTurnChanges(database, agentId, scope).map(recordOf);
  if (records.length > 0 || scope.kind !== 'turn' || scope.entryId === undefined) {
    return records.filter(({ folder }) => folder === records.at(-1)?.folder);
  }
  const [entry] = selectEntries(database, 'WHERE id = ? AND agent_id = ?', scope.entryId, agentId);
  if (entry?.changes?.files === 0) return [];
  if (entry === undefined) {
    const cause = `The agent has no tick with the id ${String(scope.entryId)}.`;
    throw new Trouble('no-such-tick', cause, 'Take the `id` that `tickwork ticks --json` gives.');
  }
  const why = entry.changes ? 'Its snapshots were pruned' : 'It is still running, or no snapshot was taken of it';
  throw new Trouble('no-changes', `${why}, so what it changed is not known.`, 'Choose another tick.');
}

export function turnsOf(records: TurnRecord[]): ChangingTurn[] {
  return [...new Map(records.map(({ turn }) => [turn.id, turn])).values()].toSorted((a, b) => a.id - b.id);
}

export function notCoveredIn(records: TurnRecord[]): TurnRecord['notCovered'] {
  return [...new Map(records.flatMap(({ notCovered }) => notCovered).map((item) => [item.path, item])).values()];
}
