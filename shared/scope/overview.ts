import type { Problem } from '../problem.ts';
import type { ToolRules } from './tool-rules.ts';

/** All that an agent can do. A tool's verdict is not repeated here: `rulingByName(rules, tool.name)` gives it. */
export interface ScopeOverview {
  rules: ToolRules;
  /** Those in use and those in the file, in the file's order. */
  servers: ServerView[];
  builtIns: ToolView[];
  file: McpFileView;
  /** What waits for a person's yes, in a sentence, or null. `trust.review` has the details. */
  trustSummary: string | null;
}

export type ServerState =
  | 'connected'
  | 'connecting'
  /** It cannot start, has died, or its entry is wrong. */
  | 'failed'
  | 'needs-sign-in'
  | 'disabled'
  /** Added outside Tickwork and not yet accepted. */
  | 'unapproved'
  /** The agent has no child now, so nothing is known. */
  | 'not-running';

export interface ServerView {
  name: string;
  /** Its command line or URL as written, with secrets masked. */
  summary: string;
  state: ServerState;
  /** The settings file whose `disabledMcpjsonServers` keeps it off. */
  disabledIn: string | null;
  /** For `failed` and `needs-sign-in`. */
  problem: Problem | null;
  /** When Tickwork next tries to reconnect. */
  retryAt: number | null;
  /** Ticks go on while it is down. Set through the agent's `optionalServers`. */
  optional: boolean;
  /** As last seen, by the child or by Test. */
  tools: ToolView[];
}

export interface ToolView {
  /** As rules name it: `Bash`, `mcp__inbox__list_dms`. */
  name: string;
  /** As its server names it: `list_dms`. */
  label: string;
  /** The child reports none, so an MCP tool has one only once its server has passed Test. */
  description: string | null;
  /** What the tool says of itself. For the user's own mark, see `isMarkedReadOnly`. */
  hint: 'read-only' | 'destructive' | 'runs-commands' | null;
  /** Calls that were let through. */
  calls: number;
  lastCalledAt: number | null;
  /** Its server added it after it was first seen. Cleared by `scope.acknowledge`. */
  isNew: boolean;
}

export interface McpFileView {
  path: string;
  /** Exactly as on disk, secrets included: cover `secretSpans(text)` before showing it. Null without a file. */
  text: string | null;
  /** Why the file cannot be read at all. It must then not be offered for editing. */
  problem: Problem | null;
  /** False while the agent carries on with an earlier version. */
  isApplied: boolean;
  /** The file outside the folder that holds the values of these variables. */
  keptSecrets: { path: string; names: string[] };
}

export type ListedTool = Pick<ToolView, 'name' | 'label' | 'description' | 'hint'>;

export type ServerTest =
  | { passed: true; tools: ListedTool[]; /** Its own name and version. */ serverInfo: string | null }
  | { passed: false; problem: Problem; /** The end of it, with secrets masked. */ stderr: string };
