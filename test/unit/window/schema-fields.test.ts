import { expect, test } from 'vitest';
import { z } from 'zod';
import { readFields, textOf } from '../../../renderer/features/forms/field-text.ts';
import { definitionSchema, limitsSchema } from '../../../shared/agent/definition.ts';
import { durationSchema } from '../../../shared/agent/fields.ts';
import { agentForm, appForm, fieldsOf } from '../../../shared/form-fields.ts';
import { settingsSchema } from '../../../shared/settings.ts';

const look = { group: 'conversation', label: 'Label' } as const;
const schema = z.strictObject({
  text: z.string().default('12').register(agentForm, look),
  count: z.int().nullable().default(3).register(agentForm, look),
  wait: durationSchema(0).nullable().default('5m').register(agentForm, look),
  isOn: z.boolean().default(false).register(agentForm, look),
  pace: z
    .enum(['slow', 'fast'])
    .nullable()
    .default(null)
    .register(agentForm, { ...look, choices: { slow: 'Slowly' } }),
  unlisted: z.string().default(''),
});
const fields = fieldsOf(schema.shape, agentForm);

test('a registered key gets the control that fits its schema', () => {
  expect(fields.map(({ name, type, isNullable }) => [name, type, isNullable])).toEqual([
    ['text', 'text', false],
    ['count', 'number', true],
    ['wait', 'text', true],
    ['isOn', 'boolean', false],
    ['pace', 'choice', true],
  ]);
  expect(fields.at(-1).options).toEqual([
    { value: 'slow', label: 'Slowly' },
    { value: 'fast', label: 'fast' },
  ]);
});

test.each([
  { text: '12', count: 3, wait: '5m', isOn: false, pace: null },
  { text: '', count: null, wait: null, isOn: true, pace: 'fast' },
])('%j reads back as it was shown', (values) => {
  const shown = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, textOf(value)]));
  expect(readFields(fields, shown)).toEqual(values);
});

test('every app setting and every limit has a field', () => {
  const namesOf = (shape, form) => fieldsOf(shape, form).map(({ name }) => name);
  expect(namesOf(settingsSchema.shape, appForm)).toEqual(Object.keys(settingsSchema.shape));
  expect(namesOf(limitsSchema.shape, agentForm)).toEqual(Object.keys(limitsSchema.shape));
});

test('no limit shares its name with another field of the form', () => {
  const others = ['every', ...Object.keys(definitionSchema.shape)];
  expect(Object.keys(limitsSchema.shape).filter((name) => others.includes(name))).toEqual([]);
});
