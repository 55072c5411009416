import type { ReactNode } from 'react';
import { summarizeTrigger, type Trigger } from '../../../shared/triggers/trigger.ts';

export function TriggerSummary({ triggers }: { triggers: Trigger[] }): ReactNode {
  return ` · ${triggers.map(summarizeTrigger).join(', ') || 'only when woken'}`;
}
