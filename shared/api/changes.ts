import { z } from 'zod';
import type { Hunk, ToolImage } from '../events.ts';
import type { Entry } from '../ledger.ts';
import { agentParams, answering, waitingParams } from './method.ts';

export interface ChangedFile {
  /** From the agent's folder, with `/` on every system. */
  path: string;
  status: 'added' | 'changed' | 'deleted' | 'renamed';
  /** Of a renamed file. */
  oldPath: string | null;
  /** Lines. Both are 0 for a binary file. */
  added: number;
  removed: number;
  isBinary: boolean;
  /** A file such as `.env`, whose contents are never shown. */
  isPrivate: boolean;
  /** False where no call of the agent plainly wrote it: a script did, or a person while the turn ran. */
  isPlainlyWritten: boolean;
  isUndone: boolean;
}

export const NOT_COVERED_REASONS = {
  'too-large': 'too large',
  ignored: 'ignored by git',
  repository: "a repository's own data",
  unreadable: 'unreadable',
  special: 'neither a file nor a link',
  'moved-in': 'moved in from where there is no copy',
  remains: 'may be all that is left of something with no copy',
} as const;

/** Something that changed, and of which there is no copy. An undo leaves it alone. A folder's path ends in `/`. */
export interface NotCovered {
  path: string;
  reason: keyof typeof NOT_COVERED_REASONS;
  /** It was deleted, and no undo brings it back. */
  isGone?: boolean;
}

export interface Commit {
  hash: string;
  subject: string;
  at: number;
}

export type ChangingTurn = Pick<Entry, 'id' | 'kind' | 'number' | 'startedAt'>;

export interface ChangeSet {
  /** Oldest first. */
  turns: ChangingTurn[];
  /** By path. */
  files: ChangedFile[];
  notCovered: NotCovered[];
  /** Oldest first. */
  commits: Commit[];
}

/** `mode` is the permission bits, such as 0o644. */
export type FileContent = { bytes: number; mode: number } & (
  | { kind: 'text'; text: string }
  | { kind: 'image'; image: ToolImage }
  | { kind: 'link'; target: string }
  | { kind: 'binary' }
  | { kind: 'too-large' }
);

export interface FileVersions {
  /** Null where the file does not exist. Secrets are masked. */
  old: FileContent | null;
  new: FileContent | null;
  /** Where anything was masked. Two masked lines may read alike although they differ, and these still show it. */
  maskedHunks: Hunk[] | null;
}

export interface UndoFile extends Pick<ChangedFile, 'path' | 'isPlainlyWritten'> {
  /** `merge` keeps what was changed in it later, and `overwrite`, which takes `force`, does not. */
  action: 'restore' | 'delete' | 'merge' | 'overwrite';
}

export interface UndoConflict {
  path: string;
  /** Follows the path: `was changed later, in the same lines`. */
  reason: string;
  canForce: boolean;
}

/** For commands that may have run outside the sandbox. */
export const ANY_HOST = '*';

export interface UndoReport {
  /** False for a preview, and where there are conflicts. Then nothing has changed. */
  isDone: boolean;
  turns: ChangingTurn[];
  files: UndoFile[];
  conflicts: UndoConflict[];
  notCovered: NotCovered[];
  /** What those turns committed. No commit is ever removed. */
  commits: Commit[];
  /** In a worktree: the branch on which a new commit brings it into agreement with the files. */
  branch: string | null;
  /** What no undo takes back. */
  beyondReach: {
    mcpCalls: { server: string; name: string; count: number }[];
    /** Named by a call, or allowed by a person meanwhile. */
    hosts: string[];
    /** Others that its commands were free to reach, or `ANY_HOST`. */
    openHosts: string[];
  };
}

const scope = z.discriminatedUnion('kind', [
  /** A tick, a message or a background turn. Without an id, the last that changed a file. */
  z.strictObject({ kind: z.literal('turn'), entryId: z.int().optional() }),
  z.strictObject({ kind: z.literal('unreviewed') }),
  z.strictObject({ kind: z.literal('since'), at: z.number() }),
]);
export type ChangeScope = z.infer<typeof scope>;

const undoParams = waitingParams.extend({
  /** Without it, the last turn that changed a file. */
  entryId: z.int().optional(),
  /** Every later turn too, which gives the files as they were before this one. */
  andLater: z.boolean().default(false),
  /** Only these files, or what is in these folders. */
  paths: z.array(z.string().min(1)).min(1).optional(),
  /** Overwrites later changes that conflict. A redo brings them back. */
  force: z.boolean().default(false),
});
export type UndoRequest = Omit<z.output<typeof undoParams>, 'agentId' | 'whileConnected'>;

export const changeMethods = {
  'changes.list': answering<ChangeSet>()(agentParams.extend({ scope })),
  'changes.file': answering<FileVersions>()(agentParams.extend({ scope, path: z.string() })),
  /** For `git apply`. In base64, since a file may be in any encoding. */
  'changes.patch': answering<{ base64: string }>()(agentParams.extend({ scope })),
  /** Up to the last of the `turns` that the user was shown, so that a later one stays unreviewed. */
  'changes.markReviewed': answering<null>()(agentParams.extend({ throughEntryId: z.int() })),
  'changes.previewUndo': answering<UndoReport>()(undoParams),
  /** Answers once a running turn has ended and the undo is over. */
  'changes.undo': answering<UndoReport>()(undoParams),
  /** Takes back the latest undo, or the latest that concerned this turn. */
  'changes.redo': answering<UndoReport>()(waitingParams.extend({ entryId: z.int().optional() })),
};
