import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

// The wrapper is a script for sh.
posixTest('behind a wrapper script, it is the memory of claude that counts toward recycleAtMb', async () => {
  const box = await sandbox();
  box.env.TICKWORK_CLAUDE = box.write('../wrapper', `#!/bin/sh\n"${box.claude}" "$@"\nexit $?\n`);
  chmodSync(box.env.TICKWORK_CLAUDE, 0o755);
  const app = await supervisor(box);
  await app.call('settings.set', { changes: { recycleAtMb: 30 } });
  const agent = await app.start();
  await agent.tick();

  const note = await until(async () => (await agent.notes()).find((text) => text.includes('grown')), {
    timeoutMs: 20_000,
  });
  expect(note).toMatch(/had grown to \d{2,} MB/);
});

test('a claudePath that is not Claude Code is refused, with the changes beside it', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  await app.call('settings.set', { changes: { claudePath: box.claude } });

  for (const claudePath of ['/nope', box.folder, box.write('notes.txt', ''), 'git']) {
    const answer = await app.session.call('settings.set', { changes: { claudePath, maxWorking: 1 } });
    expect(answer.problem, claudePath).toMatchObject({ code: 'bad-input', cause: expect.stringContaining(claudePath) });
  }
  expect(await app.call('settings.get', {})).toMatchObject({ claudePath: box.claude, maxWorking: 8 });
  expect(await app.call('settings.set', { changes: { claudePath: null } })).toMatchObject({ claudePath: null });
});
