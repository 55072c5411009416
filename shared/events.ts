import type { SandboxStop } from './sandbox/walls.ts';

import type { CheckEvent } from './checks.ts';

/** A hunk of a unified diff. Each line starts with ` `, `-` or `+`. */
export interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
  /** On the last hunk of a diff that was too long to keep: the changed lines that are missing from it. */
  notKept?: { added: number; removed: number };
}

export interface ToolImage {
  mediaType: string;
  base64: string;
}

/** Who or what refused a call. */
export type Refuser = 'person' | 'scope' | 'timeout' | 'claude';

/** What happens inside a turn. `parentId` is the call that started the subagent whose event this is. */
export type EventBody =
  /** A person's message, or what woke a tick. A tick's prompt is found by its version. */
  | { type: 'message'; from: 'person' | 'trigger'; text: string }
  | { type: 'text'; text: string; parentId?: string }
  | { type: 'thinking'; text: string; parentId?: string }
  | {
      type: 'tool-call';
      id: string;
      /** As rules name it: `Bash`, `mcp__inbox__list_dms`. */
      tool: string;
      /** For an MCP tool, its server and its own name. */
      mcp?: { server: string; name: string };
      input: Record<string, unknown>;
      parentId?: string;
    }
  | {
      type: 'tool-result';
      id: string;
      isError: boolean;
      text: string;
      images?: ToolImage[];
      /** For a call that changed a file. */
      edit?: { path: string; hunks: Hunk[] };
      parentId?: string;
    }
  /** A person let this call run. A call that a rule allows leaves no such event. */
  | { type: 'approved'; id: string; tool: string; always: boolean }
  | { type: 'denied'; id: string; tool: string; by: Refuser; reason: string }
  /** A background command or subagent. `id` is the call that started it. */
  | { type: 'task'; id: string | null; status: string; text: string }
  | { type: 'retry'; attempt: number; maxAttempts: number; delayMs: number; error: string; httpStatus: number | null }
  | { type: 'compaction'; trigger: string; tokensBefore: number; tokensAfter: number | null }
  /** The child's model, version and tools. Stored only when they change. */
  | { type: 'init'; model: string; version: string; tools: string[] }
  /** Why the turn ended, in the CLI's word: `completed`, `aborted_tools`, `api_error`. */
  | { type: 'result'; exitReason: string; isError: boolean; error?: string }
  | CheckEvent
  | { type: 'stderr'; text: string }
  /** Tickwork's own remark, such as a line that was too long to read, or what the sandbox stopped in a call. */
  | { type: 'notice'; text: string; allowedHost?: string; stop?: SandboxStop & { callId: string | null } }
  | { type: 'unknown'; name: string; raw: string };

export type EventOf<Type extends EventBody['type']> = Extract<EventBody, { type: Type }>;

/** `seq` grows across all agents and is never reused. */
export type TimelineEvent = EventBody & { seq: number; entryId: number; at: number };

/** The block that the model is writing now, or what a check is printing. It is never stored. */
export interface LiveText {
  entryId: number;
  kind: 'text' | 'thinking' | 'output';
  text: string;
}
