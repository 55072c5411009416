import type { TimelineFilter } from '../../shared/api/browse.ts';
import type { Params } from '../../shared/api/contract.ts';
import type { Push } from '../../shared/api/push.ts';
import type { TimelinePage } from '../../shared/api/timeline.ts';
import { ok, type Result } from '../../shared/problem.ts';
import { keysToReveal } from '../../shared/timeline/rows.ts';
import {
  firstIdOf,
  holdsEntry,
  join,
  lastIdOf,
  withEarlierEvents,
  withEntry,
  withEvent,
  withLaterEvents,
} from '../../shared/timeline/slice.ts';
import { attempt, call } from './api.ts';
import { useFleet } from './fleet.ts';
import { useNavigation } from './navigation.ts';
import { usePreferences } from './preferences.ts';
import { onPushes, watch } from './pushes.ts';
import { changeTimeline, changeView, type Timeline, useTimeline } from './timeline.ts';
import { LANDING_ENTRIES, takeOpening } from './timeline-opening.ts';
import { onVisibility, untilVisible } from './visibility.ts';

export const NO_FILTER: TimelineFilter = { outcome: null, tool: null };

/** The pushes that came while a page was on its way, or null while none is. */
let held: Push[] | null = null;

/** Keeps the timeline store current for this agent until the returned function is called. */
export function feedTimeline(agentId: number): () => void {
  const { density } = usePreferences.getState();
  const view = { density, toggled: new Set<string>(), approvals: useFleet.getState().approvals, liveEntryId: null };
  changeTimeline({ agentId, view, filter: null, problem: null });
  const stops = [
    watchWhileNeeded(agentId),
    useNavigation.subscribe(showSought),
    onPushes((pushes) => {
      if (held) held.push(...pushes);
      else receive(useTimeline.getState(), pushes);
    }),
    useFleet.subscribe(({ approvals }, before) => {
      if (approvals !== before.approvals) changeView({ approvals });
    }),
  ];
  const opening = takeOpening(agentId);
  if (useNavigation.getState().sought !== null) showSought();
  else if (opening === null) void showLatest();
  else
    receive(
      { ...useTimeline.getState(), slice: opening.page, live: opening.page.live, ...landingAt(null) },
      opening.pushes,
    );
  return () => {
    for (const stop of stops) stop();
    held = null;
    changeTimeline({ agentId: null, slice: null, live: null });
  };
}

/** A hidden window that follows the end needs nothing until it is shown. One that a reader left elsewhere keeps up. */
function watchWhileNeeded(agentId: number): () => void {
  let stopWatching: (() => void) | null = watch('timelines', agentId);
  const stopListening = onVisibility(() => {
    if (stopWatching === null) {
      stopWatching = watch('timelines', agentId);
      void load(fetchLatest);
    } else if (document.hidden && useTimeline.getState().isFollowing) {
      stopWatching();
      stopWatching = null;
    }
  });
  return () => {
    stopListening();
    stopWatching?.();
  };
}

function showSought(): void {
  const { agentId, sought } = useNavigation.getState();
  if (sought === null || agentId !== useTimeline.getState().agentId) return;
  useNavigation.setState({ sought: null });
  // A notification may seek an entry just before it shows the window, whose catching up must not undo the jump.
  void untilVisible().then(async () => {
    if (agentId === useTimeline.getState().agentId) await showEntry(sought.entryId, sought.seq);
  });
}

export function showLatest(): Promise<void> {
  return load(async (agentId) => {
    const latest = await fetchLatest(agentId);
    return latest.ok ? ok({ ...latest.value, ...landingAt(null) }) : latest;
  });
}

async function fetchLatest(agentId: number): Promise<Result<Partial<Timeline>>> {
  const page = await fetchPage({ agentId, limit: LANDING_ENTRIES });
  return page.ok ? ok({ slice: page.value, live: page.value.live }) : page;
}

export function setFilter(filter: TimelineFilter): Promise<void> {
  changeTimeline({ filter: filter.outcome === null && filter.tool === null ? null : filter });
  return showLatest();
}

/** Past any filter. With `seq`, it opens the rows around that event and goes there. */
export function showEntry(entryId: number, seq?: number): Promise<void> {
  return load(async (agentId) => {
    const [earlier, later] = await Promise.all([
      call('timeline.page', { agentId, beforeId: entryId, limit: LANDING_ENTRIES }),
      call('timeline.page', { agentId, afterId: entryId - 1, aroundSeq: seq, limit: LANDING_ENTRIES }),
    ]);
    if (!earlier.ok) return earlier;
    if (!later.ok) return later;
    const slice = join(earlier.value, later.value, 'latest');
    const shown = { slice, live: later.value.live, filter: null, ...landingAt(entryId) };
    const item = slice.items.find((each) => holdsEntry(each, entryId));
    if (seq === undefined || item?.type !== 'entry') return ok(shown);

    const { view } = useTimeline.getState();
    const { toggle, rowKey } = keysToReveal(item, seq, view.density);
    return ok({ ...shown, view: { ...view, toggled: new Set(toggle) }, landing: { ...shown.landing, rowKey } });
  });
}

export async function loadEarlier(): Promise<void> {
  const { slice } = useTimeline.getState();
  const first = slice?.items[0];
  if (held || !first || !slice.hasEarlier) return;
  await load(async (agentId) => {
    const page = await fetchPage({ agentId, beforeId: firstIdOf(first) });
    return page.ok ? ok({ slice: join(page.value, slice, 'earliest') }) : page;
  });
}

export async function loadLater(): Promise<void> {
  const { slice } = useTimeline.getState();
  const last = slice?.items.at(-1);
  if (held || !last || !slice?.hasLater) return;
  await load(async (agentId) => {
    const page = await fetchPage({ agentId, afterId: lastIdOf(last) });
    return page.ok ? ok({ slice: join(slice, page.value, 'latest') }) : page;
  });
}

export async function loadEarlierEvents(entryId: number, beforeSeq: number): Promise<void> {
  const page = await attempt('timeline.events', { entryId, beforeSeq });
  const { slice } = useTimeline.getState();
  if (page.ok && slice) changeTimeline({ slice: withEarlierEvents(slice, entryId, page.value), isFollowing: false });
}

export async function loadLaterEvents(entryId: number, afterSeq: number): Promise<void> {
  if (held) return;
  await load(async () => {
    const page = await call('timeline.laterEvents', { entryId, afterSeq });
    const { slice } = useTimeline.getState();
    return page.ok ? ok({ slice: slice && withLaterEvents(slice, entryId, page.value) }) : page;
  });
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
  receive({ ...useTimeline.getState(), ...changes }, pushes);
}

function fetchPage(query: Params<'timeline.page'>): Promise<Result<TimelinePage>> {
  const { filter } = useTimeline.getState();
  const { agentId, beforeId, afterId } = query;
  return filter ? call('timeline.filtered', { agentId, beforeId, afterId, filter }) : call('timeline.page', query);
}

function receive(timeline: Timeline, pushes: Push[]): void {
  changeTimeline(pushes.reduce(apply, timeline));
  const { agentId, filter, slice } = useTimeline.getState();
  if (filter === null || slice?.hasLater !== false) return;
  // Only the core knows whether a turn that has just ended passes the filter.
  if (!pushes.some((push) => push.type === 'entry' && push.entry.agentId === agentId && push.entry.outcome)) return;
  const last = slice.items.at(-1);
  void load(async (id) => {
    const page = await fetchPage({ agentId: id, afterId: last ? lastIdOf(last) : 0 });
    return page.ok ? ok({ slice: join(slice, page.value, 'latest') }) : page;
  });
}

function apply(timeline: Timeline, push: Push): Timeline {
  const { agentId, slice, live, filter, isFollowing } = timeline;
  if (slice === null) return timeline;
  if ((push.type === 'entry' || push.type === 'late-cost') && push.entry.agentId === agentId) {
    if (filter && !slice.items.some((item) => holdsEntry(item, push.entry.id))) return timeline;
    return { ...timeline, slice: withEntry(slice, push.entry, isFollowing) };
  }
  if (push.type === 'changes' && push.agentId === agentId) {
    const shown = push.entries.filter(({ id }) => slice.items.some((item) => holdsEntry(item, id)));
    return { ...timeline, slice: shown.reduce((kept, entry) => withEntry(kept, entry, isFollowing), slice) };
  }
  if (push.type === 'event' && push.agentId === agentId) {
    return { ...timeline, slice: withEvent(slice, push.event, isFollowing) };
  }
  if (push.type === 'live' && push.agentId === agentId) {
    const kept = live?.text.slice(0, push.live?.offset) ?? '';
    return { ...timeline, live: push.live && { ...push.live, text: kept + push.live.text } };
  }
  return timeline;
}
