import { Sun, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Agent } from '../../../shared/agent/definition.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import {
  type ActiveHours,
  activeHoursSchema,
  describeActiveHours,
  nextActiveAt,
  WEEKDAYS,
} from '../../../shared/triggers/active-hours.ts';
import { useMinute } from '../../state/clock.ts';
import { attemptRevision } from '../../state/revise-agent.ts';
import { IconButton } from '../../ui/button.tsx';
import { CheckField, TextField } from '../../ui/field.tsx';
import { type Form, FormDialog } from './form-dialog.tsx';
import { EditButton, Row } from './rows.tsx';

const SUBJECT = 'the active hours';
const WORKING_WEEK: ActiveHours = { from: '08:00', to: '20:00', days: ['mon', 'tue', 'wed', 'thu', 'fri'] };

export function ActiveHoursRow({ agent: { id, definition } }: { agent: Agent }): ReactElement {
  const { activeHours } = definition;
  const now = useMinute();
  const opensAt = nextActiveAt(activeHours, now);
  const status = opensAt === now ? 'Inside them now.' : `Outside them until ${formatMoment(opensAt, now)}.`;

  const dialog = (close: () => void): ReactElement => (
    <FormDialog
      agentId={id}
      title="Active hours"
      description="In this computer’s time zone. Hours such as 22:00 to 06:00 belong to the day on which they begin."
      initial={activeHours ?? WORKING_WEEK}
      schema={activeHoursSchema}
      read={({ from, to, days }) => ({ from: from.trim(), to: to.trim(), days })}
      changes={(parsed) => ({ activeHours: parsed })}
      onClose={close}
    >
      {(form) => <HoursFields form={form} />}
    </FormDialog>
  );

  return (
    <Row
      icon={Sun}
      title={activeHours ? `Active ${describeActiveHours(activeHours)}` : 'Active at all hours'}
      detail={
        activeHours
          ? `At other times events wait, and only Wake runs a tick. ${status}`
          : 'Set hours and days to let it rest.'
      }
      actions={
        <>
          <EditButton verb={activeHours ? 'Edit' : 'Set'} subject={SUBJECT} dialog={dialog} />
          {activeHours && (
            <IconButton
              icon={X}
              label={`Remove ${SUBJECT}`}
              onClick={() => attemptRevision(id, () => ({ activeHours: null }), `Removed ${SUBJECT}`)}
            />
          )}
        </>
      }
    />
  );
}

function HoursFields({ form }: { form: Form<ActiveHours, ActiveHours> }): ReactElement {
  const days = form.bind('days');
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <TextField label="From" {...form.bind('from')} />
        <TextField label="To" {...form.bind('to')} />
      </div>
      <fieldset>
        <legend className="mb-1 font-medium">Days</legend>
        <div className="flex flex-wrap justify-between gap-1.5">
          {WEEKDAYS.map((day) => (
            <CheckField
              key={day}
              label={day.charAt(0).toUpperCase() + day.slice(1)}
              value={days.value.includes(day)}
              onChange={(isOn) => {
                days.onChange(WEEKDAYS.filter((each) => (each === day ? isOn : days.value.includes(each))));
              }}
            />
          ))}
        </div>
        <p role="alert" className="mt-1 text-sm text-bad empty:hidden">
          {days.error && 'Choose at least one day.'}
        </p>
      </fieldset>
    </>
  );
}
