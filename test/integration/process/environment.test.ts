import { expect, test } from 'vitest';
import { childEnvironment } from '../../../electron/core/process/environment.ts';
import { posixTest } from '../../support/posix-test.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

function homeWithProfile(profile) {
  const { folder } = temporaryFolder({ '.local/bin/claude': '', '.bash_profile': profile });
  return { HOME: folder, SHELL: '/bin/bash', PATH: '/inherited:/bin' };
}

// Windows has no login shell.
posixTest("PATH has the inherited entries, then the login shell's, then the usual places, each once", async () => {
  const base = homeWithProfile('echo Welcome; export PATH="/from a profile:/bin" FROM_PROFILE=1');
  const env = await childEnvironment(base, { askLoginShell: true, loginShellTimeoutMs: 60_000 });
  expect(env.PATH.split(':').slice(0, 4)).toEqual(['/inherited', '/bin', '/from a profile', `${base.HOME}/.local/bin`]);
  expect(env.FROM_PROFILE).toBeUndefined();
  expect((await childEnvironment(base, { askLoginShell: false })).PATH).not.toContain('profile');
});

posixTest("the login shell's order counts when a launcher gave only the system's folders", async () => {
  const base = { ...homeWithProfile('export PATH=/brew/bin:/usr/bin'), PATH: '/usr/bin:/bin:/usr/sbin:/sbin' };
  const env = await childEnvironment(base, { askLoginShell: true, loginShellTimeoutMs: 60_000 });
  expect(env.PATH.split(':').slice(0, 3)).toEqual(['/brew/bin', '/usr/bin', '/bin']);
});

posixTest('a profile that hangs, or a shell that is missing, costs only its entries', async () => {
  const base = homeWithProfile('/bin/sleep 600');
  for (const SHELL of ['/bin/bash', '/no/such/shell']) {
    const env = await childEnvironment({ ...base, SHELL }, { askLoginShell: true, loginShellTimeoutMs: 200 });
    expect(env.PATH.split(':').slice(0, 3)).toEqual(['/inherited', '/bin', `${base.HOME}/.local/bin`]);
  }
});

test("Electron's own variables are left out, and what it overwrote is put back", async () => {
  const electrons = { ELECTRON_RUN_AS_NODE: '1', XDG_CURRENT_DESKTOP: 'Unity', ORIGINAL_XDG_CURRENT_DESKTOP: 'GNOME' };
  const env = await childEnvironment({ ...electrons, KEPT: '', UNSET: undefined }, { askLoginShell: false });
  expect(env).toStrictEqual({ XDG_CURRENT_DESKTOP: 'GNOME', KEPT: '', PATH: expect.any(String) });
});

test('NODE_OPTIONS is the one that the command kept aside, and not what Electron left of it', async () => {
  const base = { NODE_OPTIONS: '', ORIGINAL_NODE_OPTIONS: '--max-old-space-size=8192 --use-openssl-ca' };
  const env = await childEnvironment(base, { askLoginShell: false });
  expect(env).toStrictEqual({ NODE_OPTIONS: base.ORIGINAL_NODE_OPTIONS, PATH: expect.any(String) });
});
