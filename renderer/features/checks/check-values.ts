import type { Until } from '../../../shared/agent/check.ts';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { textOf } from '../forms/field-text.ts';

type Values = Partial<Record<string, string>>;
type Commands = Pick<AgentDefinition, 'check' | 'until'>;

/** Each field is named by its path in the definition. */
export function checkValuesOf({ check, until }: Commands): Values {
  return {
    'check.command': check?.command ?? '',
    'check.timeout': textOf(check?.timeout),
    'check.onBreak': check?.onBreak ?? '',
    'until.command': until?.command ?? '',
    'until.timeout': textOf(until?.timeout),
  };
}

/** The keys of which a field was edited. An empty command removes its key. */
export function readCheckEdits(base: Commands, edits: Values): Record<string, unknown> {
  const values = { ...checkValuesOf(base), ...edits };
  const isEdited = (key: string): boolean => Object.keys(edits).some((name) => name.startsWith(`${key}.`));
  const [check, until] = [commandIn(values, 'check'), commandIn(values, 'until')];
  const onBreak = values['check.onBreak'];
  return {
    ...(isEdited('check') && { check: check && { ...check, ...(onBreak && { onBreak }) } }),
    ...(isEdited('until') && { until }),
  };
}

export function commandIn(values: Values, key: keyof Commands): (Partial<Until> & Pick<Until, 'command'>) | null {
  const [command, timeout] = [values[`${key}.command`]?.trim(), values[`${key}.timeout`]?.trim()];
  return command ? { command, ...(timeout && { timeout }) } : null;
}
