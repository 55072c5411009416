import { Timer } from 'lucide-react';
import type { ReactElement } from 'react';
import { durationMs, formatDuration } from '../../../../shared/duration.ts';
import { everyKind } from '../../../../shared/triggers/kinds/every.ts';
import type { TriggerOf } from '../../../../shared/triggers/trigger.ts';
import { TextField } from '../../../ui/field.tsx';
import { optional, TriggerDialog } from '../trigger-dialog.tsx';
import type { TriggerFormProps, TriggerView } from '../trigger-view.ts';

export const everyView: TriggerView<TriggerOf<'every'>> = {
  icon: Timer,
  title: 'Interval',
  subject: 'the interval',
  inWords: ({ every, slowTo }) => ({
    title: `Every ${formatDuration(durationMs(every))}`,
    detail:
      slowTo === undefined
        ? 'Counted from the end of the last tick.'
        : `Slows to ${formatDuration(durationMs(slowTo))} while ticks find no work. Work resets it.`,
  }),
  Form: IntervalForm,
};

function IntervalForm(props: TriggerFormProps<TriggerOf<'every'>>): ReactElement {
  return (
    <TriggerDialog
      {...props}
      description="A tick at the start, and then one this long after each has ended."
      schema={everyKind.schema}
      blank={{ every: '60s', slowTo: '' }}
      read={({ every, slowTo }) => ({ every: every.trim(), ...optional('slowTo', slowTo) })}
    >
      {(form) => (
        <>
          <TextField label="Every" hint="Such as 90s, 5m or 1h30m." {...form.bind('every')} />
          <TextField
            label="Slow down to"
            placeholder="Never slow down"
            hint="While ticks find no work, the interval doubles up to this. Work resets it."
            {...form.bind('slowTo')}
          />
        </>
      )}
    </TriggerDialog>
  );
}
