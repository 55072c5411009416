import { z } from 'zod';
import { type Agent, definitionSchema } from '../agent/definition.ts';
import type { Result } from '../problem.ts';
import { agentParams, answering } from './method.ts';

/** One of the user's own Claude Code conversations. */
export interface Transcript {
  sessionId: string;
  /** Its name, or else its first prompt. */
  title: string;
  changedAt: number;
}

/** Each file is null where the folder has none. */
export interface FolderFacts {
  /** The names of the servers in `.mcp.json`. */
  servers: Result<string[]> | null;
  /** The names in `.env`. Their values stay in the core. */
  variables: Result<string[]> | null;
  /** The length of `CLAUDE.md`. */
  instructionLines: Result<number> | null;
  isInRepository: boolean;
  /** The command that seems to run its tests. */
  check: string | null;
  /** The latest first, less those of Tickwork's agents. */
  transcripts: Transcript[];
}

export const folderMethods = {
  /** Only reads: no server, hook or command of the folder's is run. */
  'folder.inspect': answering<FolderFacts>()(z.strictObject({ folder: z.string() })),
  /** The absolute path of the agent's workplace, or of a file in it. It fails where that is gone. */
  'folder.locate': answering<string>()(agentParams.extend({ path: z.string().optional() })),
  /** `agents.create`, for an agent that begins with a copy of one of its folder's conversations. */
  'agents.fork': answering<Agent>()(z.strictObject({ definition: definitionSchema, sessionId: z.uuid() })),
};
