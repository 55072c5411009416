import type { Transcript } from '../../../shared/api/folder.ts';
import type { Spend, Tokens } from '../../../shared/ledger.ts';
import type { Failure, Result } from '../../../shared/problem.ts';
import type { Payer } from '../../../shared/status.ts';
import type { Pty, PtyCommand } from '../process/pty.ts';
import type { Spawned } from '../process/spawned.ts';
import type { Callbacks } from './calls.ts';
import type { ChildMessage } from './child-messages.ts';
import type { FolderConfiguration } from './folder-configuration.ts';
import type { DriverSecrets, Place } from './workplace.ts';

/** All of the program that an agent runs on. The rest of the core speaks of turns, calls and events. */
export interface AgentDriver {
  /** Cheap enough to call before each start, which is how an upgrade is noticed. */
  locate: () => Promise<Result<{ path: string; version: string }>>;
  /** Why this path cannot be set as the program's. */
  refusePath: (path: string) => Promise<Failure | null>;
  /** Without a child. Null when the program does not say. */
  askPayer: (program: string) => Promise<Payer | null>;
  start: (place: Place, launch: Launch, host: ChildHost) => Result<Child>;
  /** The program as a person uses it, in the agent's conversation. */
  openTerminal: (place: Place, launch: TerminalLaunch) => Promise<Result<OpenTerminal>>;
  /** Removes what a supervisor that was killed had handed to its processes. */
  removeLeftovers: () => void;
  /** A line of a child's output, less any fragment of a reply that is still being written. */
  withoutStreamedText: (line: string) => string;
  secrets: (env: Record<string, string>) => DriverSecrets;
  transcripts: Transcripts;
  configuration: FolderConfiguration;
}

interface Conversation {
  agentId: number;
  /** From `locate`. */
  program: string;
  resume: string | null;
  /** Goes on in a copy of `resume`, which stays as it is. */
  fork: boolean;
  model: string | null;
  /** An administrator decides the servers, as an earlier child has found. */
  hasManagedServers: boolean;
  /** Approved settings that stand in for the folder's own, or null where the folder's may be read. */
  frozenSettings: string | null;
}

export interface Launch extends Conversation {
  fallbackModel: string | null;
  /** The built-ins that the model is shown. */
  builtIns: string[];
  /** For a trial's child, which runs no hook, leaves no transcript, and keeps what it is handed in this folder. */
  trialFolder?: string;
}

export interface TerminalLaunch extends Conversation, Pick<PtyCommand, 'columns' | 'rows' | 'onOutput'> {
  servers: Record<string, object>;
  /** Opens on the list of MCP servers, where one can be signed in to. */
  showServers: boolean;
  /** The person has gone on to this conversation. */
  onSession: (sessionId: string) => void;
}

export interface OpenTerminal {
  pty: Pty;
  /** Once the process is gone: reports its last conversation, and removes what it was handed. */
  close: () => void;
}

export interface ChildHost extends Callbacks {
  onMessage: (message: ChildMessage) => void;
  onStderr: (text: string) => void;
  /** Each line as it came. */
  onStdout: (text: string) => void;
}

/** One warm process, which takes one turn after another. */
export interface Child extends ChildServers {
  readonly process: Pick<Spawned, 'pid' | 'exited' | 'end' | 'processes'>;
  /** Resolves once the process has exited and all its output has been handed on. */
  readonly finished: Promise<void>;
  /** It would not start, and would with `hasManagedServers`. */
  readonly foundManagedServers: boolean;
  /** Its settings have changed in a way that needs a new child. */
  isOutdated: () => boolean;
  /** Until this has succeeded, no scope is enforced and no prompt may be sent. */
  initialize: () => Promise<Result<{ findAccount: () => Promise<ChildAccount> }>>;
  send: (prompt: Prompt) => void;
  /** Each is answered as a prompt is. */
  clear: (uuid: string) => void;
  compact: (uuid: string) => void;
  /** Ends the running turn, and takes back a prompt that has not begun. */
  interrupt: () => Promise<void>;
  /** Gives it servers of these names, which `serveStandIn` answers, in place of any others. */
  standIn: (servers: string[]) => Promise<Result<unknown>>;
  /** Its running total, up to its last whole reply. */
  readTotal: () => Promise<Spend | null>;
  /** Without that of its servers and commands. */
  memoryBytes: () => Promise<number>;
}

export interface ChildAccount {
  /** Equal for children that bill the same account, and tells nothing about it. */
  key: string;
  payer: Payer;
}

export interface Prompt {
  /** Must be new each time. */
  uuid: string;
  text: string;
  /** Outside text to go with it. */
  context: string | null;
}

export interface ChildServers {
  /** Replaces its MCP servers; unchanged ones keep their process. Gives the reason for each that failed. */
  setServers: (servers: Record<string, object>) => Promise<Result<Record<string, string>>>;
  readServers: () => Promise<Result<ServerStatus[]>>;
  reconnect: (server: string) => Promise<Result<unknown>>;
  /** Takes exactly these MCP tools from the model's view. It also makes the child read its settings again. */
  hideTools: (tools: string[]) => Promise<Result<unknown>>;
  /** With no model, and with no check of the scope. Gives the text of each block of the result. */
  callTool: (tool: string, input: Record<string, unknown>, timeoutMs: number) => Promise<Result<string[]>>;
}

export interface ServerStatus {
  name: string;
  state: 'connected' | 'needs-sign-in' | 'down';
  error?: string;
  tools: { name: string; hint: 'read-only' | 'destructive' | null }[];
}

/** The program's own record of its conversations. `home` is where it keeps them. */
export interface Transcripts {
  homeOf: (env: Record<string, string>) => string;
  /** Those that were had in a folder, the latest first. `realFolder` has its links resolved. */
  list: (realFolder: string, home: string, isWanted: (sessionId: string) => boolean) => Promise<Transcript[]>;
  changedAt: (home: string, sessionId: string) => Promise<number | null>;
  /** The file that holds it. */
  find: (home: string, sessionId: string) => Promise<string | null>;
  /** From that file or a copy of it. What it writes has a path that starts with `target`. */
  excerpt: (file: string, target: string, cut: Cut) => Promise<Excerpt>;
  /** The MCP tools that the model was shown in full there. */
  toolsIn: (file: string) => Promise<ToolDefinition[]>;
  /** All that the program keeps of work in folders below this one. */
  removeUnder: (home: string, realFolder: string) => Promise<void>;
  /** Keeps it from the program's next clean-up. Fails when it is gone. */
  keep: (home: string, sessionId: string) => Promise<Result<null>>;
  /** What these conversations and their subagents have used since then. */
  usageSince: (home: string, sessionIds: string[], since: number) => Promise<TranscriptUsage>;
  /** How large the conversation is now. Null where that is not known. */
  contextTokens: (home: string, sessionId: string) => Promise<number | null>;
}

/** The point just before a prompt. */
export interface Cut {
  uuid: string | null;
  /** When it was sent, for a prompt whose uuid is not known or not found. */
  at: number;
  /** For each text that is kept. */
  rewrite: (text: string) => string;
}

export interface Excerpt {
  /** For a launch that goes on from there. Null where nothing came before. */
  resume: string | null;
  /** The MCP tools that the model was shown in full, at any point of the conversation. */
  tools: ToolDefinition[];
}

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: object;
}

export interface TranscriptUsage {
  tokens: Tokens;
  /** The program's own figure. Null when it saved none that covers these tokens, as after a SIGKILL. */
  costUsd: number | null;
  /** What the program has priced in these conversations, at any time. */
  priced: Spend;
  /** When the last reply came. */
  repliedAt: number | null;
}
