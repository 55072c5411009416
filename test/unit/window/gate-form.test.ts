import { expect, test } from 'vitest';
import { describeGateRule, readGate, valuesOfGate } from '../../../renderer/features/triggers/gate-form.ts';

test.each([
  [{ tool: 'mcp__inbox__list_dms', arguments: {} }, 'its result is not empty'],
  [{ tool: 'mcp__a__b', arguments: { n: [1] }, pattern: ' x', timeout: '5s' }, 'its result matches / x/'],
  [{ command: 'test -s queue' }, 'it exits with 0'],
  [{ command: 'git ls-remote', changed: true }, 'its output has changed'],
  [{ command: 'npm test', when: 'fails', changed: true }, 'it exits with 1 and its output has changed'],
])('the gate %j comes out of its form as it went in, and is told in words', (gate, words) => {
  expect(readGate(valuesOfGate(gate, 'tool'))).toEqual(gate);
  expect(describeGateRule(gate)).toBe(`There is work when ${words}.`);
});
