import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { call, scoped, tracedServer } from './scoped-agent.ts';

// The server is started through a shell.
posixTest('a saved token reaches its server, and neither the folder, the shell nor the timeline', async () => {
  const box = await sandbox();
  const { entry, folder } = tracedServer(box, 'db');
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.add());
  const seen = join(folder, 'seen');
  const args = ['-c', 'printf %s "$API_TOKEN" > "$0"; exec "$@"', seen, entry.command, ...entry.args];
  const save = (API_TOKEN) => agent.save({ db: { command: 'sh', args, env: { API_TOKEN } } });

  const { file } = await save('FAKE-SECRET-1');
  expect(JSON.parse(readFileSync(file.path, 'utf8')).mcpServers.db.env).toEqual({ API_TOKEN: '${API_TOKEN}' });
  expect(file.keptSecrets).toEqual({ path: expect.stringContaining(box.dataFolder), names: ['API_TOKEN'] });
  expect(statSync(file.keptSecrets.path).mode & 0o777).toBe(0o600);
  expect((await app.call('mcp.check', { agentId: agent.id, text: file.text })).diagnostics).toEqual([]);

  await agent.act('resume');
  await agent.server('db', 'connected');
  expect(readFileSync(seen, 'utf8')).toBe('FAKE-SECRET-1');
  const { results, id } = await agent.tickWith([
    call('Bash', { command: 'echo "[$API_TOKEN]"' }),
    call('mcp__db__send', { 'FAKE-SECRET-1': 'as a key' }),
    call('Bash', { command: `printf '{"%s":"in output"}' "$(cat '${seen}')"` }),
  ]);
  expect(JSON.stringify(results[0])).toContain('[]');
  const stored = JSON.stringify(await agent.events(id));
  expect(stored).toMatch(/"••••••••":"as a key".*••••••••\\":\\"in output/);
  expect(stored).not.toContain('FAKE-SECRET');

  await save('FAKE-SECRET-2');
  await until(() => readFileSync(seen, 'utf8') === 'FAKE-SECRET-2');
  expect(readFileSync(file.path, 'utf8')).toBe(file.text);
});
