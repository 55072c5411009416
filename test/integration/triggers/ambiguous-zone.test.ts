import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { insertAgent } from '../../../electron/core/store/agents.ts';
import { openDatabase } from '../../../electron/core/store/database.ts';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import { validate } from '../../../shared/validate.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';

const inZone = (timezone) => ({ triggers: [{ cron: '0 9 * * *', timezone }] });
const check = (timezone) =>
  validate(definitionSchema, { name: 'a', folder: '/', prompt: 'Tick.', ...inZone(timezone) });

test.each([
  ['BST', 'Europe/London'],
  ['bst', 'Asia/Dhaka'],
  ['IST', 'Europe/Dublin'],
  ['CST', 'Asia/Shanghai'],
  ['EST', 'America/New_York'],
  ['MST', 'America/Denver'],
  ['PST', 'America/Los_Angeles'],
  ['AST', 'America/Halifax'],
  ['NST', 'America/St_Johns'],
  ['SST', 'Asia/Singapore'],
  ['ART', 'America/Argentina/Buenos_Aires'],
  ['ACT', 'Australia/Sydney'],
  ['ECT', 'America/Guayaquil'],
])('the zone %s is refused, and zones such as %s are offered', (abbreviation, zone) => {
  const offered = check(abbreviation).problem.cause.match(/(?<=")\w+\/[\w/]+(?=")/g);
  expect(offered).toContain(zone);
  expect(offered.filter((name) => !check(name).ok)).toEqual([]);
});

test('a short name with one meaning is taken', () => {
  expect(['UTC', 'GMT', 'CET', 'JST', 'Japan'].filter((name) => !check(name).ok)).toEqual([]);
});

test('an agent that was stored with an ambiguous zone opens, and says which zone it runs in', async () => {
  const box = await sandbox();
  mkdirSync(box.dataFolder);
  const database = openDatabase(join(box.dataFolder, 'tickwork.db')).value;
  const { id } = insertAgent(database, { ...check('UTC').value, folder: box.folder, ...inZone('BST') }, Date.now());
  database.close();

  const app = await supervisor(box);
  const warnings = async () => (await app.call('triggers.status', { agentId: id })).warnings;
  expect(await warnings()).toMatchObject([
    { cause: expect.stringContaining('Asia/Dhaka'), remedy: expect.stringContaining('Europe/London') },
  ]);
  await app.agent(id).update(inZone('Europe/London'));
  expect(await warnings()).toEqual([]);
});
