import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type WorkbenchView = 'preview' | 'trials';

interface Navigation {
  /** The id of one of `SCREENS`, shown while no agent is. */
  screen: string;
  agentId: number | null;
  /** The id of one of `AGENT_TABS`. */
  tab: string;
  /** An entry, or an event in it, that the timeline has been asked to show, until it has gone there. */
  sought: { entryId: number; seq?: number } | null;
  /** What stands beside the prompt's editor in place of the timeline. */
  workbench: WorkbenchView | null;
  isPaletteOpen: boolean;
  isCreatingAgent: boolean;
}

/** Stored, so that the window comes back where it was after a crash or a relaunch. */
export const useNavigation = create<Navigation>()(
  persist(
    (): Navigation => ({
      screen: 'fleet',
      agentId: null,
      tab: 'timeline',
      sought: null,
      workbench: null,
      isPaletteOpen: false,
      isCreatingAgent: false,
    }),
    {
      name: 'navigation',
      partialize: ({ screen, agentId, tab }) => ({ screen, agentId, tab }),
    },
  ),
);

export function openScreen(screen: string): void {
  useNavigation.setState({ screen, agentId: null });
}

export function openAgent(agentId: number, tab = 'timeline'): void {
  useNavigation.setState({ agentId, tab, sought: null, workbench: null });
}

export function openEntry(agentId: number, entryId: number, seq?: number): void {
  useNavigation.setState({ agentId, tab: 'timeline', sought: { entryId, seq }, workbench: null });
}

export function openWorkbench(agentId: number, workbench: WorkbenchView): void {
  useNavigation.setState({ agentId, tab: 'timeline', sought: null, workbench });
}

export function openNewAgent(): void {
  useNavigation.setState({ isCreatingAgent: true });
}

export function closeNewAgent(): void {
  useNavigation.setState({ isCreatingAgent: false });
}
