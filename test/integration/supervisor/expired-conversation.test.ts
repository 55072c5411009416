import { globSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../../shared/duration.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';

test('a conversation whose transcript is gone is refused, and the agent keeps the one that it is in', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const config = join(box.root, 'own-config');
  const agent = await app.start({ env: { CLAUDE_CONFIG_DIR: config } });
  const transcriptOf = ({ sessionId }) => globSync(join(config, `projects/*/${sessionId}.jsonl`))[0];
  const resume = ({ sessionId }) => app.session.call('conversations.resume', { agentId: agent.id, sessionId });
  const tickAfresh = async () => {
    await agent.act('clear');
    return agent.tick();
  };
  const [expired, old, current] = [await agent.tick(), await tickAfresh(), await tickAfresh()];

  rmSync(transcriptOf(expired));
  expect(await resume(expired)).toMatchObject({ problem: { code: 'conversation-gone' } });
  expect(await agent.tick()).toMatchObject({ sessionId: current.sessionId });

  await agent.act('stop');
  const longAgo = new Date(Date.now() - 31 * DAY_MS);
  utimesSync(transcriptOf(old), longAgo, longAgo);
  expect(await resume(old)).toMatchObject({ value: { sessionId: old.sessionId } });
  expect(statSync(transcriptOf(old)).mtimeMs).toBeGreaterThan(Date.now() - DAY_MS);
});
