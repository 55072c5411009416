import type { OwnFolders } from '../../../shared/scope/own-folders.ts';

export interface PendingCall {
  id: string;
  tool: string;
  input: Record<string, unknown>;
  /** Where the child's shell is now, when it says. */
  cwd: string | null;
  ownFolders?: OwnFolders;
  /** It is no call of the model's: an MCP server has questions for a person. */
  isFromServer?: true;
  /** Resolves when it can no longer wait for a person, since a hook would answer in their place. */
  contested?: Promise<void>;
}

/** A call as it would run, now that every hook has seen it. */
export interface FinalCall extends PendingCall {
  prompt: OwnQuestion | null;
}

/** A confined command wants a host that its walls do not list. */
export interface HostRequest extends Pick<PendingCall, 'id' | 'contested'> {
  host: string;
}

export type CallAnswer = { allow: true; updatedInput?: Record<string, unknown> } | { allow: false; reason: string };

/** What the child asks of its host. */
export interface Callbacks {
  /** Before every tool call. It may stay open while a person decides. */
  vetCall: (call: PendingCall, withdrawn: AbortSignal) => Promise<CallAnswer>;
  /** Before every tool call too: a word for the model, which it gets with the call's result. */
  remarkOn: (call: Pick<PendingCall, 'tool' | 'input'>) => string | undefined;
  /** After `vetCall` allowed a call that the child itself asks about. It too may stay open. */
  confirmCall: (call: FinalCall, withdrawn: AbortSignal) => Promise<CallAnswer>;
  /** It may come between turns, and stay open. The child remembers a yes for as long as it lives. */
  vetHost: (request: HostRequest, withdrawn: AbortSignal) => Promise<CallAnswer>;
  /** Before the child takes in a settings file or a skill that has changed on disk. */
  mayReloadSettings: () => boolean;
  /** One JSON-RPC message for Tickwork's own MCP server. */
  serveOwnTools: (message: unknown) => object;
  /** Likewise, for a server that was named to `standIn`. */
  serveStandIn?: (server: string, message: unknown) => object;
}

/** A question of the child's own about a call, which only a person may answer. */
export interface OwnQuestion {
  why: string;
  /** It says something about the call, and not merely that somebody must approve it. */
  isWarning: boolean;
}
