import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { inRoot, ROOT } from '../../scripts/lib/paths.js';
import { useTickwork } from './journey.ts';
import { test, type User } from './user.ts';

const { version } = JSON.parse(readFileSync(inRoot('package.json'), 'utf8'));
const NAME = `tickwork-${version}-linux-${process.arch}`;

/** Runs the rest as a user who may make no user namespace, by using up the only one that is allowed. */
const WITHOUT_NAMESPACES = 'echo 1 > /proc/sys/user/max_user_namespaces && exec unshare --map-user=1000 "$@"';

test('the tar.gz runs from a folder with spaces and accents, through a link', async ({ user }) => {
  execFileSync('npm', ['run', 'package'], { cwd: ROOT, stdio: 'pipe' });
  await user.run('tar', ['-xzf', user.receive(inRoot('release', `${NAME}.tar.gz`)), '-C', user.software]);
  const folder = path.join(user.software, NAME);
  await user.run('mkdir', ['-p', user.bin]);
  await user.run('ln', ['--symbolic', '--relative', path.join(folder, 'tickwork'), user.bin]);
  expect(await user.run('tickwork', ['--version'])).toBe(`${version}\n`);

  await test.step('it holds the licences, and nothing of the build', () => checkContents(user, folder));
  await useTickwork(user);

  await test.step('a system without user namespaces is told how to get the sandbox', async () => {
    const { exitCode, stderr } = await user.start('unshare', ['-Ur', 'sh', '-c', WITHOUT_NAMESPACES, 'sh', 'tickwork'])
      .ended;
    expect(stderr).toContain(`sudo chmod 4755 '${folder}/chrome-sandbox'`);
    expect(exitCode).toBe(1);
  });
});

async function checkContents(user: User, folder: string) {
  const resources = path.join(folder, 'resources');
  // Electron's Node reads an asar as a folder.
  const script = 'console.log(JSON.stringify(fs.readdirSync(`${process.argv[1]}/app.asar/node_modules`)))';
  const env = { ELECTRON_RUN_AS_NODE: '1' };
  expect(JSON.parse(await user.run(`${folder}/tickwork-app`, ['-e', script, resources], { env }))).toEqual([
    '@anthropic-ai',
    'node-pty',
  ]);
  expect(readdirSync(folder, { recursive: true }).filter((name) => /claude|pgadmin|default_app/i.test(name))).toEqual(
    [],
  );
  const traces = ['-e', 'pgadmin', '-e', '/tickwork/download-', '-e', `${ROOT}electron`, '-e', '$ORIGIN/..'];
  expect(await user.start('grep', ['-rliF', ...traces, folder]).ended).toMatchObject({ exitCode: 1, stdout: '' });

  const licenses = readdirSync(`${resources}/licenses`).map((name) => readFileSync(`${resources}/licenses/${name}`));
  for (const name of ['## execa', '## react ', '## @fontsource-variable/inter', 'Christopher Jeffrey']) {
    expect(licenses.join('\n')).toContain(name);
  }
  for (const file of ['LICENSE.electron.txt', 'LICENSES.chromium.html', 'resources/schema/agent.schema.json']) {
    expect.soft(existsSync(path.join(folder, file)), file).toBe(true);
  }
}
