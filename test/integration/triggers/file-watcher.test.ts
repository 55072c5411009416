import { mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { watchFiles } from '../../../electron/core/triggers/watch/file-watcher.ts';
import { compileGlobs } from '../../../electron/core/triggers/watch/globs.ts';
import { posixTest } from '../../support/posix-test.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';
import { until } from '../../support/until.ts';

async function watching(folder, globs, { since = Infinity, accept = () => true } = {}) {
  const bursts = [];
  const onBurst = (changes) => accept() && bursts.push(changes.map(({ path }) => path)) > 0;
  const watcher = watchFiles({ folder, globs, since, onBurst, onError: (message) => bursts.push(message) });
  onTestFinished(() => watcher.close());
  await watcher.ready;
  return () => until(() => bursts.shift());
}

test('a burst of 1,000 files in a folder made later is reported once', async () => {
  const { folder, write } = temporaryFolder();
  const nextBurst = await watching(folder, ['queue/**']);
  for (let index = 0; index < 1000; index += 1) write(`queue/deep/${index}.txt`, 'x');
  expect(await nextBurst()).toHaveLength(1000);
  write('queue/last.txt', 'x');
  expect(await nextBurst()).toEqual(['queue/last.txt']);
});

test('an atomic save counts once, and a read, a deletion or an ignored folder not at all', async () => {
  const { folder, write } = temporaryFolder({ 'saved.md': '1', 'read.md': '1', 'gone.md': '1' });
  const nextBurst = await watching(folder, ['**']);
  for (const path of ['.git/HEAD', 'a/node_modules/x.js', '.orchestrator/did-work']) write(path, 'x');
  readFileSync(join(folder, 'read.md'));
  rmSync(join(folder, 'gone.md'));
  for (const text of ['2', '3']) {
    write('saved.md.tmp', text);
    renameSync(join(folder, 'saved.md.tmp'), join(folder, 'saved.md'));
    expect(await nextBurst()).toEqual(['saved.md']);
  }
});

test('a watched folder may be outside, or deleted and made again', async () => {
  const { root, folder, write } = temporaryFolder({ 'queue/old': '' });
  const nextBurst = await watching(folder, ['queue', '../drop/*.pdf']);
  rmSync(join(folder, 'queue'), { recursive: true });
  write('queue/new', '');
  expect(await nextBurst()).toEqual(['queue/new']);
  write('queue/newer', '');
  expect(await nextBurst()).toEqual(['queue/newer']);
  mkdirSync(join(root, 'drop'));
  writeFileSync(join(root, 'drop/scan.pdf'), '');
  expect(await nextBurst()).toEqual([join(root, 'drop/scan.pdf').replaceAll(sep, '/')]);
});

// Windows makes links only for an administrator, cannot delete a watched folder, and has other rules for times.
posixTest("watching goes on when the agent's folder comes back, and through a link to it", async () => {
  const { root, folder, write } = temporaryFolder({ 'queue/old': '' });
  symlinkSync(folder, join(root, 'link'));
  const [direct, linked] = [await watching(folder, ['queue/*']), await watching(join(root, 'link'), ['queue/*'])];
  write('queue/first', '');
  expect([await direct(), await linked()]).toEqual([['queue/first'], ['queue/first']]);

  const witness = await watching(root, ['witness']);
  rmSync(folder, { recursive: true });
  writeFileSync(join(root, 'witness'), '');
  await witness();
  write('queue/back', '');
  expect(await direct()).toEqual(['queue/back']);
});

posixTest('a link to a file reports every change of its target', async () => {
  const { root, folder } = temporaryFolder();
  const target = join(root, 'todo.md');
  writeFileSync(target, '');
  symlinkSync(target, join(folder, 'todo.md'));
  const nextBurst = await watching(folder, ['todo.md']);
  for (const text of ['one', 'one, two']) {
    writeFileSync(target, text);
    expect(await nextBurst()).toEqual(['todo.md']);
  }
});

test('what changed while nobody watched is reported, and again if it could not be kept', async () => {
  const { folder, write } = temporaryFolder({ before: '' });
  const since = statSync(join(folder, 'before')).ctimeMs;
  await until(() => write('after', 'x') ?? statSync(join(folder, 'after')).ctimeMs > since);
  let offers = 0;
  const nextBurst = await watching(folder, ['*'], { since, accept: () => ++offers > 1 });
  expect(await nextBurst()).toEqual(['after']);
});

posixTest('a folder that was moved in while nobody watched brings its old files, and only those', async () => {
  const { folder, write } = temporaryFolder({ 'in/seen/old': '', 'in/old': '', 'elsewhere/batch/deep/scan': '' });
  write('clock', '');
  const since = statSync(join(folder, 'clock')).ctimeMs;
  await until(() => write('clock', 'x') ?? statSync(join(folder, 'clock')).ctimeMs > since);
  write('in/seen/new', '');
  renameSync(join(folder, 'elsewhere/batch'), join(folder, 'in/batch'));
  const nextBurst = await watching(folder, ['in/**'], { since });
  expect(await nextBurst()).toEqual(['in/batch/deep/scan', 'in/seen/new']);
});

test.each([
  [['queue/**'], ['queue/a', 'queue/b/.c'], ['queued/a', 'a', 'queue/.git/a', 'queue/.a.swp', 'queue/a.crdownload']],
  [['./*.{md,txt}'], ['a.md', 'b.txt'], ['docs/a.md', 'a.js']],
  [
    ['**/*.ts', '!dist'],
    ['a.ts', 'src/deep/a.ts'],
    ['dist/a.ts', 'node_modules/x/a.ts', '../a.ts'],
  ],
  [['caf\u00e9/*\u00e9.md'], ['cafe\u0301/the\u0301.md', 'caf\u00e9/th\u00e9.md'], ['cafe/the.md']],
  [['todo.txt', 'inbox/'], ['todo.txt', 'inbox/a/b'], ['todo.txt.bak']],
  [['Scans (new)/* (1).pdf'], ['Scans (new)/a (1).pdf'], ['Scans (new)/a 1.pdf']],
])('%j matches what a person would expect, in a folder with an odd name', (globs, yes, no) => {
  const folder = resolve('/home/node_modules/[work] *');
  const { matches, isPruned } = compileGlobs(folder, globs);
  expect([...yes, ...no].filter((path) => matches(join(folder, path)))).toEqual(yes);
  expect(yes.filter((path) => isPruned(join(folder, path)) || isPruned(join(folder, path, '..')))).toEqual([]);
  expect(isPruned(join(folder, 'node_modules/x'))).toBe(true);
});

test('a pattern ignores case where the system does', () => {
  const folder = resolve('/work');
  const seenOn = (platform) => {
    const { matches, isPruned } = compileGlobs(folder, ['Scans/*.pdf', '!scans/OLD*'], platform);
    const paths = ['Scans/a.PDF', 'scans/b.pdf', 'Scans/old.pdf'];
    return paths.filter((path) => matches(join(folder, path)) && !isPruned(join(folder, path, '..')));
  };
  for (const platform of ['darwin', 'win32']) expect(seenOn(platform)).toEqual(['Scans/a.PDF', 'scans/b.pdf']);
  expect(seenOn('linux')).toEqual(['Scans/old.pdf']);
});
