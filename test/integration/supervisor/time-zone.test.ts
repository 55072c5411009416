import { expect, onTestFinished, test, vi } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

test('a change of time zone moves a local cron time, and disturbs nothing else', async () => {
  vi.stubEnv('TZ', 'UTC');
  onTestFinished(() => void vi.unstubAllEnvs());
  const box = await sandbox();
  const agent = await (await supervisor(box)).start({ triggers: [{ cron: '0 9 29 2 *' }] });
  const pid = await agent.child();
  expect(new Date((await agent.status()).nextTickAt).getUTCHours()).toBe(9);

  vi.stubEnv('TZ', 'Asia/Tokyo');
  await until(async () => new Date((await agent.status()).nextTickAt).getUTCHours() === 0);
  expect(await agent.status()).toMatchObject({ state: 'waiting', pid });
  expect(await agent.ticks()).toEqual([]);
});
