import { useEffect } from 'react';
import { useNavigation } from './navigation.ts';
import { toast } from './toasts.ts';

/** Says so when the person goes to another screen, agent or tab while something here is not saved. */
export function useUnsavedReminder(isUnsaved: boolean, reminder: string): void {
  useEffect(
    () =>
      useNavigation.subscribe(({ screen, agentId, tab }, before) => {
        const hasLeft = screen !== before.screen || agentId !== before.agentId || tab !== before.tab;
        if (isUnsaved && hasLeft) toast(reminder);
      }),
    [isUnsaved, reminder],
  );
}
