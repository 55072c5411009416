import { cpSync, renameSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { watchConfiguration } from '../../../electron/core/drivers/claude/configuration/watch.ts';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';
import { until } from '../../support/until.ts';

function replaceByCopy(path) {
  renameSync(path, `${path}.old`);
  cpSync(`${path}.old`, path, { recursive: true });
}

// Windows cannot move a folder that is watched.
posixTest('a file still wakes an agent whose folder was replaced by a copy', async () => {
  const box = await sandbox();
  const agent = await (await supervisor(box)).start({ triggers: [{ watch: ['*.md'] }] });
  box.write('first.md', '');
  await agent.tickNumber(1);
  replaceByCopy(box.folder);
  await agent.tickNumber(2);
  box.write('later.md', '');
  await agent.tickNumber(3);
  expect(box.model.requests.at(-1).text).toContain('later.md');
});

posixTest('new servers are still noticed in a folder that was replaced by a copy', async () => {
  const { folder, write } = temporaryFolder();
  let changes = 0;
  onTestFinished(watchConfiguration([folder], { onChange: () => (changes += 1), log: () => undefined }));
  await until(() => changes === 1);
  replaceByCopy(folder);
  await until(() => changes > 1);
  const before = changes;
  write('.mcp.json', {});
  await expect.poll(() => changes, { timeout: 10_000 }).toBeGreaterThan(before);
});
