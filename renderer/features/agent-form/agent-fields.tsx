import { FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { desktop } from '../../state/api.ts';
import { Button } from '../../ui/button.tsx';
import { SelectField, TextField } from '../../ui/field.tsx';
import type { FieldName, FormErrors, FormValues } from './form-values.ts';

export interface Form {
  values: FormValues;
  errors: FormErrors;
  edit: (name: FieldName, value: string) => void;
}

const CLEAR_OPTIONS = [
  { value: 'on-request', label: 'When the agent asks' },
  { value: 'every-tick', label: 'After every tick' },
  { value: 'never', label: 'Never' },
];
const GRID = 'grid grid-cols-2 gap-x-4 gap-y-3';

export function bind(
  { values, errors, edit }: Form,
  name: FieldName,
): { value: string; error: string | undefined; onChange: (value: string) => void } {
  return {
    value: values[name],
    error: errors[name],
    onChange: (value) => {
      edit(name, value);
    },
  };
}

export function FolderField({ form }: { form: Form }): ReactElement {
  async function pick(): Promise<void> {
    const picked = await desktop('folder.pick', { startAt: form.values.folder });
    if (picked.ok && picked.value !== null) form.edit('folder', picked.value);
  }
  return (
    <TextField
      label="Folder"
      placeholder="~/code/project"
      hint="The agent works here, with this folder’s .mcp.json and CLAUDE.md."
      action={
        <Button icon={FolderOpen} className="h-8" onClick={pick}>
          Choose…
        </Button>
      }
      {...bind(form, 'folder')}
    />
  );
}

export function NameAndInterval({ form }: { form: Form }): ReactElement {
  return (
    <div className={GRID}>
      <TextField label="Name" {...bind(form, 'name')} />
      <TextField
        label="Interval"
        placeholder="None"
        hint="The wait after each tick, such as 90s or 5m."
        {...bind(form, 'every')}
      />
    </div>
  );
}

export function ConversationFields({ form }: { form: Form }): ReactElement {
  return (
    <div className={GRID}>
      <SelectField label="Clear the conversation" options={CLEAR_OPTIONS} {...bind(form, 'clear')} />
      <TextField label="Also clear at (tokens)" placeholder="No limit" {...bind(form, 'clearAtTokens')} />
      <TextField
        label="Model"
        placeholder="Claude Code’s default"
        hint="Such as sonnet, opus or haiku."
        {...bind(form, 'model')}
      />
      <TextField
        label="Fallback"
        placeholder="None"
        hint="Takes over while the first is overloaded."
        {...bind(form, 'fallbackModel')}
      />
      <TextField
        label="Keep warm for"
        placeholder="Always"
        hint="An idle process is released after this."
        {...bind(form, 'keepWarm')}
      />
      <div className="col-span-2">
        <TextField
          label="Opening prompt"
          mono
          rows={2}
          hint="Added to the first tick of each conversation."
          {...bind(form, 'openingPrompt')}
        />
      </div>
    </div>
  );
}

export function LimitFields({ form }: { form: Form }): ReactElement {
  const limit = (name: FieldName, label: string, hint?: string): ReactElement => (
    <TextField label={label} placeholder="No limit" hint={hint} {...bind(form, name)} />
  );
  return (
    <div className={GRID}>
      {limit('usdPerDay', 'Dollars a day')}
      {limit('usdPerTick', 'Dollars a tick')}
      {limit('ticksPerHour', 'Ticks an hour')}
      {limit('turnsPerTick', 'Model replies a tick')}
      {limit('tickTimeout', 'Longest tick')}
      {limit('silence', 'Longest silence')}
      {limit('approvalWait', 'Wait for your approval', 'After this, the call is denied.')}
    </div>
  );
}

export function EnvironmentFields({ form }: { form: Form }): ReactElement {
  return (
    <div className="space-y-3">
      <TextField
        label="Env file"
        placeholder="None"
        hint="Such as .env. It is read each time the agent’s process starts."
        {...bind(form, 'envFile')}
      />
      <TextField
        label="Variables"
        mono
        rows={3}
        placeholder="NAME=value"
        hint="One to a line. Keep secrets in the env file."
        {...bind(form, 'env')}
      />
    </div>
  );
}

export const LIMITS_HINT = 'Dollars are estimates. An empty field lifts its limit.';

/** After a refused save, once the errors have been drawn. */
export function focusFirstError(): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>('[aria-invalid=true]')?.focus());
}
