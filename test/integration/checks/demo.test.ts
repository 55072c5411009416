import { expect } from 'vitest';
import { demoReply } from '../../../electron/demo/demo-script.ts';
import { failingTestsAgent } from '../../../electron/demo/failing-tests.ts';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';

posixTest("the demo's failing tests have a bad tick undone, a good one kept, and are then done", async () => {
  const box = await sandbox(demoReply);
  const agent = await (
    await supervisor(box)
  ).start({ ...(await failingTestsAgent(box.env)), triggers: [{ every: '100ms' }] });
  await agent.reaches('done');
  expect(await agent.ticks()).toMatchObject([
    { reasonCode: 'check-broke', changes: { undone: true } },
    { outcome: 'worked', check: { result: 'passed' }, changes: { files: 1, undone: false } },
  ]);
});
