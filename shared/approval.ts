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
}
