import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openDatabase } from '../../electron/core/store/database.ts';
import { MIGRATIONS } from '../../electron/core/store/migrations.ts';
import { pruneStep } from '../../electron/core/store/retention.ts';
import { indexStep } from '../../electron/core/store/search/index-step.ts';
import { sandbox } from '../support/sandbox.ts';
import { supervisor } from '../support/supervisor.ts';
import { until } from '../support/until.ts';

const RELEASES = join(import.meta.dirname, '../fixtures/data-folders');
const SNAPSHOTS = 'snapshots.tar.gz';
const hasSnapshots = (format) => existsSync(join(RELEASES, format, SNAPSHOTS));

async function unpack(format) {
  const box = await sandbox();
  const file = join(box.dataFolder, 'tickwork.db');
  mkdirSync(box.dataFolder);
  writeFileSync(file, gunzipSync(readFileSync(join(RELEASES, format, 'tickwork.db.gz'))));
  return { box, file };
}

function readTables(file, isWanted = (_name) => true) {
  using database = new DatabaseSync(file);
  const names = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all();
  return Object.fromEntries(
    names
      .filter(({ name }) => isWanted(name))
      .map(({ name }) => [name, database.prepare(`SELECT * FROM ${name}`).all()]),
  );
}

async function expectAnswers(box, format) {
  const answers = JSON.parse(readFileSync(join(RELEASES, format, 'answers.json'), 'utf8'));
  // Some answers depend on when they are asked, such as whether the user has been away.
  const writtenAt = Math.max(
    ...JSON.stringify(answers)
      .match(/(?<="endedAt":)\d+/g)
      .map(Number),
  );
  vi.setSystemTime(writtenAt);
  onTestFinished(() => void vi.useRealTimers());
  const app = await supervisor(box, { supervise: false });
  for (const { method, params, answer } of answers) {
    // How far back a search had to look depends on how much is indexed.
    const expected =
      method === 'search.page' ? { ...answer, reachedAt: expect.toBeOneOf([null, expect.any(Number)]) } : answer;
    expect({ answer: await app.call(method, params) }, method).toMatchObject({ answer: expected });
  }
  await app.core.close();
}

describe.each(readdirSync(RELEASES))('a data folder in %s', (format) => {
  test('keeps every row of every table, and answers as it did both before and after it is indexed', async () => {
    const { box, file } = await unpack(format);
    // The search index holds nothing that cannot be made again.
    const stored = readTables(file, (name) => !name.includes('search'));
    await expectAnswers(box, format);
    expect(readTables(file)).toMatchObject(stored);

    const database = openDatabase(file).value;
    while (indexStep(database) || pruneStep(database, { oldestAt: 0, maxBytes: Infinity }));
    expect(database.all("SELECT name FROM sqlite_master WHERE sql LIKE '%fts5%'")).toEqual([]);
    expect(database.number('PRAGMA freelist_count')).toBe(0);
    expect(database.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
    expect(database.all('PRAGMA foreign_key_check')).toEqual([]);
    database.close();
    await expectAnswers(box, format);
  });

  test.runIf(hasSnapshots(format))('still has the diff of its ticks', async () => {
    const { box } = await unpack(format);
    await execa('tar', ['-xzf', join(RELEASES, format, SNAPSHOTS)], { cwd: box.dataFolder });
    const app = await supervisor(box, { supervise: false });
    const { base64 } = await app.call('changes.patch', { agentId: 1, scope: { kind: 'turn' } });
    expect(atob(base64)).toContain('+++ b/faq.md\n@@ -0,0 +1 @@\n+Exports are kept.\n');
  });

  test('carries on where it stopped: its queue, notes, token and tick numbers', async () => {
    const { box, file } = await unpack(format);
    const token = readTables(file).waking_values.find(({ key }) => key === 'webhookToken').value;
    const app = await supervisor(box);
    const agent = app.agent(1);
    await agent.update({ folder: box.folder });
    await agent.act('resume');

    const tick = await until(async () =>
      (await agent.ticks()).find(({ number, outcome }) => number > 2 && outcome === 'idle'),
    );
    expect(tick).toMatchObject({ trigger: 'webhook', promptVersion: 2 });
    for (const words of ['Tidy up.', '418', 'Ticket 7 is open.'])
      expect(JSON.stringify(box.model.requests.at(-1))).toContain(words);
    expect(await app.call('webhook.get', { agentId: 1 })).toMatchObject({ token: JSON.parse(token) });
    await app.core.close();
    // Any other file would be state that the fixtures do not hold. The sandboxes' folders hold only caches.
    const kept = readdirSync(box.dataFolder).filter((name) => !['tickwork.log', 'sandboxes'].includes(name));
    expect(kept).toEqual(['snapshots', 'tickwork.db']);
  });
});

test('the current format has a fixture, with rows in every table', async () => {
  const { file } = await unpack(`format-${MIGRATIONS.length}`);
  expect(Object.entries(readTables(file)).filter(([, rows]) => rows.length === 0)).toEqual([]);
});
