import { z } from 'zod';

/**
 * Gives each key that a stored value lacks its default, at any depth. Unlike parsing, it judges nothing: a rule that
 * has grown stricter since the value was stored must not keep the app from opening.
 */
export function withDefaults(schema: z.core.$ZodType, value: unknown): unknown {
  if (value === undefined) return z.safeParse(schema, undefined).data;
  if (isWrapper(schema)) return withDefaults(schema.unwrap(), value);
  if (typeof value !== 'object' || value === null) return value;

  if (schema instanceof z.ZodUnion) {
    const kind = schema.options.find((option) => hasRequiredKeys(option, value));
    return kind ? withDefaults(kind, value) : value;
  }
  if (Array.isArray(value)) {
    return schema instanceof z.ZodArray ? value.map((item) => withDefaults(schema.element, item)) : value;
  }
  const filled: Record<string, unknown> = { ...value };
  for (const [key, field] of fieldsOf(schema, value)) {
    const inner = withDefaults(field, filled[key]);
    if (inner !== undefined) filled[key] = inner;
  }
  return filled;
}

function isWrapper(schema: z.core.$ZodType): schema is z.ZodDefault | z.ZodPrefault | z.ZodNullable | z.ZodOptional {
  return [z.ZodDefault, z.ZodPrefault, z.ZodNullable, z.ZodOptional].some((kind) => schema instanceof kind);
}

function hasRequiredKeys(schema: z.core.$ZodType, value: object): boolean {
  if (!(schema instanceof z.ZodObject)) return false;
  return fieldsOf(schema, value).every(([key, field]) => key in value || z.safeParse(field, undefined).success);
}

function fieldsOf(schema: z.core.$ZodType, value: object): [string, z.core.$ZodType][] {
  if (schema instanceof z.ZodRecord) return Object.keys(value).map((key) => [key, schema.valueType]);
  return schema instanceof z.ZodObject ? Object.entries<z.core.$ZodType>(schema.shape) : [];
}
