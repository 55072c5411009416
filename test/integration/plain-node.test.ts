import { cpSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { readOwnerRecord } from '../../electron/core/app/owner-record.ts';
import { isBuilt } from '../../scripts/lib/build.js';
import { inRoot, ROOT } from '../../scripts/lib/paths.js';
import { findTestNode } from '../../scripts/lib/test-node.js';
import type { Sandbox } from '../support/create-sandbox.ts';
import { posixTest } from '../support/posix-test.ts';
import { alive } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { bash, calling } from '../support/scripts.ts';
import { until } from '../support/until.ts';

const RUN = ['run', '.', '--name', 'scout', '--prompt', 'Look.', '--allow-all'];

/** The files of the npm package and nothing that npm would fetch for it, so that there is no Electron to be found. */
async function installOnServer(box: Sandbox) {
  if (!isBuilt('electron')) throw new Error('This runs the bundle, which is out of date. Run `npm run build`.');
  const folder = path.join(box.root, 'package');
  const { stdout } = await execa('npm', ['pack', '--dry-run', '--ignore-scripts', '--json'], { cwd: ROOT });
  for (const file of JSON.parse(stdout)[0].files) cpSync(inRoot(file.path), path.join(folder, file.path));
  const node = findTestNode();
  function tickwork(args: string[], env = {}) {
    const options = { cwd: box.folder, env: { ...box.env, ...env }, extendEnv: false, reject: false };
    const command = execa(node, [path.join(folder, 'scripts/tickwork.js'), ...args], { ...options, stdin: 'ignore' });
    onTestFinished(() => void command.kill('SIGKILL'));
    return command;
  }
  return tickwork;
}

posixTest('on plain Node with no Electron, the npm package runs ticks, answers commands and reaps', async () => {
  const box = await sandbox(calling([bash('echo done > result')], 'All is quiet.'));
  const tickwork = await installOnServer(box);

  expect(await tickwork([...RUN, '--ticks', '1'])).toMatchObject({ exitCode: 0, stderr: '' });
  expect(readFileSync(path.join(box.folder, 'result'), 'utf8')).toBe('done\n');
  expect(JSON.parse((await tickwork(['ticks', 'scout', '--json'])).stdout)).toMatchObject({ outcome: 'worked' });

  // In a session of its own, so that only the reaper ends it. Its script asks first, where its shell would just kill.
  const sleeper = `$SIG{TERM} = sub { open F, ">asked-to-end"; exit }; setsid; open F, ">next"; print F $$; close F; rename "next", "sleeper"; sleep 600`;
  box.model.script = calling([bash(`perl -MPOSIX -e '${sleeper}' > /dev/null 2>&1 &`)], { text: 'Wait', stall: true });
  // Inside a sandbox, processes have numbers of their own.
  const supervisor = tickwork([...RUN, '--no-sandbox']);
  const pidFile = path.join(box.folder, 'sleeper');
  const pid = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
  expect(readOwnerRecord(box.dataFolder).pid).toBe(supervisor.pid);
  expect(JSON.parse((await tickwork(['ls', '--json'])).stdout)).toMatchObject([{ name: 'scout', state: 'working' }]);

  supervisor.kill('SIGKILL');
  expect((await supervisor).stderr).toBe('');
  await until(async () => (await alive([pid])).length === 0);
  expect(existsSync(path.join(box.folder, 'asked-to-end'))).toBe(true);

  const window = await tickwork([], { DISPLAY: 'unused' });
  expect(window.exitCode).toBe(1);
  expect(window.stderr).toMatch(/`electron`, a peer dependency, is missing[^]*`tickwork run` works without a window/);
});
