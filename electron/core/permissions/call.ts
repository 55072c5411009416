import type { Walls } from '../../../shared/sandbox/walls.ts';
import type { OwnFolders } from '../../../shared/scope/own-folders.ts';
import type { ToolRules, Verdict } from '../../../shared/scope/tool-rules.ts';

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
}

export interface CallContext {
  rules: ToolRules;
  folder: string;
  /** Where the child is now: a Bash `cd` moves it. */
  cwd: string;
  /** Absolute, or relative to the folder. */
  envFile: string | null;
  /** Likewise. */
  promptFile: string | null;
  ownFolders: OwnFolders;
  /** Absent for an agent with no sandbox. */
  walls?: Walls;
  readOnlyMcpTools: ReadonlySet<string>;
}

export interface Decision {
  verdict: Verdict;
  /** A sentence, for the person who is asked and for the agent that is refused. */
  why: string;
  /** Whether a tick that ran only such calls was idle. */
  readOnly: boolean;
  /** What "Always allow" would save. Empty where no rule can describe the call. */
  alwaysRules: string[];
  /** The input to run the call with, where only a narrower one is allowed. */
  updatedInput?: Record<string, unknown>;
}

const VERBS: Record<Verdict, string> = { allow: 'is allowed', ask: 'needs approval', off: 'is off' };

export function explain(what: string, { verdict, rule }: { verdict: Verdict; rule: string | null }): string {
  return `${what} ${VERBS[verdict]} ${rule === null || rule === what ? 'for this agent' : `by the rule ${rule}`}.`;
}

export function textField(input: Record<string, unknown>, field: string): string {
  const value = input[field];
  return typeof value === 'string' ? value : '';
}
