import type { Push } from '../../shared/api/push.ts';
import { ok, type Result } from '../../shared/problem.ts';
import { firstIdOf, join, lastIdOf, withEarlierEvents, withEntry, withEvent } from '../../shared/timeline/stretch.ts';
import { attempt, call } from './api.ts';
import { useFleet } from './fleet.ts';
import { usePreferences } from './preferences.ts';
import { onPushes, watch } from './pushes.ts';
import { changeTimeline, changeView, type Timeline, useTimeline } from './timeline.ts';

/** The pushes that came while a page was on its way, or null while none is. */
let held: Push[] | null = null;

/** Keeps the timeline store current for this agent until the returned function is called. */
export function feedTimeline(agentId: number): () => void {
  const { density } = usePreferences.getState();
  const view = { density, toggled: new Set<string>(), approvals: useFleet.getState().approvals, liveEntryId: null };
  changeTimeline({ agentId, view, problem: null });
  const stops = [
    watch('timelines', agentId),
    onPushes((pushes) => {
      if (held) held.push(...pushes);
      else changeTimeline(pushes.reduce(apply, useTimeline.getState()));
    }),
    useFleet.subscribe(({ approvals }, before) => {
      if (approvals !== before.approvals) changeView({ approvals });
    }),
  ];
  void showLatest();
  return () => {
    for (const stop of stops) stop();
    held = null;
    changeTimeline({ agentId: null, stretch: null, live: null });
  };
}

export function showLatest(): Promise<void> {
  return load(async (agentId) => {
    const page = await call('timeline.page', { agentId });
    return page.ok ? ok({ stretch: page.value, live: page.value.live, ...landingAt(null) }) : page;
  });
}

export function showEntry(entryId: number): Promise<void> {
  return load(async (agentId) => {
    const [earlier, later] = await Promise.all([
      call('timeline.page', { agentId, beforeId: entryId }),
      call('timeline.page', { agentId, afterId: entryId - 1 }),
    ]);
    if (!earlier.ok) return earlier;
    if (!later.ok) return later;
    return ok({ stretch: join(earlier.value, later.value, 'latest'), live: later.value.live, ...landingAt(entryId) });
  });
}

export async function loadEarlier(): Promise<void> {
  const { stretch } = useTimeline.getState();
  const first = stretch?.items[0];
  if (held || !first || !stretch.hasEarlier) return;
  await load(async (agentId) => {
    const page = await call('timeline.page', { agentId, beforeId: firstIdOf(first) });
    return page.ok ? ok({ stretch: join(page.value, stretch, 'earliest') }) : page;
  });
}

export async function loadLater(): Promise<void> {
  const { stretch } = useTimeline.getState();
  const last = stretch?.items.at(-1);
  if (held || !last || !stretch?.hasLater) return;
  await load(async (agentId) => {
    const page = await call('timeline.page', { agentId, afterId: lastIdOf(last) });
    return page.ok ? ok({ stretch: join(stretch, page.value, 'latest') }) : page;
  });
}

export async function loadEarlierEvents(entryId: number, beforeSeq: number): Promise<void> {
  const page = await attempt('timeline.events', { entryId, beforeSeq });
  const { stretch } = useTimeline.getState();
  if (page.ok && stretch)
    changeTimeline({ stretch: withEarlierEvents(stretch, entryId, page.value), isFollowing: false });
}

export function landingAt(entryId: number | null): Pick<Timeline, 'landing' | 'isFollowing'> {
  return { landing: { entryId, count: useTimeline.getState().landing.count + 1 }, isFollowing: entryId === null };
}

/** Replays the pushes that came meanwhile over the page, so none is lost. A later load supersedes this one. */
async function load(fetchChanges: (agentId: number) => Promise<Result<Partial<Timeline>>>): Promise<void> {
  const { agentId } = useTimeline.getState();
  if (agentId === null) return;
  const pushes: Push[] = [...(held ?? [])];
  held = pushes;
  const fetched = await fetchChanges(agentId);
  if (held !== pushes) return;
  held = null;
  const changes = fetched.ok ? { ...fetched.value, problem: null } : { problem: fetched.problem };
  changeTimeline(pushes.reduce(apply, { ...useTimeline.getState(), ...changes }));
}

function apply(timeline: Timeline, push: Push): Timeline {
  const { agentId, stretch, live, isFollowing } = timeline;
  if (stretch === null) return timeline;
  if (push.type === 'entry' && push.entry.agentId === agentId) {
    return { ...timeline, stretch: withEntry(stretch, push.entry, isFollowing) };
  }
  if (push.type === 'event' && push.agentId === agentId) {
    return { ...timeline, stretch: withEvent(stretch, push.event, isFollowing) };
  }
  if (push.type === 'live' && push.agentId === agentId) {
    const kept = live?.text.slice(0, push.live?.offset) ?? '';
    return { ...timeline, live: push.live && { ...push.live, text: kept + push.live.text } };
  }
  return timeline;
}
