import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MASK } from '../../../shared/mcp/secrets.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { call } from './scoped-agent.ts';

const PLAIN = 'Pth7FAKE9Xk2mQ4';
const WITH_SIGNS = 'Zq9xT7/FAKE+Kp2Vw8Rn5Yb3Hc6Jd1Fg0AeQQ';

test("no secret shows in the path of a request's diff, or in part where a status or a summary is cut", async () => {
  const inUrl = encodeURIComponent(WITH_SIGNS);
  const box = await sandbox();
  box.write('.env', `A_TOKEN=${PLAIN}\nB_TOKEN=${WITH_SIGNS}\n`);
  box.model.script = calling(
    [
      call('Write', { file_path: join(box.folder, `${PLAIN}.txt`), content: 'x' }),
      bash(`sleep 0.2; echo ${'x'.repeat(10)} ${inUrl}`),
      bash(`sleep 0.2; echo ${'x'.repeat(37)} ${PLAIN}`),
    ],
    `${'y'.repeat(270)} ${inUrl}`,
  );
  const app = await supervisor(box);
  const tools = { default: 'allow' as const, ask: ['Write'] };
  const agent = await app.start({ envFile: '.env', tools, limits: { approvalWait: '50ms' } });

  const tick = await agent.tick();
  const [request] = await app.call('approvals.list', {});
  expect.soft(request.edit.path).toBe(join(box.folder, `${MASK}.txt`));
  expect.soft(tick.summary).toBe(`${'y'.repeat(270)} ${MASK}…`);
  const reasons = app.pushes.map(({ status }) => status?.reason);
  for (const length of [10, 37])
    expect.soft(reasons).toContain(`Running sleep 0.2; echo ${'x'.repeat(length)} ${MASK}…`);
  expect(JSON.stringify(app.pushes)).not.toMatch(/Pth7|Zq9x/);
});
