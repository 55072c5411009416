import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { inRoot, ROOT } from '../../scripts/lib/paths.js';
import { openWindow, useTickwork } from './journey.ts';
import { give, test, type User } from './user.ts';

/** As docs/guides/install.md gives them. */
const GIT_FLAGS = ['--allow-git=all', '--install-links'];

test('the tarball of npm pack installs and runs', async ({ user }) => {
  const args = ['pack', '--json', '--pack-destination', user.box.root];
  const [{ filename }] = JSON.parse(execFileSync('npm', args, { cwd: ROOT, encoding: 'utf8', stdio: 'pipe' }));
  await installGlobally(user, path.join(user.box.root, filename));
  await useTickwork(user);
});

test('a git URL installs and runs', async ({ user }) => {
  await installGlobally(user, `git+file://${await commitWorkingTree(user)}`, GIT_FLAGS);
  await useTickwork(user);
});

test('npm start is all that a fresh clone needs', async ({ user }) => {
  const clone = path.join(user.software, 'tickwork');
  await user.run('git', ['clone', '--quiet', await commitWorkingTree(user), clone]);
  expect(await user.install('npm', ['start', '--', 'ls'], clone)).toContain('There are no agents yet');
  await openWindow(user, 'npm', ['start'], { cwd: clone });
  expect(await user.run('git', ['status', '--porcelain'], { cwd: clone })).toBe('');
});

async function installGlobally(user: User, source: string, flags: string[] = []) {
  const prefix = path.dirname(user.bin);
  await user.install('npm', ['install', '--global', '--allow-scripts=node-pty', ...flags, '--prefix', prefix, source]);
  await user.install('node', [path.join(prefix, 'lib/node_modules/tickwork/scripts/find-electron.js')]);
  const libraries = path.join(prefix, 'lib/node_modules/tickwork/node_modules');
  expect(readdirSync(libraries).filter((name) => /^(vite|react)$/.test(name))).toEqual([]);
  expect(readdirSync(path.join(libraries, '@anthropic-ai'))).toEqual(['sandbox-runtime']);
}

/** A repository of the user's with the checkout's files as they are now, committed or not. */
async function commitWorkingTree({ box, run }: User) {
  const repository = path.join(box.root, 'repository');
  const listing = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  const files = listing.toString().split('\0');
  for (const file of files.filter((name) => name !== '' && existsSync(inRoot(name)))) {
    cpSync(inRoot(file), path.join(repository, file));
  }
  give(repository);
  const git = (...args: string[]) => run('git', args, { cwd: repository });
  await git('init', '--quiet');
  await git('add', '--all');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', 'commit', '--quiet', '--message=Test');
  return repository;
}
