import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';

const hoursIn = (hours) => {
  const hour = (offset) => `${String((new Date().getHours() + offset) % 24).padStart(2, '0')}:00`;
  return { from: hour(hours), to: hour(hours + 2) };
};

test('a tick that waits for the hours to open follows an edit of them, and one that has run keeps its interval', async () => {
  const app = await supervisor(await sandbox());
  const agent = await app.start({ triggers: [{ every: '24h' }], activeHours: hoursIn(5) });
  expect(await agent.tickNumber(1)).toMatchObject({ reasonCode: 'outside-hours' });
  await agent.update({ activeHours: hoursIn(0) });
  expect((await agent.status()).nextTickAt ?? 0).toBeLessThanOrEqual(Date.now());
  expect(await agent.tickNumber(2)).toMatchObject({ outcome: 'idle' });

  const { nextTickAt } = await agent.status();
  await agent.update({ activeHours: null });
  expect(await agent.status()).toMatchObject({ nextTickAt });
});
