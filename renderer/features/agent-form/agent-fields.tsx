import type { ReactElement } from 'react';
import type { AgentGroup } from '../../../shared/form-fields.ts';
import { machineInView } from '../../state/machine-in-view.ts';
import { TextField } from '../../ui/field.tsx';
import { type Binding, SchemaFields, TWO_COLUMNS } from '../forms/schema-fields.tsx';
import { FolderChooser } from '../machines/folder-chooser.tsx';
import { AGENT_FIELDS, type FormErrors, type FormValues } from './form-values.ts';

export interface Form {
  values: FormValues;
  errors: FormErrors;
  edit: (name: string, value: string) => void;
}

export function bind({ values, errors, edit }: Form, name: string): Binding {
  return {
    value: values[name] ?? '',
    error: errors[name],
    onChange: (value) => {
      edit(name, value);
    },
  };
}

export function FolderField({ form }: { form: Form }): ReactElement {
  const choose = (folder: string): void => form.edit('folder', folder);
  return (
    <TextField
      label="Folder"
      placeholder="~/code/project"
      hint="The agent works on these files, with this folder’s .mcp.json and CLAUDE.md."
      action={<FolderChooser machine={machineInView} startAt={form.values.folder ?? ''} onChoose={choose} />}
      {...bind(form, 'folder')}
    />
  );
}

export function NameAndInterval({ form }: { form: Form }): ReactElement {
  return (
    <div className={TWO_COLUMNS}>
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

export function GroupFields({ form, group }: { form: Form; group: AgentGroup }): ReactElement {
  return (
    <SchemaFields fields={AGENT_FIELDS.filter((field) => field.group === group)} bind={(name) => bind(form, name)} />
  );
}

export function EnvironmentFields({ form }: { form: Form }): ReactElement {
  return (
    <div className="space-y-3">
      <GroupFields form={form} group="environment" />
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

export const LIMITS_HINT = 'Costs are estimates. Leave a field empty for no limit.';
