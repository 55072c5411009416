import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { childEnvironment } from '../../../electron/core/process/environment.ts';

function homeWithProfile(profile) {
  const home = mkdtempSync(join(tmpdir(), 'tickwork-home-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, '.local/bin'), { recursive: true });
  writeFileSync(join(home, '.bash_profile'), profile);
  return { HOME: home, SHELL: '/bin/bash', PATH: '/inherited:/bin' };
}

test("PATH has the inherited entries, then the login shell's, then the usual places, each once", async () => {
  const base = homeWithProfile('echo Welcome; export PATH="/from a profile:/bin" FROM_PROFILE=1');
  const env = await childEnvironment(base, { askLoginShell: true, loginShellTimeoutMs: 60_000 });
  expect(env.PATH.split(':').slice(0, 4)).toEqual(['/inherited', '/bin', '/from a profile', `${base.HOME}/.local/bin`]);
  expect(env.FROM_PROFILE).toBeUndefined();
  expect((await childEnvironment(base, { askLoginShell: false })).PATH).not.toContain('profile');
});

test('a profile that hangs, or a shell that is missing, costs only its entries', async () => {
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
