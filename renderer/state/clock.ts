import { useSyncExternalStore } from 'react';
import { MINUTE_MS, SECOND_MS } from '../../shared/duration.ts';
import { onVisibility } from './visibility.ts';

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

/** The time, to the second. Use it in the smallest component that shows it. */
export function useNow(): number {
  return useSyncExternalStore(subscribe, () => Math.ceil(Date.now() / SECOND_MS) * SECOND_MS);
}

export function useMinute(): number {
  return usePeriod(MINUTE_MS);
}

/** The start of the running period of this length. */
export function usePeriod(lengthMs: number): number {
  return useSyncExternalStore(subscribe, () => Math.floor(Date.now() / lengthMs) * lengthMs);
}

/** The start of today, for words such as `Monday` that change only at midnight. */
export function useToday(): number {
  return useSyncExternalStore(subscribe, () => new Date().setHours(0, 0, 0, 0));
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  adjustTimer();
  return () => {
    listeners.delete(listener);
    adjustTimer();
  };
}

/** One timer serves every countdown, and none runs while the window is hidden. */
function adjustTimer(): void {
  if (listeners.size > 0 && !document.hidden) {
    timer ??= setInterval(announce, SECOND_MS);
  } else {
    clearInterval(timer);
    timer = undefined;
  }
}

function announce(): void {
  for (const listener of listeners) listener();
}

onVisibility(() => {
  adjustTimer();
  announce();
});
