import { create } from 'zustand';
import type { Launch } from '../../shared/bridge.ts';
import { desktop } from './api.ts';
import { followFleet } from './fleet.ts';

/** Null until the core has opened and the fleet is known, or the core has failed to open. */
export const useLaunch = create<Launch | null>(() => null);

export async function launch(retry?: { takeOver: boolean }): Promise<void> {
  const launched = await (retry ? desktop('launch.retry', retry) : desktop('launch.get', {}));
  if (!launched.ok) throw new Error(launched.problem.cause);
  const followed = launched.value.problem === null ? await followFleet() : null;
  useLaunch.setState(followed?.ok === false ? { ...launched.value, problem: followed.problem } : launched.value, true);
}

/** With `~` for the home folder. */
export function shortPath(path: string): string {
  const home = useLaunch.getState()?.homeFolder;
  const isInside = home !== undefined && path.startsWith(home) && /^([\\/]|$)/.test(path.slice(home.length));
  return isInside ? `~${path.slice(home.length)}` : path;
}
