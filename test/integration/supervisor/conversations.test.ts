import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';

test('a conversation is known by what was said in it, and has its real size as soon as it is resumed', async () => {
  const box = await sandbox(({ prompt }) => `Read ${prompt.length} characters.`);
  const app = await supervisor(box);
  const agent = await app.start({ prompt: 'Long. '.repeat(500).trim() });
  const agentId = agent.id;
  const { sessionId } = await agent.tick();
  await agent.update({ prompt: 'Short.' });
  await agent.tick();
  const size = (await agent.status()).contextTokens;
  await agent.act('clear');
  await agent.tick();
  expect((await agent.status()).contextTokens).toBeLessThan(size);

  const listed = await app.call('conversations.list', { agentId });
  expect(listed.map(({ about }) => about)).toEqual(['Read 6 characters.', 'Read 2999 characters.']);
  const turns = await app.call('conversations.turns', { agentId, sessionId });
  expect(turns.map(({ summary }) => summary)).toEqual(['Read 2999 characters.', 'Read 6 characters.']);

  const requests = box.model.requests.length;
  await app.call('conversations.resume', { agentId, sessionId });
  await expect.poll(agent.status).toMatchObject({ sessionId, contextTokens: size });
  expect(box.model.requests).toHaveLength(requests);
});

test('a compacted conversation is resumed at its size after the compaction', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const agent = await app.start({ prompt: 'Long. '.repeat(500) });
  const { sessionId } = await agent.tick();
  const before = (await agent.status()).contextTokens;
  await app.call('conversations.compact', { agentId: agent.id });
  await expect.poll(async () => (await agent.status()).contextTokens).toBeLessThan(before);
  const size = (await agent.status()).contextTokens;
  await agent.act('clear');
  await agent.tick();

  await app.call('conversations.resume', { agentId: agent.id, sessionId });
  await expect.poll(agent.status).toMatchObject({ sessionId, contextTokens: size });
});
