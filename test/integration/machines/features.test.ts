import { expect, onTestFinished } from 'vitest';
import { FleetView } from '../../../electron/core/app/fleet-view.ts';
import { dialerOf } from '../../../electron/core/machines/greeting.ts';
import { summariseFleet } from '../../../electron/main/fleet-summary.ts';
import { machineOf } from '../../../shared/machines.ts';
import { commandLine } from '../../support/command-line.ts';
import { notify } from '../../support/phone/stand-ins.ts';
import { posixTest as test } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { giveSsh, startSshMachine } from '../../support/ssh-machine.ts';
import { supervisor } from '../../support/supervisor.ts';
import { DRAFT, trialsOf, write } from '../../support/trials.ts';
import { until } from '../../support/until.ts';
import { checkoutAt } from '../merge/checkouts.ts';
import { routed } from './routed.ts';

async function laptopAndServer(script) {
  const [laptop, server] = [await sandbox(), await sandbox(script)];
  const machine = await startSshMachine(server);
  onTestFinished(machine.dispose);
  giveSsh(laptop, machine.entry('server'));
  return { laptop, server, relay: machine.relay };
}

const SCOUT = { name: 'scout', prompt: 'Tick.', triggers: [], tools: { default: 'allow' } };

test('Ctrl-C or a cut withdraws a merge or an undo that waits there, and what is suggested names the machine', async () => {
  const { laptop, server, relay } = await laptopAndServer(calling([bash('echo first > a')]));
  const user = checkoutAt(server.folder);
  user.git('init', '--initial-branch=main');
  user.commit({ a: '' });
  const tickwork = commandLine(laptop);
  const there = commandLine(server);
  const onBox = (...args: string[]) => tickwork.start('--on', 'box', ...args);
  await tickwork.ok('machine', 'add', 'box', '--ssh', 'server');
  const file = server.write('../agent.json', { ...SCOUT, folder: server.folder, worktree: true, sandbox: false });
  const run = there.start('run', file);
  const [, worktree] = await run.printed(/the worktree (.*), on/);
  await there.ok('wake', 'scout');
  await run.printed(/Tick 1 worked/);
  server.model.script = calling([bash(`until [ -e '${server.root}/go' ]; do sleep 0.1; done`)]);
  await there.ok('wake', 'scout');
  await run.printed(/Tick 2 began/);

  const waiting = ['merge', 'undo', 'undo'].map((command) => onBox(command, 'scout'));
  for (const command of waiting) await command.printed(/Waiting/);
  // By the time that another command has started and ended, their calls have arrived.
  await tickwork.ok('--on', 'box', 'wake', 'scout');
  const cutOff = waiting.pop();
  for (const command of waiting) await command.end('SIGINT');
  relay.cut();
  await cutOff.printed(/was lost/);
  relay.mend();
  expect(await cutOff.ended).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/undo was withdrawn/) });
  server.write('../go', '');
  await run.printed(/Tick 3 worked/);
  expect([user.read('a'), checkoutAt(worktree).read('a')]).toEqual(['', 'first\n']);

  expect(await tickwork.ok('--on', 'box', 'undo', 'scout')).toContain('`tickwork --on box redo scout`');
  expect((await onBox('diff', 'scout', '99').ended).stderr).toContain('`tickwork --on box ticks --json`');
  await onBox('run', 'scout').printed(/`tickwork --on box wake scout`/);
});

test('the inbox, a preview, pins and a trial work for an agent of another machine', async () => {
  const { laptop, server } = await laptopAndServer(calling([write('a.txt', 'real\n'), notify('Look at this')]));
  const { router, call, pushes, machineIs } = routed();
  router.useCore((await supervisor(laptop)).core.connect());
  router.add(1, dialerOf({ name: 'box', way: { ssh: 'server' } }, laptop.env), null);
  await machineIs(1, 'connected');
  const { id: agentId } = await call('agents.create', { ...SCOUT, folder: server.folder, machine: 1 });
  for (const action of ['resume', 'wake']) await call('agents.act', { agentId, action });
  const { entry } = await until(() => pushes.find((push) => push.entry?.kind === 'tick' && push.entry.outcome));
  const status = async () => (await call('agents.list'))[0];

  const [{ kind, lastId }] = await until(async () => (await status()).unread.length > 0 && (await status()).unread);
  expect((await call('inbox.list', { agentId, kind })).items).toMatchObject([{ text: 'Look at this' }]);
  await call('inbox.markRead', { agentId, kind, throughId: lastId });
  await until(async () => (await status()).unread.length === 0);

  expect(JSON.stringify(await call('tick.preview', { agentId }))).toContain('Tick.');
  expect(JSON.stringify(await call('tick.text', { agentId, entryId: entry.id }))).toContain('Tick.');
  expect(await call('pins.set', { agentId, tickId: entry.id, isPinned: true })).toMatchObject({ isPinned: true });
  expect((await call('trials.plan', { agentId, ticks: [entry.id] })).ticks).toMatchObject([
    { entry: { id: entry.id } },
  ]);
  const tried = await trialsOf({ box: server, app: { call } }, agentId).run([write('b.txt', 'draft\n')]);
  expect([machineOf(tried.trial.id), tried.cell.outcome, tried.paths]).toEqual([1, 'worked', ['b.txt']]);
  expect(await call('trials.file', { ...tried.address, path: 'b.txt' })).toMatchObject({ new: { text: 'draft\n' } });

  const tickwork = commandLine(laptop);
  await tickwork.ok('machine', 'add', 'box', '--ssh', 'server');
  const { stdout } = await tickwork.run('--on', 'box', 'try', 'scout', '--prompt', DRAFT, '--json');
  expect(JSON.parse(stdout)).toMatchObject([{ outcome: 'worked', files: ['b.txt'] }]);
});

test('the tray counts a machine that has been lost since the launch', async () => {
  const { router, machineIs } = routed();
  const fleet = new FleetView();
  await fleet.follow(router.connect());
  router.add(1, dialerOf({ name: 'box', way: { command: 'exit 1' } }, {}), null);
  await machineIs(1, 'lost');
  expect(summariseFleet(fleet.agents, fleet.unseenMachines).text).toBe('1 machine out of reach');
});
