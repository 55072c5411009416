import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { managerOf } from '../../../electron/cli/service/managers.ts';
import { installService, removeService } from '../../../electron/cli/service/service.ts';
import { readOwnerRecord } from '../../../electron/core/app/owner-record.ts';
import { findUnitLinter } from '../../../scripts/lib/system-packages.js';
import { commandLine } from '../../support/command-line.ts';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { writeScript } from '../../support/ssh-machine.ts';
import { until } from '../../support/until.ts';

/** Stand-ins come first on the PATH, so that no real service is touched. Each fails while `refuse-NAME` exists. */
async function withStandIns() {
  const box = await sandbox();
  const log = box.write('calls', '');
  for (const name of ['systemctl', 'loginctl', 'launchctl']) {
    const refusal = `[ ! -e '${box.folder}/refuse-${name}' ] || { echo 'No bus' >&2; exit 1; }`;
    writeScript(path.join(box.sleepStandIns.folder, name), `echo ${name} "$@" >> '${log}'\n${refusal}`);
  }
  return { box, calls: () => readFileSync(log, 'utf8') };
}

test.runIf(process.platform === 'linux')('the systemd unit starts a supervisor, and holds no secret', async () => {
  const { box, calls } = await withStandIns();
  const dataFolder = path.join(box.root, '100% "data"');
  // A real login shell would read the system's own profile.
  const SHELL = writeScript(path.join(box.root, 'shell/sh'), 'shift; exec /bin/sh "$@"');
  const tickwork = commandLine(box, { SHELL, TICKWORK_HOME: dataFolder, API_TOKEN: 'very-secret' });
  const file = path.join(box.env.XDG_CONFIG_HOME ?? path.join(box.home, '.config'), 'systemd/user/tickwork.service');

  const refusal = box.write('refuse-systemctl', '');
  expect((await tickwork.run('service', 'install')).stderr).toMatch(/daemon-reload` failed \(No bus\)/);
  expect(existsSync(file)).toBe(false);
  await execa('mv', [refusal, path.join(box.folder, 'refuse-loginctl')]);
  expect(await tickwork.ok('service', 'install')).toMatch(/only while you are logged in.*enable-linger/);
  expect(calls()).toMatch(/--user enable --now tickwork.service\nloginctl --no-ask-password enable-linger/);

  const unit = readFileSync(file, 'utf8');
  expect(unit).toMatch(/^Restart=always$[^]*^WantedBy=default.target$/m);
  expect(unit).not.toContain('very-secret');
  const verified = await execa(findUnitLinter(), ['verify', file], { reject: false });
  expect(verified).toMatchObject({ exitCode: 0, stderr: expect.not.stringContaining('tickwork.service') });
  const wordsOf = (key: string) =>
    new RegExp(`^${key}=(.*)$`, 'm')
      .exec(unit)[1]
      .match(/"(\\.|[^"])*"/g)
      .map((word) => JSON.parse(word).replaceAll(/([%$])\1/g, '$1'));
  const env = { ...box.env, ...Object.fromEntries(wordsOf('Environment').map((pair) => pair.split('='))) };
  const [program, ...args] = wordsOf('ExecStart');
  const service = execa(program, args, { env, extendEnv: false, reject: false });
  onTestFinished(async () => void (service.kill(), await service));
  await until(() => readOwnerRecord(dataFolder)?.pid === service.pid);

  await tickwork.ok('service', 'remove');
  expect(calls()).toMatch(/disable --now tickwork.service\nsystemctl --user daemon-reload\n$/);
  expect(existsSync(file)).toBe(false);
});

posixTest('the launchd agent is loaded, replaced and unloaded', async () => {
  const { box, calls } = await withStandIns();
  const manager = { ...managerOf('darwin', box.env), file: path.join(box.home, 'agent.plist') };
  const service = { words: ['/a <b> & c', 'run'], env: { TICKWORK_HOME: '/data' } };
  await installService(manager, service, box.env);
  await installService(manager, service, box.env);
  expect(readFileSync(manager.file, 'utf8')).toMatch(
    /<string>\/a &lt;b> &amp; c<\/string><string>run<[^]*<key>KeepAlive<\/key><true\/>/,
  );
  expect(await removeService(manager, box.env)).toEqual({ ok: true, value: true });
  expect(calls().match(/boot\w+/g)).toEqual(['bootstrap', 'bootout', 'bootstrap', 'bootout']);
  expect(existsSync(manager.file)).toBe(false);
});
