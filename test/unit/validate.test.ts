import { expect, test } from 'vitest';
import { agentFileSchema } from '../../shared/agent/definition.ts';
import { validate } from '../../shared/validate.ts';

test.each([
  [{ promt: 'x' }, 'unknown key "promt"; the nearest known one is "prompt"'],
  [{ limits: { usdPerday: 1 } }, 'limits: unknown key "usdPerday"; the nearest known one is "usdPerDay"'],
  [{ triggers: [{ evry: '5s' }] }, 'triggers[0]: unknown key "evry"; the nearest known one is "every"'],
  [{ triggers: [{ every: '5 parsecs' }] }, 'triggers[0].every: "5 parsecs" is not a duration'],
  [{ triggers: [{ every: '99ms' }] }, 'the least is 100 ms'],
  [{ triggers: [{ every: 1, timezone: 'UTC' }] }, '"timezone" does not go with the other keys here'],
  [{ triggers: ['60s'] }, 'triggers[0]: a trigger has exactly one of'],
  [{ gate: { comand: 'true' } }, 'gate: unknown key "comand"; the nearest known one is "command"'],
  [{ model: '--help' }, 'model: write a model name'],
])('%j is refused with its place and a way out', (fields, message) => {
  expect(validate(agentFileSchema, { prompt: 'x', ...fields }).problem.cause).toContain(message);
});
