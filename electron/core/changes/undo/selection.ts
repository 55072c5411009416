import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { UndoRequest } from '../../../../shared/api/changes.ts';
import { namedTurns } from '../../../../shared/change-words.ts';
import type { AgentStore } from '../../store/agent-store.ts';
import { listTurnChangesFrom } from '../../store/turn-changes.ts';
import { pathsOf } from '../diff/difference.ts';
import { foldersAbove, isAtOrUnder, shownPath } from '../paths.ts';
import { readRecords, recordOf, type TurnRecord, turnsOf } from '../records.ts';
import { Trouble } from '../trouble.ts';

export interface Selection {
  folder: string;
  /** Oldest first, each with only the files and folders that are to be taken back. */
  records: TurnRecord[];
}

const SEE_DIFF = '`tickwork diff` shows what a tick changed.';

export function select(store: AgentStore, { entryId, andLater, paths }: UndoRequest): Selection {
  const own = readRecords(store, { kind: 'turn', ...(entryId !== undefined && { entryId }) });
  const [first] = own;
  const later = andLater ? listTurnChangesFrom(store.database, store.agentId, first?.id ?? 0).map(recordOf) : own;
  // The turn itself may have changed nothing.
  const all = first || entryId === undefined ? later : later.filter(({ turn }) => turn.id > entryId);
  const folder = all[0]?.folder;
  if (folder === undefined || all.every(({ files }) => files.length === 0)) {
    const whose = entryId === undefined ? 'No tick has changed a file' : 'That tick changed no file';
    throw new Trouble('no-changes', `${whose}, so there is nothing to undo.`, SEE_DIFF);
  }
  const inFolder = all.filter((record) => record.folder === folder);
  const chosen = paths ? narrowed(inFolder, paths, folder) : inFolder;
  const records = chosen
    .map((record) => ({ ...record, files: record.files.filter(({ path }) => !record.undone.has(path)) }))
    .filter((record, index) => record.files.length > 0 || (!paths && inFolder[index]?.files.length === 0));
  if (records.every(({ files }) => files.length === 0)) {
    const remedy = 'Name an earlier tick, or bring this one back with `tickwork redo`.';
    throw new Trouble('no-changes', `That is already undone, in ${namedTurns(turnsOf(chosen))}.`, remedy);
  }
  return { folder, records };
}

function narrowed(records: TurnRecord[], paths: string[], folder: string): TurnRecord[] {
  const asked = paths.map((path) =>
    relative(folder, isAbsolute(path) ? path : resolve(folder, path)).replaceAll(sep, '/'),
  );
  if (asked.includes('')) return records;
  const known = new Set(
    records
      .flatMap(({ files }) => files.flatMap(pathsOf))
      .flatMap((path) => [path, ...foldersAbove(path)])
      .map(shownPath),
  );
  const unknown = paths.find((_, index) => !known.has(asked[index] ?? ''));
  if (unknown !== undefined) throw new Trouble('no-such-file', `${unknown} is not among the changed files.`, SEE_DIFF);

  const wanted = new Set(asked);
  const isWanted = (path: string): boolean => isAtOrUnder(shownPath(path), wanted);
  return records.map((record) => {
    const files = record.files.filter((file) => pathsOf(file).some(isWanted));
    const above = new Set(files.flatMap(pathsOf).flatMap(foldersAbove));
    return { ...record, files, folders: record.folders.filter(({ path }) => above.has(path) || isWanted(path)) };
  });
}
