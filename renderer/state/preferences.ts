import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Density } from '../../shared/timeline/rows.ts';

interface Preferences {
  density: Density;
}

/** How this person likes the window. What governs the agents is in the core's settings. */
export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ density: 'steps' }), { name: 'preferences' }),
);
