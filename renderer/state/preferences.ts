import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Density } from '../../shared/timeline/rows.ts';

interface Preferences {
  density: Density;
  diffLayout: 'unified' | 'side-by-side';
  /** In pixels, of the panels that have been resized. */
  panelSizes: Record<string, number | undefined>;
}

/** How this person likes the window. What governs the agents is in the core's settings. */
export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ density: 'steps', diffLayout: 'unified', panelSizes: {} }), { name: 'preferences' }),
);

export function setPanelSize(panel: string, px: number | undefined): void {
  const size = px === undefined ? undefined : Math.max(0, Math.round(px));
  usePreferences.setState(({ panelSizes }) => ({ panelSizes: { ...panelSizes, [panel]: size } }));
}
