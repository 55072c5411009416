import type { ReactElement } from 'react';
import type { FormField } from '../../../shared/form-fields.ts';
import { CheckField, SelectField, TextField } from '../../ui/field.tsx';

export interface Binding {
  value: string;
  error: string | undefined;
  onChange: (value: string) => void;
}

export const TWO_COLUMNS = 'grid grid-cols-2 gap-x-4 gap-y-3';

/** The narrow fields two to a row, and then the wide ones. */
export function SchemaFields({ fields, bind }: { fields: FormField[]; bind: (name: string) => Binding }): ReactElement {
  return (
    <div className={TWO_COLUMNS}>
      {fields
        .toSorted((a, b) => Number(isWide(a)) - Number(isWide(b)))
        .map((field) => (
          <div key={field.name} className={isWide(field) ? 'col-span-2' : undefined}>
            <SchemaField field={field} binding={bind(field.name)} />
          </div>
        ))}
    </div>
  );
}

/** After a refused save, once the errors have been drawn. */
export function focusFirstError(): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>('[aria-invalid=true]')?.focus());
}

function SchemaField({ field, binding }: { field: FormField; binding: Binding }): ReactElement {
  const { type, label, hint, rows, isNullable, options } = field;
  const none = field.placeholder ?? (type === 'number' ? 'No limit' : 'None');
  switch (type) {
    case 'boolean':
      return (
        <CheckField
          label={label}
          hint={hint}
          value={binding.value === 'true'}
          onChange={(isOn) => binding.onChange(String(isOn))}
        />
      );
    case 'choice':
      return (
        <SelectField
          label={label}
          hint={hint}
          options={isNullable ? [{ value: '', label: none }, ...options] : options}
          {...binding}
        />
      );
    case 'number':
    case 'text':
      return (
        <TextField
          label={label}
          hint={hint}
          placeholder={isNullable ? none : field.placeholder}
          mono={rows !== undefined}
          rows={rows}
          {...binding}
        />
      );
  }
}

function isWide({ wide = false, rows, type }: FormField): boolean {
  return wide || rows !== undefined || type === 'boolean';
}
