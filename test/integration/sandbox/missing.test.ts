import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { SandboxProbe } from '../../../electron/core/workplace/sandbox/probe.ts';
import { breakBubblewrap } from '../../support/break-bubblewrap.ts';
import { commandLine } from '../../support/command-line.ts';
import { confined, linuxTest as test } from '../../support/confined.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';
import { until } from '../../support/until.ts';

test('missing packages are named, with the line that installs them', async () => {
  const probe = new SandboxProbe({ run: expect.unreachable }, async () => ({ PATH: temporaryFolder().folder }));
  expect((await probe.look()).problem).toMatchObject({
    code: 'no-sandbox',
    cause: 'This machine has no sandbox: bubblewrap and socat are not installed.',
    remedy: expect.stringMatching(/sudo .* bubblewrap socat/),
  });
});

test('with a sandbox that is there but fails, an agent that could run a command unasked is held until it works, and others tick', async () => {
  let mend;
  const { box, app, start } = await confined((each) => void (mend = breakBubblewrap(each)));
  const free = await start({ name: 'free', tools: { allow: ['Bash(npm test)'] } });
  const gated = await start({
    name: 'gated',
    tools: {},
    gate: { command: 'touch gate-ran' },
    triggers: [{ every: '1h' }],
  });
  const asking = await start({ name: 'asking', tools: {} });

  expect(await free.hold('no-sandbox')).toMatchObject({
    cause: expect.stringContaining('No permissions to create new namespace'),
    remedy: expect.stringMatching(/(namespaces|AppArmor).*--no-sandbox/),
    offer: 'no-sandbox',
  });
  await gated.hold('no-sandbox');
  expect(existsSync(join(box.folder, 'gate-ran'))).toBe(false);
  await gated.act('stop');

  const running = asking.run('echo ran');
  const request = await until(async () => (await app.call('approvals.list', {}))[0]);
  expect(request).toMatchObject({ unconfined: true, why: expect.stringContaining('unconfined'), alwaysRules: [] });
  await app.call('approvals.answer', { id: request.id, allow: true });
  expect((await running).texts).toEqual(['ran']);
  expect((await asking.status()).sandbox).toBe('missing');
  const tried = await app.call('gate.test', { agentId: asking.id, gate: { command: 'true' } });
  expect(tried).toMatchObject({ verdict: 'failed', reason: expect.stringContaining('sandbox does not work') });
  await asking.update({ tools: { default: 'allow' } });
  await asking.act('wake');
  await asking.hold('no-sandbox');
  await asking.act('stop');

  mend();
  await free.update({ tools: { default: 'allow' } });
  await free.act('resume');
  await free.child();
  expect((await free.run('echo $SANDBOX_RUNTIME')).texts).toEqual(['1']);
});

test('doctor and run report a missing sandbox, and --no-sandbox goes on without', async () => {
  const box = await sandbox(calling([bash('touch ran')]));
  const mend = breakBubblewrap(box);
  const tickwork = commandLine(box);
  const flags = [box.folder, '--prompt', 'Tick.', '--allow-all', '--ticks', '1'];

  expect(await tickwork.ok('doctor')).toMatch(/Sandbox +none\..*No permissions to create new namespace/);
  const run = tickwork.start('run', ...flags.slice(0, -2));
  await run.printed(/Held: .*sandbox does not work[^]*tickwork resume agent --no-sandbox/);
  expect(await tickwork.run('doctor')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('agent: It can run commands unasked'),
  });
  await tickwork.ok('resume', 'agent');
  expect(await tickwork.ls()).toMatchObject([{ sandbox: 'missing' }]);
  expect(existsSync(join(box.folder, 'ran'))).toBe(false);
  await tickwork.ok('resume', 'agent', '--no-sandbox');
  await until(() => existsSync(join(box.folder, 'ran')));
  await run.end('SIGTERM');

  rmSync(join(box.folder, 'ran'));
  await tickwork.ok('run', ...flags, '--no-sandbox');
  expect(existsSync(join(box.folder, 'ran'))).toBe(true);
  expect(await tickwork.ok('ls')).toMatch(/SANDBOX[^]*\bno\b/);

  mend();
  expect(await tickwork.ok('run', ...flags)).toContain('ran without a sandbox, and now has one');
  expect(await tickwork.ok('doctor')).toMatch(/Sandbox +works/);
});
