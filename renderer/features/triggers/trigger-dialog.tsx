import type { ReactElement, ReactNode } from 'react';
import { type ActiveHours, type CronTrigger, type Trigger, TRIGGER_SCHEMAS } from '../../../shared/agent/triggers.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { isActiveAt } from '../../../shared/triggers/active-hours.ts';
import { describeCron, nextCronTimes } from '../../../shared/triggers/cron.ts';
import { useMinute } from '../../state/clock.ts';
import { useFleet } from '../../state/fleet.ts';
import { SelectField, TextField } from '../../ui/field.tsx';
import { type Form, FormDialog } from './form-dialog.tsx';
import { replaceTrigger, type TriggerKey } from './trigger-list.ts';

export type EditableKind = Exclude<TriggerKey, 'webhook'>;

const BLANK = { every: '60s', slowTo: '', cron: '0 9 * * 1-5', timezone: '', watch: '', after: '' };
type Values = typeof BLANK;
type TriggerForm = Form<Values, Trigger>;

const NEXT_TIMES_SHOWN = 3;

interface FormOfKind {
  title: string;
  subject: string;
  description: string;
  read: (values: Values) => unknown;
  Fields: (props: { form: TriggerForm; agentId: number }) => ReactElement;
}

export const TRIGGER_FORMS: Record<EditableKind, FormOfKind> = {
  every: {
    title: 'Interval',
    subject: 'the interval',
    description: 'A tick at the start, and then one this long after each has ended.',
    read: ({ every, slowTo }) => ({ every: every.trim(), ...optional('slowTo', slowTo) }),
    Fields: IntervalFields,
  },
  cron: {
    title: 'Schedule',
    subject: 'the schedule',
    description: 'A tick at set times, written as for cron.',
    read: ({ cron, timezone }) => ({ cron: cron.trim(), ...optional('timezone', timezone) }),
    Fields: ScheduleFields,
  },
  watch: {
    title: 'File changes',
    subject: 'the watched files',
    description: 'A tick when matching files in the agent’s folder change.',
    read: ({ watch }) => ({ watch: watch.split('\n').flatMap((line) => line.trim() || []) }),
    Fields: WatchFields,
  },
  after: {
    title: 'After another agent',
    subject: 'the link to another agent',
    description: 'A tick whenever a tick of that agent has worked, with its summary.',
    read: ({ after }) => ({ after }),
    Fields: AfterFields,
  },
};

interface TriggerDialogProps {
  agentId: number;
  kind: EditableKind;
  /** Null adds one. */
  trigger: Trigger | null;
  onClose: () => void;
}

export function TriggerDialog({ agentId, kind, trigger, onClose }: TriggerDialogProps): ReactElement {
  const { title, description, read, Fields } = TRIGGER_FORMS[kind];
  const written = Object.entries(trigger ?? {}).map(([key, value]) => [key, [value].flat().join('\n')] as const);
  return (
    <FormDialog<Values, Trigger>
      {...{ agentId, title, description, read, onClose }}
      initial={{ ...BLANK, ...Object.fromEntries(written) }}
      schema={TRIGGER_SCHEMAS[kind]}
      changes={(parsed, { triggers }) => ({ triggers: replaceTrigger(triggers, trigger, parsed) })}
    >
      {(form) => <Fields form={form} agentId={agentId} />}
    </FormDialog>
  );
}

/** In this computer's time, whatever the schedule's zone. */
export function NextTimes({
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

/** An empty field leaves its key out. */
function optional(key: string, text: string): Record<string, string> {
  return text.trim() === '' ? {} : { [key]: text.trim() };
}

function IntervalFields({ form }: { form: TriggerForm }): ReactElement {
  return (
    <>
      <TextField label="Every" hint="Such as 90s, 5m or 1h30m." {...form.bind('every')} />
      <TextField
        label="Slow down to"
        placeholder="Never slow down"
        hint="While ticks find no work, the interval doubles up to this. Work resets it."
        {...form.bind('slowTo')}
      />
    </>
  );
}

function ScheduleFields({ form: { bind, parsed } }: { form: TriggerForm }): ReactElement {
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
        {parsed && 'cron' in parsed ? (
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

function WatchFields({ form }: { form: TriggerForm }): ReactElement {
  return (
    <TextField
      mono
      rows={3}
      label="Patterns"
      placeholder="queue/**"
      hint="One on each line. .git, node_modules and .orchestrator are ignored."
      {...form.bind('watch')}
    />
  );
}

function AfterFields({ form, agentId }: { form: TriggerForm; agentId: number }): ReactElement {
  const agents = useFleet((fleet) => fleet.agents);
  const after = form.bind('after');
  const others = [...agents.values()].filter(({ id }) => id !== agentId).map(({ name }) => name);
  const names = [...new Set([after.value, ...others])].sort();
  return (
    <SelectField
      label="Agent"
      hint={others.length === 0 ? 'There is no other agent yet.' : undefined}
      options={names.map((name) => ({ value: name, label: name || 'Choose an agent' }))}
      {...after}
      error={after.error && 'Choose an agent.'}
    />
  );
}
