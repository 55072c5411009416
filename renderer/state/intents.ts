import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import { openAgent, useNavigation } from './navigation.ts';
import { useShown } from './shown.ts';

/** What a command asks of a part of the Timeline tab, which may not be on screen yet. */
export type Intent = 'answer' | 'write-message' | 'edit-prompt' | 'filter' | 'jump-to-date' | 'export';

const usePending = create<{ intent: Intent | null }>(() => ({ intent: null }));

export function askTimeline(agentId: number, intent: Intent): void {
  const isEditorShown = useNavigation.getState().workbench !== null;
  if (intent !== 'edit-prompt' || !isEditorShown) openAgent(agentId);
  usePending.setState({ intent });
}

export function useIntent(intent: Intent, respond: () => void): void {
  const isAsked = usePending((pending) => pending.intent === intent);
  // It is meant for the agent that is about to be shown.
  const mustWait = useShown(({ isLeaving }) => isAsked && isLeaving);
  const answer = useEffectEvent(respond);
  useEffect(() => {
    if (!isAsked || mustWait) return;
    usePending.setState({ intent: null });
    answer();
  }, [isAsked, mustWait]);
}
