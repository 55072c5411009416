import type { Push } from '../../shared/api/push.ts';
import type { TimelinePage } from '../../shared/api/timeline.ts';
import { call } from './api.ts';
import { onPushes, watch } from './pushes.ts';

/** A screenful at the usual density. The list asks for more as it needs them. */
export const LANDING_ENTRIES = 12;

interface Opening {
  agentId: number;
  /** Null until it has come. */
  page: TimelinePage | null;
  pushes: Push[];
  stops: (() => void)[];
}

let opening: Opening | null = null;

/** Fetches the end of a timeline that is about to be shown, and keeps what is pushed from then on. */
export async function openTimeline(agentId: number): Promise<void> {
  dropOpening();
  const pushes: Push[] = [];
  const stops = [watch('timelines', agentId), onPushes((batch) => pushes.push(...batch))];
  const own: Opening = { agentId, page: null, pushes, stops };
  opening = own;
  const page = await call('timeline.page', { agentId, limit: LANDING_ENTRIES });
  if (page.ok) own.page = page.value;
}

/** The caller must be watching the timeline by now. Null where nothing is ready. */
export function takeOpening(agentId: number): { page: TimelinePage; pushes: Push[] } | null {
  const own = opening;
  if (own?.agentId !== agentId) return null;
  dropOpening();
  return own.page && { page: own.page, pushes: own.pushes };
}

export function dropOpening(): void {
  for (const stop of opening?.stops ?? []) stop();
  opening = null;
}
