import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { measure, pack } from '../../../electron/core/changes/snapshots/upkeep.ts';
import { commitAll, git, GIT_ENV } from '../../support/git.ts';
import { posixTest as test } from '../../support/posix-test.ts';
import { contentsOf, snapshotsOf } from '../../support/snapshots.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

function setUp(files, options?) {
  const place = temporaryFolder(files);
  const sh = (line) => execSync(line, { cwd: place.folder, env: GIT_ENV, stdio: 'pipe' });
  const snapshots = snapshotsOf(place, options);
  return { ...place, ...snapshots, sh, run: (line) => snapshots.turn(() => sh(line)) };
}

const pathsIn = ({ files }) => files.map(({ path }) => path);

test("the user's repository is not touched, and none of its settings or hooks run", async () => {
  const { root, folder, sh, run, takeBack } = setUp({ 'a.txt': 'one\n', '.gitattributes': '* filter=spy diff=spy\n' });
  sh('git init -q && git add . && git commit -qm one && echo two > a.txt && git stash -q && echo 3 > b && git add b');
  const spy = `touch ${root}/ran; cat`;
  for (const key of ['core.fsmonitor', 'filter.spy.clean', 'filter.spy.smudge', 'diff.spy.textconv']) {
    git(folder, 'config', key, spy);
  }
  writeFileSync(join(folder, '.git/hooks/post-index-change'), `#!/bin/sh\n${spy}`, { mode: 0o755 });
  const before = contentsOf(folder);

  const difference = await run('echo changed > a.txt; rm b');
  await takeBack(difference);

  expect(pathsIn(difference)).toEqual(['a.txt', 'b']);
  expect(contentsOf(folder)).toEqual(before);
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

test('the files of nested repositories are covered, with or without a commit, and their loss of .git is named', async () => {
  const { folder, sh, run, takeBack } = setUp({ 'fresh/a': 'a\n', 'old/b': 'b\n' });
  sh('git -C fresh init -q && cd old && git init -q && git add . && git commit -qm one');

  const difference = await run('echo x > fresh/a; echo y > fresh/new; rm -rf old');
  await takeBack(difference);

  expect(pathsIn(difference)).toEqual(['fresh/a', 'fresh/new', 'old/b']);
  expect(difference.notCovered).toEqual([{ path: 'old/.git/', reason: 'repository', isGone: true }]);
  expect(sh('cat fresh/a old/b').toString()).toBe('a\nb\n');
  expect(existsSync(join(folder, 'fresh/.git/HEAD'))).toBe(true);
});

test('ignored files are left out, but small ones are kept as private and tracked ones as they are', async () => {
  const rules = '.env\nlocal.json\n*.log\nbuild/\ndist/\n';
  const files = { '.env': 'KEY=1\n', 'local.json': '{}', 'x.log': '1', 'build/a': '1', 'dist/kept': '1' };
  const { sh, run, takeBack } = setUp({ '.gitignore': rules, ...files, 'dist/other': '1' });
  sh('chmod 600 .env; git init -q; git add -f dist/kept');

  const difference = await run('rm .env; for f in local.json x.log build/a dist/kept dist/other; do echo 2 > $f; done');
  await takeBack(difference);

  expect(difference.files.map(({ path, isPrivate }) => [path, isPrivate])).toEqual([
    ['.env', true],
    ['dist/kept', false],
    ['local.json', true],
  ]);
  expect(difference.notCovered).toEqual([]);
  expect(sh('ls -l .env; cat .env').toString()).toMatch(/^-rw-------.*\nKEY=1\n$/);
});

test('the ignore rules of the repository above the folder hold in it', async () => {
  const { root, run } = setUp({ 'out/a': '1', 'gen/a': '1', 'own/a': '1', 'src/a': '1' });
  git(root, 'init', '-q');
  writeFileSync(join(root, '.gitignore'), 'out/\n/agent/gen\n/src\n');
  writeFileSync(join(root, '.git/info/exclude'), 'own/\n');

  expect(pathsIn(await run('for d in out gen own src; do echo 2 > $d/a; done'))).toEqual(['src/a']);
});

test('a turn cannot hide a change by ignoring it, and what it stops ignoring is not taken for new', async () => {
  const { folder, run, takeBack } = setUp({ '.gitignore': 'data/\n', 'data/precious': 'p', 'src/a': 'a' });
  const before = contentsOf(folder);

  const difference = await run('echo src/ > .gitignore; echo hidden > src/a');
  expect(pathsIn(difference)).toEqual(['.gitignore', 'src/a']);
  expect(pathsIn(await run('echo again > src/a; echo hidden > src/a'))).toEqual([]);
  await takeBack(difference);

  expect(contentsOf(folder)).toEqual(before);
});

test('what is too large or ignored is named when it changes, and an undo neither deletes nor overwrites it', async () => {
  const big = 'x'.repeat(200);
  const files = { '.gitignore': 'out/\n', shrinks: big, grows: 'small', stays: big, later: 'one' };
  const { sh, run, takeBack, write } = setUp(files, { caps: { fileBytes: 100 } });

  const difference = await run(
    'cp stays new; cp stays grows; echo s > shrinks; mkdir out; echo 1 > out/a; echo 2 > later',
  );
  expect(pathsIn(difference)).toEqual(['later']);
  expect(difference.notCovered.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
    'grows too-large',
    'new too-large',
    'out/ ignored',
    'shrinks too-large',
  ]);

  write('later', big);
  const refused = await takeBack(difference, { force: true });
  expect(refused.conflicts).toMatchObject([{ path: 'later', canForce: false }]);
  write('later', '2\n');
  await takeBack(difference);
  expect(sh('cat later shrinks out/a; cat grows new | wc -c').toString()).toMatch(/^ones\n1\n *400\n$/);
});

test('a file that was moved in from where no snapshot reaches is told from a new one', async () => {
  const { root, run } = setUp({ '.gitignore': 'data/\n', 'data/only-copy': 'p', rewritten: 'old' });
  writeFileSync(join(root, 'download'), 'd');

  const difference = await run('mv data moved; mv ../download .; echo n > new; mv rewritten other; echo x > other');

  expect(difference.onlyCopies).toEqual(['download', 'moved/only-copy']);
});

test('a folder past its cap is refused with a remedy, and is covered again once the bulk is ignored', async () => {
  const { camera, write, run } = setUp(
    { a: '1', 'bulk/1': '', 'bulk/2': '', 'bulk/3': '' },
    { caps: { folderFiles: 3 } },
  );

  await expect(camera.takeOpening()).rejects.toMatchObject({ problem: { code: 'folder-too-large' } });
  write('.gitignore', 'bulk/');

  expect(pathsIn(await run('echo 2 > a'))).toEqual(['a']);
});

test('a damaged index, a stale lock or a deleted store costs no later snapshot', async () => {
  const { store, run } = setUp({ a: '1' });
  await run('true');
  const bases = () => {
    const names = readdirSync(store.path).filter((name) => name.startsWith('sharedindex.'));
    expect(names).not.toEqual([]);
    return names.map((name) => join(store.path, name));
  };
  const faults = [
    () => writeFileSync(join(store.path, 'index'), 'rubbish'),
    () => bases().forEach((path) => writeFileSync(path, '')),
    () => bases().forEach((path) => writeFileSync(path, Buffer.alloc(200))),
    () => bases().forEach((path) => rmSync(path)),
    () => writeFileSync(join(store.path, 'index.lock'), ''),
    () => rmSync(store.path, { recursive: true }),
  ];
  for (const fault of faults) {
    fault();
    expect(pathsIn(await run('echo more >> a'))).toEqual(['a']);
  }
});

test('a turn that deletes the whole folder can be undone', async () => {
  const { folder, turn, takeBack } = setUp({ 'src/a': 'a', b: 'b' });
  const before = contentsOf(folder);

  await takeBack(await turn(() => rmSync(folder, { recursive: true })));

  expect(contentsOf(folder)).toEqual(before);
});

test('packing keeps the trees that it is given, and frees the rest', async () => {
  const { folder, store, camera, sh, run, takeBack } = setUp({ a: 'first' });
  git(folder, 'init', '-q');
  commitAll(folder);
  const { tree } = await camera.takeOpening();
  const difference = await run('echo second > a');
  sh('head -c 2000000 /dev/urandom > noise');
  await pack(store, [tree, (await camera.take()).tree], { isSweep: false });
  await run('rm noise');
  expect(await measure(store)).toMatchObject({ packs: 1, bytes: expect.toSatisfy((bytes) => bytes > 2_000_000) });

  await pack(store, [tree], { isSweep: true });

  expect((await measure(store)).bytes).toBeLessThan(100_000);
  await takeBack(difference);
  expect(readFileSync(join(folder, 'a'), 'utf8')).toBe('first');
});

test('a git that is not installed is told from one that fails', async () => {
  const place = temporaryFolder();
  const { camera } = snapshotsOf(place, { env: { PATH: place.root } });

  await expect(camera.takeOpening()).rejects.toMatchObject({ problem: { code: 'no-git' } });
});
