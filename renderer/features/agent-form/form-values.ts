import { type AgentDefinition, definitionSchema, limitsSchema } from '../../../shared/agent/definition.ts';
import { explainIssues } from '../../../shared/explain-issues.ts';
import { agentForm, fieldsOf } from '../../../shared/form-fields.ts';
import { type Trigger, triggersOf } from '../../../shared/triggers/trigger.ts';
import { checkValuesOf, readCheckEdits } from '../checks/check-values.ts';
import { asSentence, readFields, textOf } from '../forms/field-text.ts';

const TOP_FIELDS = fieldsOf(definitionSchema.shape, agentForm);
const LIMIT_FIELDS = fieldsOf(limitsSchema.shape, agentForm);
/** A limit goes by its bare name, as it does in the drafts that are stored. */
export const AGENT_FIELDS = [...TOP_FIELDS, ...LIMIT_FIELDS];

/** These have their own places in the forms, and are taken as they are typed. */
const BASIC_KEYS = ['name', 'folder', 'prompt'] as const;

/** Each field as it is typed: those of the schema, the basic ones, `every` and `env`. */
export type FormValues = Partial<Record<string, string>>;
export type FormErrors = FormValues;

export function valuesOf(definition: AgentDefinition): FormValues {
  const written: Record<string, unknown> = { ...definition, ...definition.limits };
  const names = [...BASIC_KEYS, ...AGENT_FIELDS.map(({ name }) => name)];
  return {
    ...Object.fromEntries(names.map((name) => [name, textOf(written[name])])),
    ...checkValuesOf(definition),
    every: textOf(triggersOf(definition, 'every')[0]?.every),
    env: Object.entries(definition.env).map(envLine).join('\n'),
  };
}

export type Reading = { changes: Partial<AgentDefinition>; definition: AgentDefinition } | { errors: FormErrors };

/** Applies the fields that were edited, and only those, so that all else in the definition stays as it was written. */
export function readEdits(base: AgentDefinition, edits: FormValues): Reading {
  const errors: FormErrors = {};
  const changes = Object.assign(readFields(TOP_FIELDS, edits), readCheckEdits(base, edits));
  for (const key of BASIC_KEYS) {
    if (edits[key] !== undefined) changes[key] = edits[key];
  }
  const limits = readFields(LIMIT_FIELDS, edits);
  if (Object.keys(limits).length > 0) changes.limits = { ...base.limits, ...limits };
  if (edits.every !== undefined) changes.triggers = withInterval(base.triggers, edits.every.trim() || null);
  if (edits.env !== undefined) {
    const read = readEnv(edits.env);
    if (typeof read === 'string') errors.env = read;
    else changes.env = read;
  }

  if (edits.folder?.trim() === '') errors.folder = 'Choose the folder that the agent works in.';

  const parsed = definitionSchema.safeParse({ ...base, ...changes });
  for (const { path, message } of parsed.error ? explainIssues(definitionSchema, parsed.error.issues) : []) {
    errors[fieldAt(path)] ??= asSentence(message);
  }
  return parsed.success && !errors.env ? { changes, definition: parsed.data } : { errors };
}

function fieldAt([key, inner]: PropertyKey[]): string {
  if (key === 'check' || key === 'until') return `${key}.${String(inner)}`;
  return String(key === 'limits' ? inner : key === 'triggers' ? 'every' : key);
}

function withInterval(triggers: Trigger[], every: string | null): Trigger[] {
  const index = triggers.findIndex((trigger) => 'every' in trigger);
  if (every === null) return triggers.filter((_trigger, at) => at !== index);
  return index === -1 ? [{ every }, ...triggers] : triggers.with(index, { ...triggers[index], every });
}

function envLine([name, value]: [string, string]): string {
  return `${name}=${/^["'\s]|\s$|[\n\r]/.test(value) ? JSON.stringify(value) : value}`;
}

/** The variables, or what is wrong with a line. */
function readEnv(text: string): Record<string, string> | string {
  const pairs: [string, string][] = [];
  for (const [index, line] of text.split('\n').entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, name, value = ''] = /^(?:export\s+)?([^=\s]+)\s*=\s*(.*)$/.exec(line.trim()) ?? [];
    if (name === undefined) return `Line ${String(index + 1)} is not a variable. Write NAME=value.`;
    pairs.push([name, unquote(value)]);
  }
  return Object.fromEntries(pairs);
}

function unquote(value: string): string {
  if (!/^(["']).*\1$/.test(value)) return value;
  // As Windows copies a path. Its \t and \n are no escapes.
  if (/^"[A-Z]:\\[^\\]/.test(value)) return value.slice(1, -1);
  try {
    return JSON.parse(value) as string;
  } catch {
    return value.slice(1, -1);
  }
}
