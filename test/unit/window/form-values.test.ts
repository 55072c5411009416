import { expect, test } from 'vitest';
import { readEdits, valuesOf } from '../../../renderer/features/agent-form/form-values.ts';
import { definitionSchema } from '../../../shared/agent/definition.ts';

const base = definitionSchema.parse({
  name: 'inbox',
  folder: '/work',
  prompt: 'Look.',
  triggers: [{ webhook: true }, { every: 60, slowTo: '10m' }],
  env: { PLAIN: 'a=b', KEY: 'line one\nline two', PADDED: ' x ', QUOTED: '"q"', EMPTY: '' },
});

test('every field reads back as it was shown', () => {
  expect(readEdits(base, valuesOf(base)).definition).toEqual({
    ...base,
    triggers: [{ webhook: true }, { every: '60', slowTo: '10m' }],
  });
});

test('only edited fields are changed, and an empty limit is lifted', () => {
  expect(readEdits(base, { usdPerDay: ' ', usdPerTick: '$0.50', clearAtTokens: '150,000' }).changes).toEqual({
    clearAtTokens: 150_000,
    limits: { ...base.limits, usdPerDay: null, usdPerTick: 0.5 },
  });
});

test('emptying the interval keeps the other triggers', () => {
  expect(readEdits(base, { every: '' }).changes).toEqual({ triggers: [{ webhook: true }] });
});

test('variables may be pasted from a shell or an env file', () => {
  const env = '# keys\r\nexport A=1\r\n\r\nB = "two words"\nC=\'x\'';
  expect(readEdits(base, { env }).changes).toEqual({ env: { A: '1', B: 'two words', C: 'x' } });
  const path = String.raw`C:\tools\new`;
  expect(readEdits(base, { env: `BIN="${path}"` }).changes).toEqual({ env: { BIN: path } });
});

test('each mistake is told under its own field, and a decimal comma is never read as thousands', () => {
  const edits = {
    name: ' ',
    every: 'soon',
    usdPerDay: '2,5',
    usdPerTick: '0,500',
    turnsPerTick: '1.5',
    env: 'A=1\noops',
  };
  expect(readEdits(base, edits).errors).toEqual({
    name: 'The name is empty; give the agent a name.',
    every: expect.stringContaining('"soon" is not a duration'),
    usdPerDay: 'Write a number, such as 2.5.',
    usdPerTick: 'Write a number, such as 2.5.',
    turnsPerTick: 'Write a whole number.',
    env: 'Line 2 is not a variable. Write NAME=value.',
  });
});
