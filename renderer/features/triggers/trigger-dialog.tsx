import type { ReactElement, ReactNode } from 'react';
import type { z } from 'zod';
import type { Trigger } from '../../../shared/triggers/trigger.ts';
import { type Form, FormDialog } from './form-dialog.tsx';
import { replaceTrigger } from './trigger-list.ts';
import type { TriggerFormProps } from './trigger-view.ts';

interface TriggerDialogProps<Values, Parsed> extends TriggerFormProps<Parsed> {
  description: string;
  schema: z.ZodType<Parsed>;
  /** The text of each field in a new trigger, under the trigger's own keys. A list has one item on each line. */
  blank: Values;
  read: (values: Values) => unknown;
  children: (form: Form<Values, Parsed>) => ReactNode;
}

export function TriggerDialog<Values extends Record<string, string>, Parsed extends Trigger>({
  trigger,
  blank,
  ...dialog
}: TriggerDialogProps<Values, Parsed>): ReactElement {
  const written = Object.entries(trigger ?? {}).map(([key, value]) => [key, [value].flat().join('\n')] as const);
  return (
    <FormDialog<Values, Parsed>
      {...dialog}
      initial={{ ...blank, ...Object.fromEntries(written) }}
      changes={(parsed, { triggers }) => ({ triggers: replaceTrigger(triggers, trigger, parsed) })}
    />
  );
}

/** An empty field leaves its key out. */
export function optional(key: string, text: string): Record<string, string> {
  return text.trim() === '' ? {} : { [key]: text.trim() };
}
