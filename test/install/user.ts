// A person who has never had Tickwork: not root, and with nothing of the checkout's or of this process's.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test as base, expect } from '@playwright/test';
import { createSandbox, type Sandbox } from '../support/create-sandbox.ts';

export type User = ReturnType<typeof createUser>;

const NOBODY = 65534;
const IDS = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

/** What installers need to reach the network from this machine. None of it is given to an app that runs agents. */
const NETWORK_VARIABLE = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(https?|no)_proxy)$/i;
const NPM_SETTINGS = ['registry', 'cafile', 'nodedir'];

export const test = base.extend<{ box: Sandbox; user: User }, { cache: string }>({
  // Shared, so that each package and the runtime are downloaded once.
  cache: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const cache = realpathSync(mkdtempSync(path.join(tmpdir(), 'tickwork-cache-')));
      give(cache);
      await provide(cache);
      rmSync(cache, { recursive: true, force: true });
    },
    { scope: 'worker', timeout: 0 },
  ],
  // eslint-disable-next-line no-empty-pattern -- As above.
  box: async ({}, provide) => {
    const box = await createSandbox();
    await provide(box);
    await box.dispose();
  },
  user: async ({ box, cache }, provide) => {
    const user = createUser(box, cache);
    await provide(user);
    await user.endAll();
  },
});

function createUser(box: Sandbox, cache: string) {
  const software = path.join(box.home, 'Meus programas, ação');
  const temporary = path.join(box.root, 'tmp');
  for (const folder of [software, temporary]) mkdirSync(folder);
  give(box.root);

  /** Copies a file to where the user can read it, and returns the copy's path. */
  function receive(file: string, name = path.basename(file)) {
    const copy = path.join(box.root, name);
    copyFileSync(file, copy);
    give(copy);
    return copy;
  }

  const { DISPLAY = '', XAUTHORITY = '' } = process.env;
  const bin = path.join(box.home, '.local/bin');
  const common = {
    HOME: box.home,
    PATH: [bin, box.env.PATH, '/usr/local/bin'].join(path.delimiter),
    TMPDIR: temporary,
    XDG_CACHE_HOME: cache,
    LANG: 'C.UTF-8',
  };
  const env = {
    ...box.env,
    ...common,
    TICKWORK_CLAUDE: receive(box.claude, 'claude'),
    DISPLAY,
    XAUTHORITY: existsSync(XAUTHORITY) ? receive(XAUTHORITY) : '',
  };
  const started = [];

  /** Starts a program. It is ended with the test. */
  function start(command: string, args: string[] = [], options = {}) {
    const child = spawn(command, args, { ...IDS, cwd: box.folder, env, stdio: ['ignore', 'pipe', 'pipe'], ...options });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]).then(
      ([stdout, stderr, [exitCode]]) => ({ exitCode, stdout, stderr }),
    );
    const end = (signal: NodeJS.Signals = 'SIGTERM') => {
      child.kill(signal);
      return ended;
    };
    started.push(end);
    return { pid: child.pid, ended, end };
  }

  /** The output of a program that must succeed. */
  async function run(command: string, args: string[] = [], options = {}) {
    const { exitCode, stdout, stderr } = await start(command, args, options).ended;
    expect(exitCode, `${command} ${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
    return stdout;
  }

  /** As `run`, with the network and with no `claude`. */
  function install(command: string, args: string[], cwd = box.home) {
    return run(command, args, { cwd, env: { ...networkSettings(), ...common, npm_config_cache: `${cache}/npm` } });
  }

  const endAll = () => Promise.allSettled(started.map((end) => end()));
  return { box, env, bin, software, receive, start, run, install, endAll };
}

/** Only for what these tests made themselves. */
export function give(fileOrFolder: string) {
  if ('uid' in IDS) execFileSync('chown', ['-R', `${IDS.uid}:${IDS.gid}`, fileOrFolder]);
}

function networkSettings() {
  const variables = Object.entries(process.env).filter(([name]) => NETWORK_VARIABLE.test(name));
  const settings = NPM_SETTINGS.map((key) => [
    `npm_config_${key}`,
    execFileSync('npm', ['config', 'get', key], { encoding: 'utf8' }).trim(),
  ]);
  return Object.fromEntries([...variables, ...settings.filter(([, value]) => !['null', 'undefined'].includes(value))]);
}
