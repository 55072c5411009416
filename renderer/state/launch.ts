import { create } from 'zustand';
import type { Launch, RunChoice } from '../../shared/bridge.ts';
import { desktop } from './api.ts';
import { followFleet } from './fleet.ts';
import { loadMachines } from './machines.ts';

/** Null until the core has opened and the fleet is known, or the core has failed to open. */
export const useLaunch = create<Launch | null>(() => null);

export async function launch(ifRunning?: RunChoice): Promise<void> {
  const launched = await (ifRunning ? desktop('launch.retry', { ifRunning }) : desktop('launch.get', {}));
  if (!launched.ok) throw new Error(launched.problem.cause);
  // A guest that has taken over follows the fleet already.
  if (launched.value.problem === null && useLaunch.getState()?.problem === null) return;
  if (launched.value.problem === null) void loadMachines();
  const followed = launched.value.problem === null ? await followFleet() : null;
  useLaunch.setState(followed?.ok === false ? { ...launched.value, problem: followed.problem } : launched.value, true);
}

/** With `~` for the home folder. */
export function shortPath(path: string): string {
  const home = useLaunch.getState()?.homeFolder;
  const isInside = home !== undefined && path.startsWith(home) && /^([\\/]|$)/.test(path.slice(home.length));
  return isInside ? `~${path.slice(home.length)}` : path;
}
