import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { supervisor } from '../support/supervisor.ts';

test('an export holds no secret, wherever it was written, and keeps all else', async () => {
  const box = await sandbox();
  const app = await supervisor(box, { supervise: false });
  const exported = async (fields) => app.call('agents.export', { agentId: (await app.add(fields)).id });
  box.write('.env', 'DB_PASSWORD=hidden-in-file');

  const leaky = await exported({
    envFile: '.env',
    env: { API_TOKEN: 'hidden-in-env', DATABASE_URL: 'postgres://me:hidden-in-url@db/main', REGION: 'eu' },
    prompt: 'Log in with hidden-in-file, or ghp_hidden0123456789abcdef.',
    gate: { command: 'curl -H "Authorization: Bearer hidden-in-header" --api-key=hidden-in-flag localhost' },
    tools: { default: 'ask', allow: ['Bash(deploy --token hidden-in-rule *)'] },
  });
  expect(JSON.stringify(leaky)).not.toContain('hidden');
  expect(leaky.file.env).toEqual({ REGION: 'eu' });
  expect(leaky.leftOut).toEqual(['env.API_TOKEN', 'env.DATABASE_URL', 'prompt', 'gate', 'tools']);

  const byTool = await exported({
    gate: { tool: 'mcp__a__b', arguments: { auth: { apiKey: 'hidden-in-arguments' } } },
  });
  expect(JSON.stringify(byTool)).not.toContain('hidden');

  const clean = {
    prompt: 'Read https://example.com/commit/0123456789abcdef0123 and note the keyword=refunds.',
    gate: { command: 'curl -H "Authorization: Bearer $API_TOKEN" localhost' },
  };
  expect(await exported(clean)).toMatchObject({ file: clean, leftOut: [] });
});
