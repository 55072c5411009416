import type { Failure, Result } from '../../../shared/problem.ts';
import type { TrustItem } from '../../../shared/scope/trust-review.ts';
import type { Hold } from '../../../shared/status.ts';

/** The files in and around a folder from which a driver's program would run something unasked. */
export interface FolderConfiguration {
  /** The servers of the agent's folder, and all else that counts where it works. */
  read: (folder: string, workplace: string) => ConfigurationFiles;
  /** What a person must approve in one of those files, other than `.mcp.json`. */
  itemsIn: (file: string, text: string) => Item[];
  /** How an agent with this prompt can run with the files in use, while changes to others wait for a yes. */
  planFor: (inUse: ConfigurationFiles, unapproved: Item[], prompt: string) => ConfigurationPlan;
  /** A skill, a command or a subagent, which runs its commands as it loads. */
  isPromptFile: (file: string) => boolean;
  /** The file that switches this server off, or null. */
  disabledIn: (versions: ConfigurationFiles[], server: string) => string | null;
  /** Puts into `target` the instructions that the program finds above `folder`, for work below `target`. */
  copyInstructionsAbove: (
    folder: string,
    target: string,
    how: { env: Record<string, string>; rewrite: (text: string) => string },
  ) => Promise<void>;
  foldersToWatch: (folder: string, workplace: string) => string[];
  /** Calls back when `read` may give something new. Returns the function that stops it. */
  watch: (
    folders: string[],
    listeners: { onChange: () => unknown; log: (message: string) => void },
  ) => () => Promise<void>;
}

/** The text of each file that may run something, by its path in the folder. */
export type ConfigurationFiles = Record<string, string>;

export interface Item extends TrustItem {
  /** The same for the same content, however the file around it is laid out. */
  digest: string;
}

export type ConfigurationPlan =
  /** The child may read the folder's settings itself. Servers always come from the version in use. */
  | { how: 'as-usual' }
  /** The child gets these approved settings in place of the folder's, and so lacks its skills and commands. */
  | { how: 'frozen'; settings: string }
  /** Urgent where a child that is already running could run the change. */
  | { how: 'held'; isUrgent: boolean };

/** What a person has approved of `.mcp.json`. */
export interface ApprovedServers {
  /** The version to run with. A broken file with no approved version before it is a problem, never an empty one. */
  text: () => Result<string | null>;
  /** What waits for a yes. */
  hold: () => Hold | null;
  /** No child has a server of an earlier version any more. */
  applied: () => void;
  /** Approves what a person has written over `base`. `write` gives the text that it wrote. */
  save: (base: string | null, write: () => Result<string>) => Result<string>;
  /** Reads the folder now. */
  look: () => {
    textInUse: string | null;
    textOnDisk: string | null;
    /** The servers that wait for a yes. */
    waiting: string[];
    summary: string | null;
    disabledIn: (server: string) => string | null;
  };
  /** Why this server of that text may not be run, even for a test. */
  refuseTest: (server: string, text: string) => Failure | null;
}
