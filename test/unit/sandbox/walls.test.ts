import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { claudeSecrets } from '../../../electron/core/drivers/claude/sandbox-settings.ts';
import { buildWalls } from '../../../electron/core/workplace/sandbox/build-walls.ts';
import { ownFoldersOf } from '../../../electron/core/workplace/sandbox/own-folders.ts';
import { Placeholders } from '../../../electron/core/workplace/sandbox/placeholders.ts';
import { findStops } from '../../../electron/core/workplace/sandbox/stops.ts';
import { rulesOf } from '../../../shared/sandbox/rules.ts';
import { commitAll, git } from '../../support/git.ts';
import { posixTest as test } from '../../support/posix-test.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

function site() {
  const { root, folder } = temporaryFolder({
    '../home/.config/gh/hosts.yml': '',
    '../data/tickwork.db': '',
    '../other/file': '',
    file: '',
  });
  const env = { HOME: join(root, 'home') };
  const dataFolder = join(root, 'data');
  const wallsOf = (lists = {}, cwd = folder) =>
    buildWalls({
      cwd,
      rules: { ...rulesOf(true), ...lists },
      definition: { folder, promptFile: null, envFile: null },
      env,
      inheritedSecrets: [],
      namesInFile: [],
      agentFile: null,
      dataFolder,
      own: ownFoldersOf(dataFolder, 1),
      driver: claudeSecrets(env),
    });
  return { root, folder, home: env.HOME, other: join(root, 'other'), wallsOf };
}

test('nothing that an agent can put in its folder makes another folder writable', () => {
  const { root, folder, other, wallsOf } = site();
  const { writable } = wallsOf();
  git(other, 'init');
  commitAll(other);
  git(other, 'worktree', 'add', '../real');
  expect(wallsOf({}, join(root, 'real')).writable).toContain(join(other, '.git'));

  for (const target of ['.git', '.git/worktrees/real']) {
    writeFileSync(join(folder, '.git'), `gitdir: ${other}/${target}\n`);
    expect(wallsOf().writable).toEqual(writable);
  }
  rmSync(join(folder, '.git'));
  symlinkSync(join(other, '.git'), join(folder, '.git'));
  symlinkSync(other, join(folder, 'out'));
  expect(wallsOf({ write: ['out'] }).writable).toEqual(writable);
});

test('hiding placeholders writes through no link', () => {
  const { folder, other, wallsOf } = site();
  mkdirSync(join(folder, '.git/info'), { recursive: true });
  symlinkSync(join(other, 'file'), join(folder, '.git/info/exclude'));
  new Placeholders(wallsOf(), claudeSecrets({}), 'owner').hide();
  expect(readFileSync(join(other, 'file'), 'utf8')).toBe('');
});

test("a complaint gives the narrowest remedy, and none for Tickwork's data or an ordinary failure", () => {
  const { root, home, wallsOf } = site();
  const gh = join(home, '.config/gh');
  const remedies = (output) =>
    findStops(
      { command: 'tool', output, failed: true, outside: ['tool'] },
      { walls: wallsOf(), home, stores: () => [gh] },
    ).map(({ remedy }) => remedy);

  expect(remedies(`mkdir: cannot create directory ‘${home}/.cargo’: Read-only file system`)).toEqual([
    { list: 'write', values: [`${home}/.cargo`] },
  ]);
  expect(remedies(`Error: EROFS: read-only file system, open '${root}/other/a b'`)).toEqual([
    { list: 'write', values: [`${root}/other`] },
  ]);
  expect(remedies(`/bin/sh: 1: cannot create ${home}/file: Read-only file system`)).toEqual([
    { list: 'outside', values: ['tool'] },
  ]);
  expect(remedies('To get started with GitHub CLI, please run:  gh auth login')).toEqual([
    { list: 'read', values: [gh] },
  ]);
  expect(remedies(`cat: ${root}/data/tickwork.db: No such file or directory`)).toEqual([null]);
  expect(remedies(`cat: ${home}/.ssh/never-there: No such file or directory\n3 tests failed`)).toEqual([]);
});
