import { CalendarClock } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { formatMoment } from '../../../../shared/timeline/times.ts';
import { type ActiveHours, isActiveAt } from '../../../../shared/triggers/active-hours.ts';
import { type CronTrigger, describeCron, nextCronTimes } from '../../../../shared/triggers/cron.ts';
import { cronKind } from '../../../../shared/triggers/kinds/cron.ts';
import { useMinute } from '../../../state/clock.ts';
import { SelectField, TextField } from '../../../ui/field.tsx';
import type { Form } from '../form-dialog.tsx';
import { optional, TriggerDialog } from '../trigger-dialog.tsx';
import type { TriggerFormProps, TriggerView } from '../trigger-view.ts';

const BLANK = { cron: '0 9 * * 1-5', timezone: '' };
const NEXT_TIMES_SHOWN = 3;

export const cronView: TriggerView<CronTrigger> = {
  icon: CalendarClock,
  title: 'Schedule',
  subject: 'the schedule',
  inWords: (trigger, activeHours) => ({
    title: describeCron(trigger),
    detail: <NextTimes trigger={trigger} activeHours={activeHours} />,
  }),
  Form: ScheduleForm,
};

function ScheduleForm(props: TriggerFormProps<CronTrigger>): ReactElement {
  return (
    <TriggerDialog
      {...props}
      description="A tick at set times, written as for cron."
      schema={cronKind.schema}
      blank={BLANK}
      read={({ cron, timezone }) => ({ cron: cron.trim(), ...optional('timezone', timezone) })}
    >
      {(form) => <ScheduleFields form={form} />}
    </TriggerDialog>
  );
}

function ScheduleFields({ form: { bind, parsed } }: { form: Form<typeof BLANK, CronTrigger> }): ReactElement {
  const timezone = bind('timezone');
  const zones = new Set([timezone.value, ...Intl.supportedValuesOf('timeZone'), 'UTC'].filter(Boolean).sort());
  const options = [
    { value: '', label: 'This computer’s' },
    ...[...zones].map((zone) => ({ value: zone, label: zone })),
  ];
  return (
    <>
      <TextField mono label="Cron" hint="Minute, hour, day of the month, month, day of the week." {...bind('cron')} />
      <SelectField label="Time zone" options={options} {...timezone} />
      <div role="status" className="min-h-14 rounded-md bg-hover/50 px-3 py-2">
        {parsed ? (
          <>
            <p className="font-medium">{describeCron(parsed)}</p>
            <p className="text-sm text-muted">
              <NextTimes trigger={parsed} />
            </p>
          </>
        ) : (
          <p className="text-muted">This is not a schedule yet.</p>
        )}
      </div>
    </>
  );
}

/** In this computer's time, whatever the schedule's zone. */
function NextTimes({
  trigger,
  activeHours = null,
}: {
  trigger: CronTrigger;
  activeHours?: ActiveHours | null;
}): ReactNode {
  const now = useMinute();
  const times = nextCronTimes(trigger, now, NEXT_TIMES_SHOWN);
  const isSkipped = times.some((time) => !isActiveAt(activeHours, time));
  return (
    <>
      Next{trigger.timezone !== undefined && ', in your time'}:{' '}
      {times.map((time) => formatMoment(time, now)).join(' · ')}
      {isSkipped && <span className="block text-warn">Times outside the active hours are skipped.</span>}
    </>
  );
}
