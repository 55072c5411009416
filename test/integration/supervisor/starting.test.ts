import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { apiError, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

// The hook is a line of sh.
posixTest('an agent says that it waits for its SessionStart hook', async () => {
  const box = await sandbox();
  const command = `until [ -e go ]; do sleep 0.05; done`;
  box.write('.claude/settings.json', { hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } });
  const agent = await (await supervisor(box)).start();

  await until(async () => (await agent.status()).reason === 'Running its SessionStart hook');
  box.write('go', '');
  expect(await agent.reaches('waiting')).toMatchObject({ reason: null });
});

// Only Linux can show one process an /etc of its own.
test.runIf(process.platform === 'linux')(
  "under an administrator's managed-mcp.json the agent ticks, and no server of the folder starts unasked",
  async () => {
    const box = await sandbox(calling([{ name: 'mcp__tickwork__task_done', input: { summary: 'Did it.' } }]));
    const managed = box.write(join(box.root, 'managed-mcp.json'), { mcpServers: {} });
    const mounts = `--dev-bind / / --tmpfs /etc --ro-bind '${managed}' /etc/claude-code/managed-mcp.json`;
    box.env.TICKWORK_CLAUDE = box.write(
      join(box.root, 'claude'),
      `#!/bin/sh\nexec bwrap ${mounts} '${box.claude}' "$@"\n`,
    );
    chmodSync(box.env.TICKWORK_CLAUDE, 0o755);
    box.write('.mcp.json', { mcpServers: { mine: { command: 'touch', args: ['started'] } } });
    const agent = await (await supervisor(box)).start();

    expect((await agent.hold('server-not-allowed')).cause).toContain('administrator');
    await agent.update({ optionalServers: ['mine'] });
    await agent.reaches('waiting');

    expect(await agent.tick()).toMatchObject({ outcome: 'worked', summary: 'Did it.' });
    expect(existsSync(join(box.folder, 'started'))).toBe(false);
    expect((await agent.notes()).filter((note) => note.startsWith('Process died'))).toEqual([]);
  },
);

test('the fallback model does the tick while the first is overloaded', async () => {
  const overloaded = apiError(529, 'overloaded_error', 'Overloaded');
  const box = await sandbox(({ model }) => (model.includes('opus') ? overloaded : 'Done.'));
  const agent = await (await supervisor(box)).start({ model: 'opus', fallbackModel: 'haiku' });

  expect(await agent.tick()).toMatchObject({ outcome: 'idle' });
  expect(box.model.requests.at(-1).model).toContain('haiku');
});
