import { expect, test } from 'vitest';
import { readProcessTable } from '../../../electron/core/process/process-table.ts';
import { commandLine } from '../../support/command-line.ts';
import { sandbox } from '../../support/sandbox.ts';
import { until } from '../../support/until.ts';
import { deliver } from '../../support/webhook.ts';

test("200 webhook events sent across a child's death and the supervisor's SIGKILL all reach the model", async () => {
  // Only a tick that was answered counts, so whatever a stalled one held has to be offered again.
  const answered = new Set();
  const stalls = new Set(['event-60', 'event-130']);
  const box = await sandbox(({ prompts }) => {
    const events = prompts.at(-2).match(/event-\d+/g);
    if (events.some((event) => stalls.delete(event))) return { text: 'Working on it', stall: true };
    for (const event of events) answered.add(event);
    return 'Done.';
  });
  const tickwork = commandLine(box);
  await tickwork.ok('add', box.write('agent.json', { name: 'hooked', prompt: 'Tick.', triggers: [{ webhook: true }] }));
  const webhook = JSON.parse(await tickwork.ok('webhook', 'hooked', '--json'));
  const send = async (from, to) => {
    for (let number = from; number <= to; number += 1) {
      await until(async () => (await deliver(webhook, `event-${number}`).catch(() => null)) === 202);
    }
  };

  const first = tickwork.start('run', 'agent.json');
  await send(1, 70);
  await until(() => stalls.size === 1);
  process.kill((await tickwork.ls())[0].pid, 'SIGKILL');
  await send(71, 140);
  await until(() => stalls.size === 0);
  const [{ pid }] = await tickwork.ls();
  process.kill((await readProcessTable()).find((entry) => entry.pid === pid).parentPid, 'SIGKILL');
  await first.ended;
  expect(await tickwork.ok('queue', 'hooked')).toContain('event-140');

  tickwork.start('run', 'agent.json');
  await send(141, 200);
  await until(() => answered.size === 200);
  await until(async () => (await tickwork.ok('queue', 'hooked', '--json')) === '[]');
  expect(JSON.parse(await tickwork.ok('webhook', 'hooked', '--json'))).toEqual(webhook);
  const outcomes = (await tickwork.jsonLines('ticks', 'hooked')).map(({ outcome }) => outcome);
  expect(outcomes.filter((outcome) => outcome !== 'idle')).toEqual(['interrupted', 'interrupted']);
});
