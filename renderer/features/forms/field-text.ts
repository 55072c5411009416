import type { FormField } from '../../../shared/form-fields.ts';

/** A form holds each value as it is typed. An empty field stands for none, or for no limit. */
export function textOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The values of those fields that were edited, by name. */
export function readFields(fields: FormField[], edits: Partial<Record<string, string>>): Record<string, unknown> {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const text = edits[field.name];
      return text === undefined ? [] : [[field.name, readField(field, text)]];
    }),
  );
}

function readField({ type, isNullable }: FormField, text: string): unknown {
  if (type === 'number') return readNumber(text);
  if (type === 'boolean') return text === 'true';
  return isNullable ? text.trim() || null : text;
}

/** What is no number stays text, for the schema to refuse. A comma is only taken as it is in `100,000`. */
function readNumber(text: string): number | string | null {
  const written = text.trim().replace(/^\$/, '');
  if (written === '') return null;
  return /^-?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/.test(written) ? Number(written.replaceAll(',', '')) : written;
}

/** Without the place that a mistake's message starts with, since it is shown under its field. */
export function asSentence(message: string): string {
  const words = message
    .slice(message.indexOf(': ') + 2)
    .replace(/^expected (number|int), received .*/, (_all, kind) =>
      kind === 'int' ? 'write a whole number' : 'write a number, such as 2.5',
    );
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}
