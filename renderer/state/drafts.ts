import { useCallback } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { onPushes } from './pushes.ts';

const useDrafts = create<Record<string, string>>()(persist(() => ({}), { name: 'drafts' }));

/** Unsaved text that outlasts a change of screen, a crash and a relaunch. Null is no draft. */
export function useDraft(agentId: number, name: string): [string | null, (text: string | null) => void] {
  const key = `${String(agentId)}/${name}`;
  const setDraft = useCallback(
    (text: string | null) => {
      if (text === null) discard((other) => other === key);
      else useDrafts.setState({ [key]: text });
    },
    [key],
  );
  return [useDrafts((drafts) => drafts[key] ?? null), setDraft];
}

/** Once `text` is saved. What has been typed since stays. */
export function settleDraft(agentId: number, name: string, text: string): void {
  discard((key, draft) => key === `${String(agentId)}/${name}` && draft === text);
}

function discard(matches: (key: string, draft: string) => boolean): void {
  useDrafts.setState((drafts) => Object.fromEntries(Object.entries(drafts).filter((pair) => !matches(...pair))), true);
}

onPushes((pushes) => {
  for (const push of pushes) {
    if (push.type === 'agent-removed') discard((key) => key.startsWith(`${String(push.agentId)}/`));
  }
});
