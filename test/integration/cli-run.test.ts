import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readOwnerRecord } from '../../electron/core/app/owner-record.ts';
import { claimDataFolder } from '../../electron/core/app/ownership.ts';
import { commandLine } from '../support/command-line.ts';
import { posixTest } from '../support/posix-test.ts';
import { alive, familyOf } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

const bash =
  (command) =>
  ({ toolResults }) =>
    toolResults.length > 0 ? 'Done.' : { toolCalls: [{ name: 'Bash', input: { command } }] };

/** Starts an agent whose tick never ends, and gives the processes of its child, MCP server and command. */
async function startStuckAgent() {
  const box = await sandbox(bash('touch started; exec sleep 600'));
  const inbox = box.addInbox();
  const tickwork = commandLine(box);
  const running = tickwork.start('run', '.', '--prompt', 'Sleep.', '--every', '100ms', '--allow-all');
  await until(() => existsSync(path.join(box.folder, 'started')));
  const [{ pid }] = await tickwork.ls();
  // A confined command has process numbers of its own, so it cannot tell its real one.
  const pids = await familyOf(readOwnerRecord(box.dataFolder).pid);
  expect(pids).toEqual(expect.arrayContaining([pid, ...inbox.serverPids()]));
  return { box, tickwork, running, pids };
}

test('run FOLDER replaces a shell loop: exactly N ticks, each in a fresh conversation, all in the ledger', async () => {
  const box = await sandbox(bash('echo tick >> ticks.txt'));
  const tickwork = commandLine(box, { TICK_PROMPT: 'Note a tick.', INTERVAL: '0.1' });

  const output = await tickwork.ok('run', '.', '--allow-all', '--ticks', '3');

  expect(readFileSync(path.join(box.folder, 'ticks.txt'), 'utf8')).toBe('tick\n'.repeat(3));
  expect(box.model.requests.map(({ prompts }) => prompts)).toEqual(Array(6).fill(['Note a tick.']));
  expect(output).toMatch(/Billed to: API key/);
  expect(output).toMatch(/Tick 3 began \(every\)\n.*→ Bash .*ticks\.txt.*\n.*←.*\n.*Done\.\n.*Tick 3 worked/);
  const ticks = await tickwork.jsonLines('ticks', 'agent');
  expect(ticks).toEqual(
    Array(3).fill({
      id: expect.any(Number),
      trigger: 'every',
      outcome: 'worked',
      reasonCode: expect.any(String),
      reason: expect.any(String),
      costUsd: expect.any(Number),
      sessionId: expect.any(String),
      promptVersion: 1,
      dueAt: expect.stringMatching(ISO_TIME),
      endedAt: expect.stringMatching(ISO_TIME),
      count: 1,
      changes: { files: 1, added: 1, removed: 0, undone: false },
      check: null,
    }),
  );
  expect(new Set(ticks.map(({ sessionId }) => sessionId)).size).toBe(3);
  const [agent] = await tickwork.ls();
  expect(Object.keys(agent)).toEqual([
    'name',
    'state',
    'reason',
    'pid',
    'sessionId',
    'nextTickAt',
    'spentTodayUsd',
    'sandbox',
  ]);
  expect(agent).toMatchObject({ name: 'agent', state: 'stopped', pid: null, nextTickAt: null });
  expect(agent.spentTodayUsd).toBeCloseTo(
    ticks.reduce((sum, { costUsd }) => sum + costUsd, 0),
    8,
  );
});

test('--ticks holds exactly for an agent whose next tick is always due already, and counts skipped ticks', async () => {
  const box = await sandbox(bash('date +%N >> queue.txt; sleep 1'));
  const triggers = [{ every: '1h' }, { watch: ['queue.txt'] }];
  const busy = box.write('busy.json', { name: 'busy', prompt: 'Go.', triggers, tools: { default: 'allow' } });
  const gate = { command: 'exit 1' };
  const quiet = box.write('quiet.json', { name: 'quiet', prompt: 'Go.', triggers: [{ every: '100ms' }], gate });
  const tickwork = commandLine(box);

  await tickwork.ok('run', busy, quiet, '--ticks', '2');

  const outcomes = async (name) => (await tickwork.jsonLines('ticks', name)).map(({ outcome }) => outcome);
  expect(await outcomes('busy')).toEqual(['worked', 'worked']);
  expect(await outcomes('quiet')).toEqual(['skipped', 'skipped']);
  expect(await tickwork.ok('log', 'quiet')).toMatch(/2 ticks skipped/);
});

test('--ticks exits 1 when a tick fails, and on a hold with no known end, also for an agent run by its name', async () => {
  const refusal = (message) => () => ({ status: 400, error: { type: 'invalid_request_error', message } });
  const box = await sandbox(refusal('messages.0: Malformed.'));
  const tickwork = commandLine(box);

  const failed = await tickwork.run('run', '.', '--prompt', 'Go.', '--every', '100ms', '--ticks', '1');
  expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/^Tick 1 of agent failed/) });

  box.model.script = refusal('Your credit balance is too low to access the Anthropic API.');
  const held = await tickwork.run('run', 'agent', '--ticks', '50');
  expect(held).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/^agent is held: .*credit/i) });
});

// Windows has no signals, and its Bash numbers processes its own way.
posixTest.each(['SIGINT', 'SIGTERM'])(
  '%s in mid-tick stops the agent, exits 0 and leaves no process',
  async (signal) => {
    const { tickwork, running, pids } = await startStuckAgent();

    const { exitCode, stdout, stderr } = await running.end(signal);

    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
    expect(await alive(pids)).toEqual([]);
    expect(stdout).toMatch(/Tick 1 interrupted/);
    expect(await tickwork.ls()).toMatchObject([{ state: 'stopped' }]);
  },
);

posixTest(
  'after a SIGKILL of the command nothing is left, and a run with no prompt carries on from the last',
  async () => {
    const { box, tickwork, running, pids } = await startStuckAgent();

    await running.end('SIGKILL');
    await until(async () => (await alive(pids)).length === 0);
    box.model.script = () => 'Awake.';
    await tickwork.ok('run', '--ticks', '1');
    await tickwork.ok('run', '.', '--ticks', '1');

    const outcomes = (await tickwork.jsonLines('ticks', 'agent')).map(({ outcome }) => outcome);
    expect(outcomes.filter((outcome) => outcome !== 'missed')).toEqual(['interrupted', 'idle', 'idle']);
    expect(outcomes[1]).toBe('missed');
  },
);

test('a name that a folder has too runs the agent, and says so if that takes a setting back', async () => {
  const box = await sandbox();
  const tickwork = commandLine(box);
  const settings = async () => {
    const { folder, tools, clear } = JSON.parse(await tickwork.ok('export', 'pkg'));
    return [folder, tools.default, clear];
  };
  const inner = path.dirname(box.write('pkg/__init__.py', ''));
  const flags = ['--prompt', 'Go.', '--allow-all', '--clear', 'never', '--ticks', '1'];

  await tickwork.ok('run', '.', '--name', 'pkg', ...flags);
  expect(await tickwork.ok('run', 'pkg', '--ticks', '1')).not.toContain('To keep');
  expect(await settings()).toEqual([box.folder, 'allow', 'never']);

  await tickwork.ok('rm', 'pkg');
  expect(await tickwork.ok('run', 'pkg', ...flags)).not.toContain('To keep');
  expect(await tickwork.ok('run', 'pkg', '--ticks', '1')).toMatch(/with --allow-all\.\n.*with --clear never\./);
  expect(await settings()).toEqual([inner, 'ask', 'every-tick']);
});

test('a second run hands its agent to the first, and a window that asks gets the agents as they were', async () => {
  const box = await sandbox();
  const tickwork = commandLine(box);
  const first = tickwork.start('run', box.write('first.json', { name: 'first', prompt: 'One.' }));
  await first.printed(/Tick 1 idle/);

  const second = await tickwork.ok('run', '.', '--name', 'second', '--prompt', 'Two.', '--ticks', '1');

  expect(second).toMatch(/already supervised by `tickwork run` \(process \d+\)[^]*second .*Tick 1 idle/);
  expect(await tickwork.ls()).toMatchObject([
    { name: 'first', state: 'waiting' },
    { name: 'second', state: 'stopped', pid: null },
  ]);

  const { remote } = (await claimDataFolder(box.dataFolder)).value;
  remote.announceWindow();
  expect(await first.ended).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/has taken over/) });
  await tickwork.start('run').printed(/Running first\./);
});

posixTest(
  'under nohup a run outlives a hang-up, a spent budget is raised from the terminal, and stop needs no supervisor',
  async () => {
    const box = await sandbox();
    const tickwork = commandLine(box);
    const running = tickwork.start('run', box.write('agent.json', { prompt: 'Go.', limits: { usdPerDay: 0 } }));
    await running.printed(/tickwork resume agent --raise-today/);
    process.kill(readOwnerRecord(box.dataFolder).pid, 'SIGHUP');

    await tickwork.ok('resume', 'agent', '--raise-today');
    await running.printed(/Tick 2 idle/);
    await running.end('SIGKILL');
    await until(async () => (await tickwork.run('ls')).stdout.includes('No supervisor is running it'));
    await tickwork.ok('stop', 'agent');
    expect(await tickwork.ls()).toMatchObject([{ state: 'stopped', reason: null }]);
    expect(await tickwork.run('run', 'typo', '--prompt', 'Go.')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/typo does not exist/),
    });
  },
);
