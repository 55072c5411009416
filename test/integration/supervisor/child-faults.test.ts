import { mkdirSync, readFileSync, existsSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HOUR_MS } from '../../../shared/duration.ts';
import { movableClock } from '../../support/clock.ts';
import { posixTest } from '../../support/posix-test.ts';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling, stalling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { tamperWithClaude } from '../../support/tampering-claude.ts';
import { until } from '../../support/until.ts';

test('a child that keeps dying is restarted ever more slowly, and then held with its last stderr', async () => {
  const box = await sandbox();
  const claude = tamperWithClaude(box);
  claude.crashWith('Error: libfoo.so is missing\n');
  const agent = await (await supervisor(box)).start({ triggers: [{ every: '100ms' }] });

  expect((await agent.hold('crash-loop')).cause).toMatch(/died 5 times .*exit code 1.*libfoo\.so is missing/);
  expect((await agent.notes()).filter((note) => note.startsWith('Process died'))).toHaveLength(4);
  expect(await agent.ticks()).toMatchObject([{ outcome: 'skipped', reasonCode: 'held' }]);
  claude.mend();
  await agent.act('resume');
  expect(await agent.tickNumber(2)).toMatchObject({ outcome: 'idle' });
});

// Windows has no signal that freezes a process.
posixTest(
  'silence is interrupted, a frozen child is killed and resumed, and a busy tick ends at its time limit',
  async () => {
    const box = await sandbox();
    const agent = await (await supervisor(box)).start();
    const { sessionId } = await agent.tick();
    const pid = await agent.child();

    box.model.script = stalling;
    await agent.update({ limits: { silence: '500ms' } });
    expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode: 'silence' });
    expect(await agent.child()).toBe(pid);

    process.kill(pid, 'SIGSTOP');
    expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode: 'silence' });
    box.model.script = () => 'Done.';
    await agent.child(pid);
    expect(await alive([pid])).toEqual([]);
    expect(await agent.tickNumber(4)).toMatchObject({ trigger: 'wake', sessionId });

    box.model.script = () => ({ text: 'word '.repeat(5000), chunkDelayMs: 20 });
    await agent.update({ limits: { tickTimeout: '1s' } });
    expect(await agent.tick()).toMatchObject({ outcome: 'failed', reasonCode: 'timeout', sessionId });
  },
);

test("after a child's death and after Stop, nothing that it started is left, nohup and setsid included", async () => {
  const detach = 'nohup sleep 600 >/dev/null 2>&1 & echo $! > pids; setsid sleep 600 >/dev/null 2>&1 & echo $! >> pids';
  const box = await sandbox(calling([bash(detach), bash('echo $$ >> pids; touch ready; sleep 600')]));
  const inbox = box.addInbox();
  const agent = await (await supervisor(box)).start();
  const startStrays = async () => {
    rmSync(`${box.folder}/ready`, { force: true });
    await agent.act('wake');
    await until(() => existsSync(`${box.folder}/ready`));
    const pids = readFileSync(`${box.folder}/pids`, 'utf8').trim().split('\n').map(Number);
    return alive([...pids, ...inbox.serverPids()]);
  };

  const first = await startStrays();
  expect(first).toHaveLength(4);
  process.kill(await agent.child(), 'SIGKILL');
  const cut = await agent.tickNumber(1);
  expect(cut).toMatchObject({ outcome: 'interrupted', reasonCode: 'child-died' });
  expect(cut.costUsd).toBeGreaterThan(0);
  expect(await alive(first)).toEqual([]);

  await agent.update({ prompt: 'Again.' });
  const second = await startStrays();
  expect(second).toHaveLength(4);
  await agent.act('stop');
  expect(await alive(second)).toEqual([]);
});

test('a missing folder holds the agent until it is back, and a replaced folder gets a new child', async () => {
  const box = await sandbox(calling([bash('touch here')]));
  const agent = await (await supervisor(box)).start();
  await agent.child();
  renameSync(box.folder, `${box.folder}-away`);
  await agent.act('wake');

  expect((await agent.hold('folder-missing')).cause).toContain(box.folder);
  expect(box.model.requests).toEqual([]);
  renameSync(`${box.folder}-away`, box.folder);
  expect(await agent.tickNumber(2)).toMatchObject({ outcome: 'worked' });
  expect((await agent.notes()).filter((note) => note.startsWith('Held'))).toHaveLength(1);

  rmSync(box.folder, { recursive: true });
  mkdirSync(box.folder);
  await agent.tick();
  expect(existsSync(`${box.folder}/here`)).toBe(true);
});

test('a claude that is too old holds the agent, and the next child is the upgraded one', async () => {
  const box = await sandbox();
  const claude = tamperWithClaude(box);
  claude.install('2.1.190');
  const agent = await (await supervisor(box)).start();
  expect(await agent.hold('claude-too-old')).toMatchObject({ remedy: 'Run `claude update`.' });

  claude.install('9.0.0');
  await agent.reaches('waiting');
  expect(await agent.tick()).toMatchObject({ outcome: 'idle' });
});

test('a bloated child is replaced between ticks, in the same conversation', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  await app.call('settings.set', { changes: { recycleAtMb: 10 } });
  const agent = await app.start();
  const pid = await agent.child();
  const { sessionId } = await agent.tick();

  await agent.child(pid);
  expect(await agent.tick()).toMatchObject({ outcome: 'idle', sessionId });
  expect(await agent.notes()).toContainEqual(
    expect.stringMatching(/^New process between ticks: the old one had grown to \d+ MB/),
  );
});

test('a 20 MB line is read, one past the cap is skipped with a note, and an unknown one is kept raw', async () => {
  const box = await sandbox();
  const claude = tamperWithClaude(box);
  const textLine = (megabytes) =>
    JSON.stringify({
      type: 'assistant',
      message: { id: 'big', model: 'any', content: [{ type: 'text', text: 'é'.repeat(megabytes * 512 * 1024) }] },
    });
  claude.inject([textLine(20), textLine(65), '{"type":"novelty","n":1}', 'not JSON']);
  const agent = await (await supervisor(box)).start();
  const tick = await agent.tick();

  expect(tick.outcome).toBe('idle');
  expect((await agent.events(tick.id)).slice(-5)).toMatchObject([
    { type: 'text', text: expect.stringMatching(/é\n\[10,22\d,\d+ more characters not kept\]$/) },
    { type: 'notice', text: expect.stringMatching(/66 MB.*up to 64 MB/) },
    { type: 'unknown', name: 'novelty', raw: '{"type":"novelty","n":1}' },
    { type: 'unknown', raw: 'not JSON' },
    { type: 'result' },
  ]);
});

test('a tick that falls due just after a sleep is not put off by the length of the sleep', async () => {
  const clock = movableClock();
  const agent = await (await supervisor(await sandbox())).start({ triggers: [{ every: '20m' }] });
  await agent.tickNumber(1);

  clock.moveTo((await agent.status()).nextTickAt - 2000);
  expect(await agent.tickNumber(2)).toMatchObject({ trigger: 'every', outcome: 'idle' });
});

test('a night asleep kills no running tick, and leaves one missed row and one staggered catch-up for each agent', async () => {
  const clock = movableClock();
  const reply = Promise.withResolvers();
  const box = await sandbox(({ prompt }) => ({
    text: 'Still here',
    ...(prompt === 'Slow.' && { stall: reply.promise }),
  }));
  const app = await supervisor(box);
  const agents = [];
  for (const name of ['a', 'b']) agents.push(await app.start({ name, triggers: [{ every: '1h' }], keepWarm: null }));
  const busy = await app.start({ name: 'busy', prompt: 'Slow.', triggers: [{ every: '1h' }] });
  for (const agent of agents) await agent.tickNumber(1);
  await until(() => box.model.requests.length === 3);

  clock.moveBy(8.5 * HOUR_MS);
  const catchUps = [];
  for (const agent of agents) {
    catchUps.push(await agent.tickNumber(3));
    expect(await agent.ticks()).toMatchObject([
      {},
      { outcome: 'missed', reasonCode: 'asleep', count: 8 },
      { outcome: 'idle' },
    ]);
  }
  expect(catchUps[1].startedAt - catchUps[1].dueAt).toBeGreaterThanOrEqual(1000);
  reply.resolve();
  expect(await busy.tickNumber(1)).toMatchObject({ outcome: 'idle' });

  clock.moveBy(-5 * HOUR_MS);
  await until(async () => (await agents[0].status()).nextTickAt <= Date.now() + HOUR_MS);
  expect(await agents[0].ticks()).toHaveLength(3);
});
