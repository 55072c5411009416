import { durationMs } from '../../../shared/duration.ts';
import type { TriggerSource } from '../interfaces/trigger-source.ts';

export const everySource: TriggerSource = {
  kind: 'every',
  intervals: ({ triggers }) =>
    triggers
      .filter((trigger) => 'every' in trigger)
      .map(({ every, slowTo = every }) => ({ everyMs: durationMs(every), slowToMs: durationMs(slowTo) })),
};
