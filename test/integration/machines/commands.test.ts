import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readOwnerRecord } from '../../../electron/core/app/owner-record.ts';
import { BUNDLE_FOLDER } from '../../../electron/core/app/release.ts';
import { runsCore } from '../../../electron/core/machines/install.ts';
import { runsCore as launcherRunsCore } from '../../../scripts/lib/node-version.js';
import { commandLine } from '../../support/command-line.ts';
import { posixTest as test } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { runningItsPrompt, textOf } from '../../support/shell-agent.ts';
import { endSupervisor, giveSsh, startSshMachine } from '../../support/ssh-machine.ts';

async function laptopAndServer(options = {}) {
  const [laptop, server] = [await sandbox(), await sandbox(runningItsPrompt)];
  if (options.lacksClaude) server.env.TICKWORK_CLAUDE = path.join(server.root, 'no-claude');
  const machine = await startSshMachine(server, { hasTickwork: false });
  onTestFinished(machine.dispose);
  const strangers = [machine.entry('stranger', { isKnown: false }), machine.entry('locked', { hasKey: false })];
  giveSsh(laptop, machine.entry('server'), ...strangers);
  return { laptop, server, machine, tickwork: commandLine(laptop) };
}

test('a server with only Node gets Tickwork over ssh, works on when the laptop is gone, and takes commands', async () => {
  const { laptop, server, machine, tickwork } = await laptopAndServer();
  expect(await tickwork.run('machine', 'add', 'box', '--ssh', 'server')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/Tickwork was not found on box.*--ssh server --install/),
  });
  expect(existsSync(path.join(server.home, '.local'))).toBe(false);
  expect(await tickwork.ok('machine', 'add', 'box', '--ssh', 'server', '--install')).toMatch(/^Added box/);
  const { pid } = readOwnerRecord(server.dataFolder);

  const prompt = 'echo $FROM_PROFILE > result # \u2028';
  const run = ['run', server.folder, '--name', 'scout', '--prompt', `${prompt}.`, '--allow-all', '--ticks', '1'];
  expect(await tickwork.ok('--on', 'box', ...run)).toMatch(/Tick 1 worked/);
  expect(textOf(server.folder, 'result')).toBe('yes\n');
  expect(JSON.parse(await tickwork.ok('--on', 'box', 'ls', '--json'))).toMatchObject([{ sandbox: 'full' }]);
  expect(await tickwork.ok('diff', 'scout', '--on', 'box')).toMatch(/^\+yes$/m);
  expect(await tickwork.run('--on', 'box', 'run', '/nowhere/agent.json')).toMatchObject({ exitCode: 2 });

  mkdirSync(path.join(server.home, 'work'));
  await tickwork.ok('--on', 'box', 'add', laptop.write('agent.json', { folder: '~/work', prompt }));
  const exported = JSON.parse(await tickwork.ok('--on', 'box', 'export', 'work'));
  expect(exported).toMatchObject({ folder: path.join(server.home, 'work'), prompt });
  expect(readOwnerRecord(server.dataFolder).pid).toBe(pid);
  expect(await tickwork.ls()).toEqual([]);

  machine.relay.cut();
  const [lost] = JSON.parse(await tickwork.ok('machine', 'ls', '--json'));
  expect(lost).toMatchObject({ name: 'box', ssh: 'server', state: 'lost', lastSeenAt: expect.stringMatching(/^2/) });
  expect(await tickwork.run('--on', 'box', 'wake', 'scout')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^box cannot be reached/),
  });
  await tickwork.ok('machine', 'rm', 'box');
  expect(await tickwork.run('--on', 'box', 'ls')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/no machine named "box"/),
  });
});

test('adding a machine says what is in the way or missing, and any command can stand in for ssh', async () => {
  const { server, tickwork } = await laptopAndServer({ lacksClaude: true });
  const refusal = async (...way: string[]) => (await tickwork.run('machine', 'add', 'box', ...way)).stderr;
  expect(await refusal('--ssh', 'stranger')).toMatch(/host key of box is not known. Run `ssh stranger`/);
  expect(await refusal('--ssh', 'locked')).toMatch(/never types a password/);
  expect(await refusal('--ssh=-oProxyCommand=true')).toMatch(/needs a host/);

  const speaking = (version: string) => {
    const welcome = { type: 'welcome', release: { version, api: '' } };
    return ['--command', `echo '${JSON.stringify(welcome)}'; ssh server tickwork attach`];
  };
  expect(await refusal(...speaking('99.0.0'))).toMatch(/box runs Tickwork 99.0.0.*Upgrade Tickwork on this computer/);
  expect(await refusal(...speaking('0.0.9'))).toMatch(/box runs Tickwork 0.0.9.*Upgrade box/);

  const profile = path.join(server.home, '.profile');
  const withNode = readFileSync(profile, 'utf8');
  const oldNode = path.join(server.sleepStandIns.folder, 'node');
  writeFileSync(oldNode, '#!/bin/sh\n[ "$1" = -p ] && echo 18.19.0 linux x64', { mode: 0o755 });
  writeFileSync(profile, '');
  expect(await refusal('--ssh', 'server', '--install')).toMatch(/box has Node 18.19.0.*Install Node 22.20/);
  expect(await tickwork.ok('machine', 'ls')).toMatch(/no other machines/);

  writeFileSync(profile, withNode);
  const added = await tickwork.ok('machine', 'add', 'box', '--command', 'ssh server tickwork attach', '--install');
  expect(added).toMatch(/On box: .*no-claude/);
  expect(await tickwork.ok('machine', 'ls')).toMatch(/box +ssh server \S+\.local\/bin\/tickwork attach +connected/);
});

test('an upgrade replaces the files that a service starts, and restarts the supervisor', async () => {
  const { server, tickwork } = await laptopAndServer();
  const install = () => tickwork.ok('machine', 'add', 'box', '--ssh', 'server', '--install');
  await install();
  const bundle = path.join(server.home, '.local/lib/tickwork/dist/electron');
  appendFileSync(path.join(bundle, 'api-shapes.json'), ' ');
  writeFileSync(path.join(bundle, 'of-the-old-build.js'), '');
  await endSupervisor(server);
  expect((await tickwork.run('--on', 'box', 'ls')).stderr).toMatch(/box runs another build.*Upgrade box/);
  const { pid } = readOwnerRecord(server.dataFolder);

  await install();
  expect(readdirSync(bundle)).toEqual(readdirSync(BUNDLE_FOLDER));
  expect(readOwnerRecord(server.dataFolder).pid).not.toBe(pid);
  expect(await tickwork.ok('machine', 'ls')).toMatch(/box +ssh server +connected/);
});

test('the installer and the launcher take the same versions of Node', () => {
  const versions = [20, 22, 23, 24, 25].flatMap((major) => [0, 6, 7, 19, 20].map((minor) => `${major}.${minor}.0`));
  expect(versions.filter(runsCore)).toEqual(versions.filter(launcherRunsCore));
});
