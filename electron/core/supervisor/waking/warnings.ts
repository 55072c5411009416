import type { Agent } from '../../../../shared/agent/definition.ts';
import type { Problem } from '../../../../shared/problem.ts';
import { leadersOf } from '../../../../shared/triggers/after-cycle.ts';
import { ambiguityOf } from '../../../../shared/triggers/time-zone.ts';
import { realPath } from '../../scope/real-path.ts';
import { type ActiveHours, isActiveAt, nextActiveAt } from '../../../../shared/triggers/active-hours.ts';
import { type CronTrigger, nextCronAt } from '../../../../shared/triggers/cron.ts';

/** Enough for a weekly or a monthly schedule to meet each day of the week. */
const OPENINGS_TRIED = 31;

/** What is odd about an agent's triggers, and its place among the others. */
export function fleetWarnings(agent: Agent, agents: Agent[], isStopped: (other: Agent) => boolean): Problem[] {
  const others = agents.filter(({ id }) => id !== agent.id);
  const running = others.filter((other) => !isStopped(other));
  return [
    ...sharedFolder(agent, running),
    ...unknownLeaders(agent, others),
    ...ambiguousZones(agent),
    ...cronsOutsideHours(agent),
  ];
}

function sharedFolder({ definition }: Agent, others: Agent[]): Problem[] {
  if (definition.worktree !== false) return [];
  const folder = realPath(definition.folder);
  const names = others
    .filter((other) => other.definition.worktree === false && realPath(other.definition.folder) === folder)
    .map((other) => `"${other.definition.name}"`);
  if (names.length === 0) return [];
  return [
    {
      code: 'shared-folder',
      cause: `It shares its folder with ${names.join(', ')}, so they can overwrite each other's edits and control files.`,
      remedy: 'Turn on "worktree" to give each a checkout of its own.',
    },
  ];
}

function unknownLeaders({ definition }: Agent, others: Agent[]): Problem[] {
  return leadersOf(definition)
    .filter((name) => !others.some((other) => other.definition.name === name))
    .map((name) => ({
      code: 'unknown-leader',
      cause: `It runs after "${name}", and no agent has that name.`,
      remedy: 'Add that agent, or correct the trigger.',
    }));
}

/** Earlier releases stored these. Which zone was meant cannot be known, so the schedule stays as it has been. */
function ambiguousZones({ definition }: Agent): Problem[] {
  return definition.triggers.flatMap((trigger) => {
    const timeZone = 'cron' in trigger ? trigger.timezone : undefined;
    const ambiguity = timeZone === undefined ? null : ambiguityOf(timeZone);
    if (ambiguity === null) return [];
    const taken = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    return { code: 'ambiguous-zone', cause: `Its schedule runs in the time of ${taken}.`, remedy: `${ambiguity}.` };
  });
}

function cronsOutsideHours({ definition: { triggers, activeHours } }: Agent): Problem[] {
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
