import { z } from 'zod';

/** How a form shows one key. The control follows from the key's schema. */
interface FieldLook<Group> {
  group: Group;
  label: string;
  hint?: string;
  /** What an empty field means. By default "No limit" for a number and otherwise "None", where the key takes null. */
  placeholder?: string;
  /** A row to itself, where most fields share one with another. */
  wide?: boolean;
  /** Makes it a text area. */
  rows?: number;
  /** The words for each value of a choice. By default, the value. */
  choices?: Record<string, string>;
}

export type AgentGroup = 'conversation' | 'limits' | 'environment';
export type AppGroup = 'claude' | 'phone' | 'spending' | 'computer' | 'history';

// Registries of their own, since all that is in zod's global one goes into the published JSON Schema.
export const agentForm = z.registry<FieldLook<AgentGroup>>();
export const appForm = z.registry<FieldLook<AppGroup>>();

export interface FormField<Group = string> extends FieldLook<Group> {
  name: string;
  description: string | undefined;
  /** A duration is text. */
  type: 'text' | 'number' | 'boolean' | 'choice';
  isNullable: boolean;
  /** Empty unless it is a choice. */
  options: { value: string; label: string }[];
}

/** The keys of an object that are registered with this form, in the schema's order. */
export function fieldsOf<Group>(
  shape: Record<string, z.ZodType>,
  form: { get: (schema: z.ZodType) => FieldLook<Group> | undefined },
): FormField<Group>[] {
  return Object.entries(shape).flatMap(([name, schema]) => {
    const look = form.get(schema);
    if (look === undefined) return [];
    const inner = unwrapped(schema);
    const values = inner instanceof z.ZodEnum ? inner.options.map(String) : [];
    return {
      ...look,
      name,
      description: schema.description,
      type: typeOf(inner),
      isNullable: schema.safeParse(null).success,
      options: values.map((value) => ({ value, label: look.choices?.[value] ?? value })),
    };
  });
}

function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  return schema instanceof z.ZodDefault || schema instanceof z.ZodNullable ? unwrapped(schema.unwrap()) : schema;
}

function typeOf(schema: z.core.$ZodType): FormField['type'] {
  if (schema instanceof z.ZodNumber) return 'number';
  if (schema instanceof z.ZodBoolean) return 'boolean';
  return schema instanceof z.ZodEnum ? 'choice' : 'text';
}
