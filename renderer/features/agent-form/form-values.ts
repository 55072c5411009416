import { type AgentDefinition, definitionSchema } from '../../../shared/agent/definition.ts';
import { explainIssues } from '../../../shared/explain-issues.ts';
import type { Trigger } from '../../../shared/triggers/trigger.ts';

const TEXT_KEYS = ['name', 'folder', 'prompt', 'clear'] as const;
const OPTIONAL_TEXT_KEYS = ['openingPrompt', 'model', 'fallbackModel', 'envFile', 'keepWarm'] as const;
const NUMBER_LIMITS = ['usdPerDay', 'usdPerTick', 'turnsPerTick', 'ticksPerHour'] as const;
const DURATION_LIMITS = ['tickTimeout', 'silence', 'approvalWait'] as const;

export type FieldName =
  | (typeof TEXT_KEYS | typeof OPTIONAL_TEXT_KEYS | typeof NUMBER_LIMITS | typeof DURATION_LIMITS)[number]
  | 'every'
  | 'clearAtTokens'
  | 'env';

/** Each field as it is typed. An empty one stands for none, or for no limit. */
export type FormValues = Record<FieldName, string>;
export type FormErrors = Partial<FormValues>;

export function valuesOf(definition: AgentDefinition): FormValues {
  const { limits, triggers, clearAtTokens, env } = definition;
  const fields = [
    ...[...TEXT_KEYS, ...OPTIONAL_TEXT_KEYS].map((key) => [key, definition[key]] as const),
    ...[...NUMBER_LIMITS, ...DURATION_LIMITS].map((key) => [key, limits[key]] as const),
    ['every', triggers.find((trigger) => 'every' in trigger)?.every],
    ['clearAtTokens', clearAtTokens],
    ['env', Object.entries(env).map(envLine).join('\n')],
  ] as const;
  return Object.fromEntries(fields.map(([key, value]) => [key, String(value ?? '')])) as FormValues;
}

export type Reading = { changes: Partial<AgentDefinition>; definition: AgentDefinition } | { errors: FormErrors };

/** Applies the fields that were edited, and only those, so that all else in the definition stays as it was written. */
export function readEdits(base: AgentDefinition, edits: Partial<FormValues>): Reading {
  const errors: FormErrors = {};
  const changes: Record<string, unknown> = {};
  const take = <Key extends FieldName>(keys: readonly Key[], read: (text: string) => unknown): [Key, unknown][] =>
    keys.flatMap((key) => (edits[key] === undefined ? [] : [[key, read(edits[key])] as [Key, unknown]]));
  const orNull = (text: string): string | null => text.trim() || null;

  const plain = [
    ...take(TEXT_KEYS, String),
    ...take(OPTIONAL_TEXT_KEYS, orNull),
    ...take(['clearAtTokens'], readNumber),
  ];
  Object.assign(changes, Object.fromEntries(plain));
  const limits = [...take(NUMBER_LIMITS, readNumber), ...take(DURATION_LIMITS, orNull)];
  if (limits.length > 0) changes.limits = { ...base.limits, ...Object.fromEntries(limits) };
  if (edits.every !== undefined) changes.triggers = withInterval(base.triggers, orNull(edits.every));
  if (edits.env !== undefined) {
    const read = readEnv(edits.env);
    if (typeof read === 'string') errors.env = read;
    else changes.env = read;
  }

  if (edits.folder?.trim() === '') errors.folder = 'Choose the folder that the agent works in.';

  const parsed = definitionSchema.safeParse({ ...base, ...changes });
  for (const { path, message } of parsed.error ? explainIssues(definitionSchema, parsed.error.issues) : []) {
    const field = (path[0] === 'limits' ? path[1] : path[0] === 'triggers' ? 'every' : path[0]) as FieldName;
    errors[field] ??= asSentence(message);
  }
  return parsed.success && !errors.env ? { changes, definition: parsed.data } : { errors };
}

/** What is no number stays text, for the schema to refuse. A comma is only taken as it is in `100,000`. */
export function readNumber(text: string): number | string | null {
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
