import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { openPullRequest } from '../../../electron/core/merge/pull-request.ts';
import { git } from '../../support/git.ts';
import { posixTest } from '../../support/posix-test.ts';
import { checkouts } from './checkouts.ts';

const URL = 'https://forge.invalid/pull/1';
const GH = `#!/bin/sh
[ -e signed-in ] || { echo 'Not signed in' >&2; exit 4; }
case "$2" in
  list) [ ! -e created ] || echo ${URL} ;;
  create) printf '%s\\n' "$@" >> created; echo ${URL} ;;
esac`;
/** Runs here what git would run on the host. */
const SSH = '#!/bin/sh\nexec sh -c "$2"';

posixTest('a pull request holds all the work, and a second one adds to the first', async () => {
  const { root, user, agent, around, withSides, state } = checkouts({ a: '' });
  const [bin, remote] = [join(root, 'bin'), join(root, 'remote.git')];
  mkdirSync(bin);
  writeFileSync(join(bin, 'gh'), GH, { mode: 0o755 });
  writeFileSync(join(bin, 'ssh'), SSH, { mode: 0o755 });
  Object.assign(around.env, { PATH: bin + delimiter + around.env.PATH, GIT_SSH_VARIANT: 'simple' });
  const open = () => withSides((sides) => openPullRequest(sides, { agentName: 'a', neutralFolder: root }, around));

  expect(await open()).toMatchObject({ problem: { code: 'no-remote' } });
  git(root, 'init', '--bare', remote);
  user.git('remote', 'add', 'origin', `127.0.0.1:${remote}`);
  expect(await open()).toMatchObject({ problem: { code: 'no-work' } });
  agent.write({ a: 'one' });
  const before = state();
  expect((await open()).problem.cause).toContain('Not signed in');
  expect(state()).toEqual(before);

  writeFileSync(join(root, 'signed-in'), '');
  for (const text of ['one', 'two']) {
    agent.write({ a: text });
    expect(await open()).toEqual({ ok: true, value: URL });
    expect(git(remote, 'show', 'tickwork/a:a')).toBe(text);
  }
  expect(git(remote, 'branch')).toBe('tickwork/a');
  expect(readFileSync(join(root, 'created'), 'utf8').trim().split('\n')).toEqual([
    'pr',
    'create',
    '--base=main',
    '--title=Bring in the work of a',
    '--body=- Changes that it had not committed',
    `--repo=127.0.0.1:${remote}`,
    '--head=tickwork/a',
  ]);
});
