/** Where Claude Code keeps an agent's own files, outside the agent's folder. */
export interface OwnFolders {
  /** To read: what its calls and tasks have put out. */
  output: string[];
  /** To read, and to write notes in. */
  autoMemory: string[];
}

export const NO_OWN_FOLDERS: OwnFolders = { output: [], autoMemory: [] };
