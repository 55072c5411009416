import { useEffect } from 'react';
import { create } from 'zustand';
import { SECOND_MS } from '../../shared/duration.ts';
import { call } from './api.ts';
import { onPushes } from './pushes.ts';

/** Focus alone says nothing: a window may keep it all night. */
const SIGNS_OF_A_PERSON = ['pointermove', 'pointerdown', 'keydown', 'wheel'] as const;
const TELL_EVERY_MS = 5 * SECOND_MS;

/** `looks` counts the times that the core has been told of the user, each of which may have opened a report. */
export const usePresence = create(() => ({ looks: 0, isReportOnScreen: false, hasUnread: false }));

/** Tells the core when the user is at the window, so that it knows what they have missed. */
export function useTellPresence(): void {
  useEffect(() => {
    let toldAt = -Infinity;
    const onSign = (): void => {
      if (Math.abs(Date.now() - toldAt) < TELL_EVERY_MS) return;
      toldAt = Date.now();
      void tell({ sawReport: usePresence.getState().isReportOnScreen });
    };
    void tell({ wasClosed: true });
    for (const sign of SIGNS_OF_A_PERSON) window.addEventListener(sign, onSign, { passive: true });
    // A machine that has just connected has not heard of the user yet.
    const stopListening = onPushes((pushes) => {
      if (pushes.some(({ type }) => type === 'machines')) toldAt = -Infinity;
    });
    return () => {
      stopListening();
      for (const sign of SIGNS_OF_A_PERSON) window.removeEventListener(sign, onSign);
    };
  }, []);
}

async function tell(look: { wasClosed?: boolean; sawReport?: boolean }): Promise<void> {
  const told = await call('report.looked', look);
  usePresence.setState(({ looks, isReportOnScreen }) => ({
    looks: looks + 1,
    hasUnread: told.ok && told.value.hasUnread && !isReportOnScreen,
  }));
}
