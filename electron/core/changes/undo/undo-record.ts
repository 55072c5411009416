import type { ChangingTurn } from '../../../../shared/api/changes.ts';
import { listedBriefly, namedTurns } from '../../../../shared/change-words.ts';
import type { UndoRow } from '../../store/undos.ts';
import { type Path, shownPath } from '../paths.ts';
import type { Plan } from './apply.ts';
import type { BranchWork } from './branch.ts';

/** Stored as JSON before the first file is written, so a new key needs a default. */
export interface UndoRecord {
  folder: string;
  turns: ChangingTurn[];
  /** Which files of which stored changes it takes back. */
  marks: { changeId: number; entryId: number; paths: Path[] }[];
  /** Of the undo, and then of its redo. */
  plan: Plan;
  plannedAt: number;
  branch: BranchWork | null;
  /** Who asked for the undo, as the agent is told. */
  by: string;
}

const MAX_FILES_TOLD = 100;

export function undoRecordOf({ body }: Pick<UndoRow, 'body'>): UndoRecord {
  return JSON.parse(body) as UndoRecord;
}

/** For the agent, which would otherwise work on from files that are gone. */
export function tellAgent(row: UndoRow): string {
  const { turns, plan, by } = undoRecordOf(row);
  const paths = plan.files.map((move) => JSON.stringify(shownPath(move.path)) + (move.new ? '' : ' (deleted)'));
  const what = `your changes of ${namedTurns(turns)}`;
  const news = row.state === 'undone' ? `${by} undid ${what}` : `The user brought back ${what}, which had been undone`;
  return `${news}: ${listedBriefly(paths, MAX_FILES_TOLD)}`;
}
