import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { posixTest } from '../../support/posix-test.ts';
import { alive } from '../../support/processes.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

// The hook needs a POSIX shell's process id.
posixTest('Pause ends a hook that could still wake the model, and leaves the process once hooks are done', async () => {
  const box = await sandbox();
  const [waits, pidFile] = [join(box.root, 'waits'), join(box.root, 'pid')];
  const command = `[ -e ${waits} ] || exit 0; echo $$ > ${pidFile}; sleep 5; echo More >&2; exit 2`;
  const settings = (more) => ({ hooks: { Stop: [{ hooks: [{ type: 'command', command, ...more }] }] } });
  const file = join(box.home, '.claude/settings.json');
  box.write(file, settings({}));
  const agent = await (await supervisor(box)).start();
  const pid = await agent.child();
  await agent.tick();
  expect(await agent.act('pause')).toMatchObject({ state: 'paused', pid });
  await agent.act('resume');
  await agent.tick();
  expect(await agent.child()).toBe(pid);

  await agent.act('stop');
  box.write(file, settings({ asyncRewake: true }));
  box.write(waits, '');
  await agent.act('resume');
  await agent.tick();
  const hookPid = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
  await agent.act('pause');
  await until(async () => (await alive([hookPid])).length === 0 && (await agent.status()).pid === null);
  expect(box.model.requests).toHaveLength(3);
});
