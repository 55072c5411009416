import { expect, test, vi } from 'vitest';
import { childEnvironment } from '../../../electron/core/process/environment.ts';
import { posixTest } from '../../support/posix-test.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

function homeWithProfile(profile, rc = '') {
  const { folder } = temporaryFolder({ '.local/bin/claude': '', '.bash_profile': profile, '.bashrc': rc });
  return { HOME: folder, SHELL: '/bin/bash', PATH: '/inherited:/bin' };
}

const FROM_WINDOW = { askLoginShell: true, loginShellTimeoutMs: 60_000 };

// Windows has no login shell.
posixTest('a launch from the desktop gives agents all that the profile sets and unsets', async () => {
  const profile = `echo Welcome; trap 'echo Bye' EXIT; unset ANTHROPIC_API_KEY
    export PATH="/from a profile:/bin" CLAUDE_CONFIG_DIR=/work HTTPS_PROXY=new LINES_OF=$'a=1\\nb=2\\n' ELECTRON_X=1`;
  const base = { ...homeWithProfile(profile), ANTHROPIC_API_KEY: 'key', HTTPS_PROXY: 'old', OF_SESSION: '' };
  expect(await childEnvironment(base, FROM_WINDOW)).toStrictEqual({
    HOME: base.HOME,
    SHELL: base.SHELL,
    PATH: expect.stringContaining(`/from a profile:/bin:/inherited:${base.HOME}/.local/bin`),
    CLAUDE_CONFIG_DIR: '/work',
    HTTPS_PROXY: 'new',
    LINES_OF: 'a=1\nb=2\n',
    OF_SESSION: '',
  });
});

posixTest('a window that is opened from a terminal gives agents just what `run` would there', async () => {
  const profile = 'export CLAUDE_CONFIG_DIR=/work ANTHROPIC_API_KEY=key PATH=/profile';
  const base = { ...homeWithProfile(profile), TERM: 'xterm-256color', CLAUDE_CONFIG_DIR: '/own' };
  const env = await childEnvironment(base, FROM_WINDOW);
  expect(env).toStrictEqual(await childEnvironment(base, { askLoginShell: false }));
  expect(env.CLAUDE_CONFIG_DIR).toBe('/own');
});

// Elsewhere a terminal starts a login shell, and bash then reads no rc file.
test.runIf(process.platform === 'linux')(
  'the rc file counts too, and one that ends the shell costs only itself',
  async () => {
    const read = (rc) => childEnvironment(homeWithProfile('export FROM_PROFILE=1', rc), FROM_WINDOW);
    expect(await read('export FROM_RC=1')).toMatchObject({ FROM_PROFILE: '1', FROM_RC: '1' });
    expect(await read('exec /bin/false')).toMatchObject({ FROM_PROFILE: '1' });
  },
);

posixTest('a profile that hangs, or a shell that is missing, is logged, and leaves what was inherited', async () => {
  const base = homeWithProfile('/bin/sleep 600');
  for (const SHELL of ['/bin/bash', '/no/such/shell']) {
    const warn = vi.fn();
    const env = await childEnvironment({ ...base, SHELL }, { askLoginShell: true, loginShellTimeoutMs: 200, warn });
    expect(warn).toHaveBeenCalledOnce();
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
