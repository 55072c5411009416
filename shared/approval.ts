import type { Hunk } from './events.ts';
import { shortToolName } from './short-tool-name.ts';
import { revealHidden } from './timeline/describe-call.ts';

/** A call that waits for a person. */
export interface Approval {
  id: string;
  agentId: number;
  entryId: number;
  /** The id of its `tool-call` event. */
  callId: string;
  tool: string;
  input: Record<string, unknown>;
  /** Why it asks. */
  why: string;
  /** The rules that "Always allow" would save; empty where no rule could cover the call. */
  alwaysRules: string[];
  askedAt: number;
  /** When it is denied for want of an answer. */
  expiresAt: number | null;
  /** It was denied unanswered. Allowing it now means "Allow and retry", and denying it dismisses it. */
  expired?: boolean;
  /** For a call that would change a file. */
  edit?: { path: string; hunks: Hunk[] };
  /** For a command that starts several. A last `…` stands for those that cannot be told. */
  programs?: string[];
  /** For the agent's own questions: allow with `answers`. */
  questions?: Question[];
  /** For a command that no sandbox would hold. */
  unconfined?: true;
  /** For a running command that wants a host. "Always allow" then saves `alwaysRules` under `sandbox.hosts`. */
  host?: WantedHost;
}

export interface WantedHost {
  name: string;
  /** Null for one that runs in the background. */
  command: string | null;
  /** For a package manager's host: all such hosts, which an answer with `preset` saves. */
  preset: string[] | null;
}

export interface Question {
  question: string;
  header: string;
  options: { label: string; description: string }[];
  multiSelect: boolean;
}

/** A request for a host shows one command, and a yes is not only for that. */
export const REACH_OF_A_HOST = 'Once allowed, any command can reach that host until the tick ends.';

/** What a headline calls it: `send_dm`, or `Bash (sed, rm)`. */
export function nameOfRequest({ tool, programs, host }: Approval, name = shortToolName(tool)): string {
  if (host) return `a command that reaches ${revealHidden(host.name)}`;
  return programs ? `${name} (${revealHidden(programs.join(', '))})` : name;
}

/** For a host, the command that wants it. */
export function shownInput({ input, host }: Approval): Record<string, unknown> {
  return host?.command ? { command: host.command } : input;
}

/** The same agent asks for the same thing again. A model words the description of a command anew each time. */
export function isSameCall(a: Approval, b: Approval): boolean {
  const gist = ({ agentId, tool, input, host, why }: Approval): string =>
    JSON.stringify([agentId, tool, { ...input, description: undefined }, host, why]);
  return gist(a) === gist(b);
}
