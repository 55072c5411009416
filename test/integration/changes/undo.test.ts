import { execSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { applyPlan } from '../../../electron/core/changes/undo/apply.ts';
import { propose } from '../../../electron/core/changes/undo/plan.ts';
import { posixTest as test } from '../../support/posix-test.ts';
import { contentsOf, snapshotsOf } from '../../support/snapshots.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

const lines = (...changed) =>
  Array.from({ length: 9 }, (_, index) => `${changed[index] ?? `line ${index}`}\n`).join('');
const last = (text, first?) => lines(first, ...Array(7), text);

function setUp(files) {
  const place = temporaryFolder(files);
  const sh = (line) => execSync(line, { cwd: place.folder, encoding: 'utf8' });
  const snapshots = snapshotsOf(place);
  return { ...place, ...snapshots, sh, run: (line) => snapshots.turn(() => sh(line)) };
}

test('later changes stay through an undo and a redo, in a renamed file too', async () => {
  const { sh, write, turn, takeBack } = setUp({ a: lines(), old: lines('x', 'y', 'z') });
  const difference = await turn(() => {
    write('a', lines('agent'));
    sh('mv old new');
  });
  write('a', last('user', 'agent'));
  sh('echo user >> new; chmod 600 a; echo mine > other');

  const undo = await takeBack(difference);
  expect(Object.fromEntries(undo.actions)).toEqual({ a: 'merge', new: 'delete', old: 'merge' });
  expect(sh('cat a old other')).toBe(`${last('user')}${lines('x', 'y', 'z')}user\nmine\n`);
  expect(sh('ls -l a')).toMatch(/^-rw-------/);

  write('a', last('user again'));
  await takeBack(undo.plan);
  expect(sh('cat a new')).toBe(`${last('user again', 'agent')}${lines('x', 'y', 'z')}user\n`);
});

test('a conflict changes nothing and names each file, and what force overwrites comes back with a redo', async () => {
  const { folder, sh, run, takeBack } = setUp({
    same: 'one\n',
    gone: 'g\n',
    deleted: 'd\n',
    binary: '\0a',
    fine: 'f\n',
  });
  const start = contentsOf(folder);
  const difference = await run('for f in same deleted binary fine made; do echo agent >> $f; done; rm gone');
  sh('echo user > same; echo user > gone; rm deleted; echo user >> made; echo user >> binary');
  const edited = contentsOf(folder);

  const { conflicts } = await takeBack(difference);
  expect(conflicts.map(({ path }) => path)).toEqual(['binary', 'deleted', 'gone', 'made', 'same']);
  expect(contentsOf(folder)).toEqual(edited);

  const forced = await takeBack(difference, { force: true });
  expect(contentsOf(folder)).toEqual(start);
  await takeBack(forced.plan);
  expect(contentsOf(folder)).toEqual(edited);
});

test('an undo writes through no link, soft or hard, even when forced', async () => {
  const { root, sh, run, takeBack } = setUp({ 'dir/a': 'a', 'dir/b': 'b', soft: 's', hard: 'h' });
  const outside = join(root, 'outside');
  mkdirSync(outside);
  const inFolder = await run('rm dir/a; echo new > dir/new');
  const atTop = await run('echo agent > soft; echo agent > hard');
  sh('cp dir/new soft ../outside; rm -r dir soft; ln -s ../outside dir; ln -s ../outside/soft .; ln hard ../outside');
  const before = contentsOf(outside);

  const refused = await takeBack(inFolder, { force: true });
  await takeBack(atTop, { force: true });

  expect(refused.conflicts).toEqual([{ path: 'dir/a', reason: expect.stringContaining('link'), canForce: false }]);
  expect(sh('cat soft hard')).toBe('sh');
  expect(contentsOf(outside)).toEqual(before);
});

test("a folder that a turn made stays while it holds anything of the user's", async () => {
  const { sh, run, takeBack } = setUp({ file: 'f' });
  const made = await run('mkdir new; echo a > new/a');
  const replaced = await run('rm file; mkdir file; echo a > file/a');
  sh('echo mine > new/mine; echo mine > file/mine');

  await takeBack(made);
  const refused = await takeBack(replaced, { force: true });

  expect(refused.conflicts).toMatchObject([{ path: 'file', canForce: false }]);
  expect(sh('find . -type f | sort')).toBe('./file/a\n./file/mine\n./new/mine\n');
});

test('a file saved after the plan was made is kept, and the files already written are put back', async () => {
  const { folder, store, camera, write, run } = setUp({ a: '1', gone: '1', z: '1' });
  const difference = await run('echo 2 > a; echo 2 > z; rm gone; mkdir d; echo 2 > d/new');
  const { plan } = await propose(store, camera, difference, false);
  write('z', 'saved just now');
  const before = contentsOf(folder);

  await expect(applyPlan(store, folder, plan)).rejects.toThrow('z: it was changed meanwhile');

  expect(contentsOf(folder)).toEqual(before);
});

test('a plan that was cut off after any file is finished by running it again', async () => {
  const { folder, store, camera, run, takeBack } = setUp({ a: '1', 'b/c': '1', d: '1' });
  const start = contentsOf(folder);
  const difference = await run('echo 2 > a; rm -r b d; echo 2 > b; mkdir d; echo 2 > d/e');
  const { plan } = await propose(store, camera, difference, false);
  const inOrder = plan.files.toSorted((a, b) => Number(a.new !== null) - Number(b.new !== null));

  for (let done = 0; done < inOrder.length; done++) {
    await applyPlan(store, folder, { files: inOrder.slice(0, done), folders: [] });
    writeFileSync(join(folder, '.tickwork-undo'), 'half');
    await applyPlan(store, folder, plan);
    expect(contentsOf(folder)).toEqual(start);
    await takeBack(plan);
  }
});
