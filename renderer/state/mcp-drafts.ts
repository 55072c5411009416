import { create } from 'zustand';
import { onPushes } from './pushes.ts';

export interface McpDraft {
  text: string;
  /** What was on disk when the draft began. Null for no file. */
  base: string | null;
  /** Made in the server form, in order. The agent's rules follow them when the draft is saved. */
  renames: [from: string, to: string][];
  /** The servers whose secrets the person chose to have in the file. */
  leaveSecretsIn?: string[];
}

/** Unlike other drafts these are never stored, because they hold the file's secrets. */
export const useMcpDrafts = create<Record<number, McpDraft | undefined>>(() => ({}));

/** A draft that is back where it began is none. */
export function setMcpDraft(agentId: number, draft: McpDraft | null): void {
  useMcpDrafts.setState({ [agentId]: draft === null || draft.text === (draft.base ?? '') ? undefined : draft });
}

onPushes((pushes) => {
  for (const push of pushes) {
    if (push.type === 'agent-removed') setMcpDraft(push.agentId, null);
  }
});
