import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { HOUR_MS } from '../../../shared/duration.ts';
import { movableClock } from '../../support/clock.ts';
import { posixTest } from '../../support/posix-test.ts';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

// Windows has no signals to ignore or to freeze a process with.
posixTest('a message and a daily tick wait for the new child while the helpers of the dead one are ended', async () => {
  const clock = movableClock();
  const stubborn = `nohup sh -c 'trap "" TERM; touch ready; while :; do sleep 1; done' >/dev/null 2>&1 &`;
  const box = await sandbox(calling([bash(stubborn)]));
  const app = await supervisor(box);
  const cron = `0 ${new Date(Date.now() + 3 * HOUR_MS).getHours()} * * *`;
  const agent = await app.start({ triggers: [{ cron }], keepWarm: null });
  await agent.tick();
  await until(() => existsSync(`${box.folder}/ready`));
  box.model.script = () => 'Done.';
  const [pid, { nextTickAt }] = [await agent.child(), await agent.status()];
  clock.moveTo(nextTickAt - 300);

  process.kill(pid, 'SIGKILL');
  await until(async () => (await alive([pid])).length === 0);
  await app.call('agents.say', { agentId: agent.id, text: 'Are you there?' });

  await until(async () =>
    (await agent.ticks()).some(({ trigger, outcome }) => trigger === 'cron' && outcome === 'idle'),
  );
  await until(() => box.model.requests.some(({ prompt }) => prompt === 'Are you there?'));
  expect(box.model.requests.filter(({ prompt }) => prompt === 'Are you there?')).toHaveLength(1);
});

posixTest('a prompt that a child never read goes to the next, and its event keeps all its retries', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const agent = await app.start({ triggers: [{ webhook: true }] });
  const { url, token } = await app.call('webhook.get', { agentId: agent.id });
  async function sendToDyingChild(send) {
    const pid = await agent.child();
    process.kill(pid, 'SIGSTOP');
    await send();
    await agent.reaches('working');
    process.kill(pid, 'SIGKILL');
  }

  await sendToDyingChild(() =>
    fetch(url, { method: 'POST', body: 'Ping', headers: { authorization: `Bearer ${token}` } }),
  );
  expect(await agent.tickNumber(1)).toMatchObject({ outcome: 'interrupted', reasonCode: 'not-sent' });
  expect(await agent.tickNumber(2)).toMatchObject({ outcome: 'idle', trigger: 'webhook' });
  expect(box.model.requests[0].text).toContain('Ping');
  expect(box.model.requests[0].text).not.toContain('This is retry');

  await sendToDyingChild(() => app.call('agents.say', { agentId: agent.id, text: 'Hello.' }));
  await until(() => box.model.requests.at(-1).prompt === 'Hello.');
});
