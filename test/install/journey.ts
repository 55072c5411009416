// What every way to install must be able to do. `tickwork` is on the user's PATH.
import { existsSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { rootCertificates } from 'node:tls';
import { chromium, expect, test } from '@playwright/test';
import { readOwnerRecord } from '../../electron/core/app/owner-record.ts';
import { skipOnboarding } from '../../electron/core/drivers/claude/isolated-environment.ts';
import { readProcessTable } from '../../electron/core/process/process-table.ts';
import { alive } from '../support/processes.ts';
import { bash, calling } from '../support/scripts.ts';
import { until } from '../support/until.ts';
import { give, type User } from './user.ts';

const RUN = ['run', '.', '--name', 'scout', '--prompt', 'Say "olá" to $USER.', '--allow-all'];
/** Process 1 of a namespace of its own, with its system calls filtered. */
const SANDBOXED_PAGE = /^NSpid:(\t\d+){2,}\t1$[^]*^Seccomp:\t2/m;

export async function useTickwork(user: User) {
  await test.step('a tick runs a real tool, and not as root', () => runTick(user));
  await test.step('the reaper ends what a killed supervisor started', () => killSupervisor(user));
  await test.step('the demo runs to its end', async () => {
    expect(await user.run('tickwork', ['demo', '--terminal'])).toMatch(/That was \d+ ticks/);
  });
  const app = await test.step('the command opens a sandboxed window', () => openWindow(user, 'tickwork'));
  await test.step('the window has the tick, the templates and a terminal', () => useWindow(user, app));
  await test.step('a tick in the window inherits the same as one without', () => runTickInWindow(user));
}

/** Has the next tick write down who it runs as, and the settings for Node that Electron could drop. */
function watchInheritance({ box, env }: User) {
  const forNode = {
    NODE_OPTIONS: '--no-deprecation',
    NODE_EXTRA_CA_CERTS: box.write('../proxy.pem', rootCertificates[0]),
  };
  const file = path.join(box.folder, 'inherited');
  rmSync(file, { force: true });
  box.model.script = calling(
    [bash('id -u > who; printenv NODE_OPTIONS NODE_EXTRA_CA_CERTS > next; mv next inherited')],
    'All is quiet.',
  );
  async function check() {
    await until(() => existsSync(file));
    expect(readFileSync(file, 'utf8').split('\n', 2)).toEqual(Object.values(forNode));
  }
  return { env: { ...env, ...forNode }, check };
}

async function runTick(user: User) {
  const { box, start, run } = user;
  const inheritance = watchInheritance(user);
  const ticking = start('tickwork', [...RUN, '--ticks', '1'], { env: inheritance.env });
  expect(await ticking.ended).toMatchObject({ exitCode: 0, stderr: '' });
  await inheritance.check();
  expect(box.model.requests[0].prompt).toContain('Say "olá" to $USER.');
  expect(readFileSync(path.join(box.folder, 'who'), 'utf8')).toMatch(/^[1-9]\d*\n$/);
  expect(JSON.parse(await run('tickwork', ['ticks', 'scout', '--json']))).toMatchObject({ outcome: 'worked' });
}

async function runTickInWindow(user: User) {
  const { box, start, run } = user;
  const inheritance = watchInheritance(user);
  const launcher = start('tickwork', [], { env: inheritance.env });
  await until(() => readOwnerRecord(box.dataFolder)?.kind === 'window');
  await run('tickwork', ['resume', 'scout']);
  await run('tickwork', ['wake', 'scout']);
  await inheritance.check();
  expect(await launcher.end()).toMatchObject({ exitCode: 0 });
}

async function killSupervisor({ box, start, run }: User) {
  // In a session of its own, so that nothing but the reaper would end it.
  box.model.script = calling([bash('setsid sleep 600 > /dev/null 2>&1 & echo $! > next && mv next sleeper')], {
    text: 'Waiting',
    stall: true,
  });
  // Inside a sandbox, processes have numbers of their own.
  const supervisor = start('tickwork', [...RUN, '--no-sandbox']);
  const file = path.join(box.folder, 'sleeper');
  const pid = await until(() => existsSync(file) && Number(readFileSync(file, 'utf8')));
  expect(await alive([pid])).toEqual([pid]);
  await supervisor.end('SIGKILL');
  await expect.poll(() => alive([pid])).toEqual([]);
  await run('tickwork', ['stop', 'scout']);
}

/** Opens the window and quits it. Returns the command line that the app had. */
export async function openWindow({ box, start }: User, command: string, args: string[] = [], options = {}) {
  const launcher = start(command, args, options);
  const { pid } = await Promise.race([
    until(() => readOwnerRecord(box.dataFolder)?.kind === 'window' && readOwnerRecord(box.dataFolder)),
    launcher.ended.then(({ stderr }) => Promise.reject(new Error(`It ended with no window:\n${stderr}`))),
  ]);
  await until(() => hasSandboxedPage(pid));
  const app = { file: readlinkSync(`/proc/${pid}/exe`), cmdline: readFileSync(`/proc/${pid}/cmdline`, 'utf8') };
  process.kill(pid, 'SIGTERM');
  expect(await launcher.ended).toMatchObject({ exitCode: 0 });
  // Chromium rewrites its arguments as one line.
  return { file: app.file, folder: app.cmdline.slice(app.file.length + 1).split(/[ \0]--/)[0] };
}

async function hasSandboxedPage(appPid: number) {
  const table = await readProcessTable();
  const family = new Set([appPid]);
  for (const member of family) for (const { pid, parentPid } of table) if (parentPid === member) family.add(pid);
  const statuses = await Promise.all([...family].map((pid) => readFile(`/proc/${pid}/status`, 'utf8').catch(() => '')));
  return statuses.some((status) => SANDBOXED_PAGE.test(status));
}

async function useWindow({ box, start }: User, { file, folder }) {
  skipOnboarding(box.home, [box.folder]);
  give(path.join(box.home, '.claude'));
  box.model.script = () => 'Nothing new.';
  // The command hands no flags on, and the package's fuses keep Playwright's own launcher out.
  const portFile = path.join(box.dataFolder, 'window', 'DevToolsActivePort');
  rmSync(portFile, { force: true });
  const app = start(file, [folder, '--remote-debugging-port=0']);
  const port = await until(() => existsSync(portFile) && /^\d+(?=\n)/.exec(readFileSync(portFile, 'utf8')));
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port[0]}`);
  const page = await until(() => browser.contexts()[0].pages()[0]);
  const button = (name: string) => page.getByRole('button', { name, exact: true });

  await page.getByRole('navigation').getByRole('button', { name: 'scout' }).click();
  await expect(page.getByRole('region', { name: 'Timeline' })).toContainText('All is quiet.');

  await button('Take over').click();
  await expect(page.getByRole('region', { name: 'Claude Code terminal' })).toContainText('❯');
  await button('Hand back').click();

  await page.getByRole('button', { name: 'New agent' }).click();
  await expect(page.getByText(/failing tests/i).first()).toBeVisible();

  expect(await app.end()).toMatchObject({ exitCode: 0 });
  // Where a tray icon that cannot be read, or a reaper that cannot start, would be.
  const log = path.join(box.dataFolder, 'tickwork.log');
  expect(existsSync(log) ? readFileSync(log, 'utf8') : '').not.toMatch(/Uncaught|The reaper/);
}
