import type { DesktopParams } from '../../shared/bridge.ts';
import { desktop } from './api.ts';
import { toastProblem } from './toasts.ts';

/** Without a path, the agent's workplace. */
export async function openPlace(
  how: DesktopParams<'place.open'>['how'],
  agentId: number,
  path?: string,
): Promise<void> {
  const opened = await desktop('place.open', { how, agentId, path });
  if (!opened.ok) toastProblem(opened.problem);
}
