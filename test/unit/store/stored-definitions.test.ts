import { expect, test } from 'vitest';
import { listAgents } from '../../../electron/core/store/agents.ts';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import { emptyLedger } from '../../support/ledger.ts';

function readBack(stored) {
  const { database, addAgent } = emptyLedger();
  addAgent('one');
  database.run('UPDATE agents SET definition = ?', JSON.stringify(stored));
  return listAgents(database)[0].definition;
}

const REQUIRED = { name: 'one', folder: '/', prompt: 'Tick.' };

test('a key that a stored definition lacks takes its default, however deep it lies', () => {
  const stored = {
    ...REQUIRED,
    limits: { usdPerDay: null },
    tools: { default: 'allow' },
    activeHours: { from: '08:00' },
    gate: { tool: 'mcp__inbox__list_dms' },
  };
  expect(readBack(stored)).toStrictEqual(definitionSchema.parse(stored));
  const withCommand = { ...REQUIRED, gate: { command: 'true' }, worktree: true };
  expect(readBack(withCommand)).toStrictEqual(definitionSchema.parse(withCommand));
});

test('a stored value that would be refused today is kept, with the defaults around it', () => {
  const triggers = [{ cron: 'never', timezone: 'Nowhere' }];
  expect(readBack({ ...REQUIRED, triggers, limits: { usdPerDay: -1 }, gate: { tool: 'Read' } })).toMatchObject({
    triggers,
    limits: { usdPerDay: -1, ticksPerHour: 360 },
    gate: { tool: 'Read', arguments: {} },
  });
});
