import { cpSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { watchFiles } from '../../../electron/core/triggers/watch/file-watcher.ts';
import { posixTest } from '../../support/posix-test.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';
import { until } from '../../support/until.ts';

async function watching(folder, globs) {
  const seen = [];
  const onBurst = (changes) => seen.push(...changes.map(({ path }) => path)) > 0;
  const watcher = watchFiles({ folder, globs, since: Infinity, onBurst, onError: (message) => seen.push(message) });
  onTestFinished(() => watcher.close());
  await watcher.ready;
  return seen;
}

function replaceByCopy(path) {
  renameSync(path, `${path}.old`);
  cpSync(`${path}.old`, path, { recursive: true });
}

// Windows cannot move a folder that is watched, and makes links only for an administrator.
posixTest('watching goes on when the folder or one above it is replaced by a copy, or a link is turned', async () => {
  const { folder, write } = temporaryFolder({ 'own/old': '', 'above/app/old': '', 'v1/old': '', 'v2/old': '' });
  symlinkSync('v1', join(folder, 'current'));
  // Two agents share `own`.
  const all = await Promise.all(['own', 'own', 'above/app', 'current'].map((at) => watching(join(folder, at), ['*'])));
  replaceByCopy(join(folder, 'own'));
  replaceByCopy(join(folder, 'above'));
  rmSync(join(folder, 'current'));
  symlinkSync('v2', join(folder, 'current'));
  for (const name of ['at once', 'later']) {
    for (const at of ['own', 'above/app', 'v2']) write(`${at}/${name}`, '');
    await until(() => all.every((seen) => seen.includes(name)));
  }
});

posixTest('when one watched folder is replaced, the old files of another are no news', async () => {
  const { folder, write } = temporaryFolder({ 'app/old': '', 'drop/scan': '' });
  symlinkSync('old', join(folder, 'app/link'));
  const seen = await watching(join(folder, 'app'), ['*', '../drop']);
  replaceByCopy(join(folder, 'drop'));
  await until(() => seen.length > 0);
  write('app/new', '');
  await until(() => seen.includes('new'));
  expect(seen).toEqual([join(folder, 'drop/scan'), 'new']);
});
