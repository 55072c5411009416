import type { Density } from '../../shared/timeline/rows.ts';
import { usePreferences } from './preferences.ts';
import { landingAt } from './timeline-feed.ts';
import { changeTimeline, useTimeline } from './timeline.ts';

export const TIMELINE_LIST_ID = 'timeline-list';

const NEXT_DENSITY: Record<Density, Density> = { outcomes: 'steps', steps: 'everything', everything: 'outcomes' };

/** Every row changes its height, so the list starts afresh at the entry that the reader was on. */
export function setDensity(density: Density): void {
  const { view, isFollowing } = useTimeline.getState();
  usePreferences.setState({ density });
  changeTimeline({ view: { ...view, density, toggled: new Set() }, ...landingAt(isFollowing ? null : entryAtTop()) });
}

export function cycleDensity(): void {
  setDensity(NEXT_DENSITY[usePreferences.getState().density]);
}

/** The entry of the first row that can be seen. */
function entryAtTop(): number | null {
  const list = document.getElementById(TIMELINE_LIST_ID);
  const topPx = list?.getBoundingClientRect().top ?? 0;
  const rows = [...(list?.querySelectorAll<HTMLElement>('[data-entry]') ?? [])];
  const first = rows.find((row) => row.getBoundingClientRect().bottom > topPx + 1);
  return first ? Number(first.dataset.entry) : null;
}
