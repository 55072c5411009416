import { expect, test } from 'vitest';
import { capEvent } from '../../../electron/core/journal/cap-event.ts';
import { createRedactor } from '../../../electron/core/journal/secrets/redact.ts';
import { agentFileSchema } from '../../../shared/agent/definition.ts';
import { exportDefinition } from '../../../shared/agent/export-file.ts';
import { MASK } from '../../../shared/mcp/secrets.ts';

const hide = createRedactor(['FAKE-SECRET-1', 'FAKE-SECRET-2', '90210417', 'parentId']);
const input = { 'FAKE-SECRET-1': 'a', 'FAKE-SECRET-2': 'b', deep: [{ 'key FAKE-SECRET-1': 1, pin: 90210417 }] };
const hidden = { [MASK]: 'a', [`${MASK} (2)`]: 'b', deep: [{ [`key ${MASK}`]: 1, pin: MASK }] };

test('a secret that is a key or a number in JSON is hidden, and no value is lost', () => {
  expect(JSON.parse(hide(JSON.stringify(input)))).toEqual(hidden);
});

test('a stored call has no secret in the keys of its input, and keeps the keys of the event', () => {
  const event = { type: 'tool-call', id: 'c', tool: 'mcp__a__b', parentId: 'p' } as const;
  expect(capEvent({ ...event, input }, hide)).toEqual({ ...event, input: hidden });
});

test('an export has no secret in the keys of the arguments of a gate', () => {
  const gate = { tool: 'mcp__a__b', arguments: input };
  const { file, leftOut } = exportDefinition(
    agentFileSchema.parse({ name: 'a', folder: '/a', prompt: 'Go.', gate }),
    hide,
  );
  expect([file.gate.arguments, leftOut]).toEqual([hidden, ['gate']]);
});
