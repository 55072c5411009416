import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { supervisor } from '../support/supervisor.ts';

const RELEASES = join(import.meta.dirname, '../fixtures/data-folders');

test.each(readdirSync(RELEASES))('a data folder in %s opens whole', async (format) => {
  const box = await sandbox();
  mkdirSync(box.dataFolder);
  writeFileSync(
    join(box.dataFolder, 'tickwork.db'),
    gunzipSync(readFileSync(join(RELEASES, format, 'tickwork.db.gz'))),
  );
  const app = await supervisor(box, { supervise: false });

  for (const { method, params, answer } of JSON.parse(readFileSync(join(RELEASES, format, 'answers.json'), 'utf8'))) {
    expect(await app.call(method, params), method).toMatchObject(answer);
  }
});
