import { create } from 'zustand';
import { loadAgent } from './definitions.ts';
import { useNavigation } from './navigation.ts';
import { askAhead } from './query.ts';
import { dropOpening, openTimeline } from './timeline-opening.ts';

export const STRIP_LENGTH = 100;
/** After this, the agent is shown with what has come, as one on a distant machine may need to be. */
const LONGEST_WAIT_MS = 300;

interface Shown {
  agentId: number | null;
  tab: string;
  /** The user has chosen another agent, whose screen is being fetched. */
  isLeaving: boolean;
}

/** Follows the navigation. One agent stays on screen until the next can be drawn whole, so that nothing blinks. */
export const useShown = create<Shown>(chosen);

let currentSwitch = 0;

function chosen(): Shown {
  const { agentId, tab } = useNavigation.getState();
  return { agentId, tab, isLeaving: false };
}

useNavigation.subscribe(({ agentId, tab, sought, workbench }, before) => {
  const shownId = useShown.getState().agentId;
  const isSwitch = agentId !== null && shownId !== null && agentId !== shownId;
  if (isSwitch && tab === 'timeline' && sought === null && workbench === null) {
    if (agentId !== before.agentId) void switchTo(agentId);
    return;
  }
  currentSwitch += 1;
  dropOpening();
  useShown.setState(chosen());
});

async function switchTo(agentId: number): Promise<void> {
  const own = ++currentSwitch;
  const fetching = Promise.all([
    openTimeline(agentId),
    loadAgent(agentId),
    askAhead('timeline.strip', { agentId, limit: STRIP_LENGTH }),
    askAhead('prompt.versions', { agentId }),
  ]);
  useShown.setState({ isLeaving: true });
  await Promise.race([fetching, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))]);
  if (own !== currentSwitch) return;
  useShown.setState(chosen());
  // The timeline has taken it by then, unless the agent is gone.
  setTimeout(() => own === currentSwitch && dropOpening());
}
