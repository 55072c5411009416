import type { ChangeCounts, Entry } from '../../../shared/ledger.ts';

export interface ChangedPath {
  path: string;
  existedBefore: boolean;
}

/** What checks need to know of an agent's files. A state is equal for equal files, and null without snapshots. */
export interface Files {
  state: () => Promise<string | null>;
  /** Of the turn whose stages are running. */
  around: (turn: Entry) => { before: string; after: string; files: ChangedPath[] } | null;
  counts: (turn: Entry) => ChangeCounts | null;
  between: (from: string, to: string) => Promise<(ChangedPath & { isIgnored: boolean })[] | null>;
  /** Equal for two states that differ in no other files than these. */
  without: (state: string, paths: Set<string>) => Promise<string>;
  /** What this writes is in no diff. */
  unseen: <Value>(work: () => Promise<Value>) => Promise<Value>;
  /** Takes back the turn whose stages are running. Gives why it could not. */
  undo: (turn: Entry) => Promise<string | null>;
  /** Takes back that undo. False if it could not. */
  redo: (turn: Entry) => Promise<boolean>;
}
