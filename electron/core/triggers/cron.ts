import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { Problem } from '../../../shared/problem.ts';
import { type ActiveHours, isActiveAt, nextActiveAt } from '../../../shared/triggers/active-hours.ts';
import { type CronTrigger, nextCronAt } from '../../../shared/triggers/cron.ts';
import { ambiguityOf } from '../../../shared/triggers/time-zone.ts';
import type { TriggerSource } from '../interfaces/trigger-source.ts';

/** Enough for a weekly or a monthly schedule to meet each day of the week. */
const OPENINGS_TRIED = 31;

export const cronSource: TriggerSource = {
  kind: 'cron',
  schedules: ({ triggers }) =>
    triggers.filter((trigger) => 'cron' in trigger).map((trigger) => (afterMs) => nextCronAt(trigger, afterMs)),
  warnings: (definition) => [...ambiguousZones(definition), ...cronsOutsideHours(definition)],
};

/** Earlier releases stored these. Which zone was meant cannot be known, so the schedule stays as it has been. */
function ambiguousZones(definition: AgentDefinition): Problem[] {
  return definition.triggers.flatMap((trigger) => {
    const timeZone = 'cron' in trigger ? trigger.timezone : undefined;
    const ambiguity = timeZone === undefined ? null : ambiguityOf(timeZone);
    if (ambiguity === null) return [];
    const taken = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    return { code: 'ambiguous-zone', cause: `Its schedule runs in the time of ${taken}.`, remedy: `${ambiguity}.` };
  });
}

function cronsOutsideHours({ triggers, activeHours }: AgentDefinition): Problem[] {
  if (activeHours === null) return [];
  return triggers
    .filter((trigger) => 'cron' in trigger)
    .filter((trigger) => !isEverActive(trigger, activeHours))
    .map(({ cron }) => ({
      code: 'cron-outside-hours',
      cause: `The schedule "${cron}" never comes due inside its active hours, so all its ticks are skipped.`,
      remedy: 'Change the schedule or the hours.',
    }));
}

function isEverActive(trigger: CronTrigger, activeHours: ActiveHours): boolean {
  let from = Date.now();
  for (let opening = 0; opening < OPENINGS_TRIED; opening++) {
    const dueAt = nextCronAt(trigger, nextActiveAt(activeHours, from) - 1);
    if (dueAt === null || isActiveAt(activeHours, dueAt)) return dueAt !== null;
    from = dueAt;
  }
  return false;
}
