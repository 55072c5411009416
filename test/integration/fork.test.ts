import { randomUUID } from 'node:crypto';
import { globSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { stalling } from '../support/scripts.ts';
import { supervisor } from '../support/supervisor.ts';
import { converse } from '../support/transcripts.ts';
import { until } from '../support/until.ts';

const definition = (box, name) => ({ name, folder: box.folder, prompt: 'Tick.', triggers: [] });

test('a folder shows its files and its own conversations, and gives no secret away', async () => {
  const box = await sandbox();
  const { call, session, start } = await supervisor(box);
  const inspect = () => call('folder.inspect', { folder: box.folder });
  expect(await inspect()).toMatchObject({ servers: null, variables: null, instructionLines: null, transcripts: [] });

  box.addInbox();
  box.write('.env', '\uFEFFTOKEN=hunter2hunter2\r\n# note\r\nREGION=eu\r\n');
  box.write('CLAUDE.md', '# Rules\r\n\r\nBe kind.');
  const { sessionId } = await converse(box, 'Plan the\nmigration');
  await (await start()).tick();
  const facts = await inspect();
  expect(facts).toMatchObject({
    servers: { value: ['inbox'] },
    variables: { value: expect.arrayContaining(['TOKEN', 'REGION']) },
    instructionLines: { value: 3 },
    transcripts: [{ sessionId, title: 'Plan the migration' }],
  });
  expect(JSON.stringify(facts)).not.toContain('hunter2');

  // Claude Code keeps the conversations of these two folders in one place.
  const [dashed, nested] = [join(box.root, 'a-b'), join(box.root, 'a/b')];
  for (const folder of [dashed, nested]) mkdirSync(folder, { recursive: true });
  await converse({ ...box, folder: dashed }, 'Elsewhere');
  expect((await call('folder.inspect', { folder: nested })).transcripts).toEqual([]);

  box.write('.mcp.json', '{ "mcpServers": ');
  expect((await inspect()).servers).toMatchObject({ problem: { cause: expect.stringContaining('.mcp.json') } });
  const unknown = await session.call('agents.fork', { definition: definition(box, 'fork'), sessionId: randomUUID() });
  expect(unknown).toMatchObject({ problem: { code: 'no-such-conversation' } });
});

test('a fork keeps its history through deaths before it is saved, and leaves the original as it was', async () => {
  const box = await sandbox();
  const original = await converse(box, 'The password is swordfish');
  const before = readFileSync(original.path, 'utf8');
  const first = await supervisor(box);
  const { id } = await first.call('agents.fork', {
    definition: definition(box, 'fork'),
    sessionId: original.sessionId,
  });
  await first.agent(id).act('resume');
  const pid = await first.agent(id).child();
  process.kill(pid, 'SIGKILL');
  await first.agent(id).child(pid);
  await first.core.close();

  const second = await supervisor(box);
  second.core.continueAsLeft();
  const agent = second.agent(id);
  box.model.script = stalling;
  await agent.act('wake');
  const lost = await until(async () => (await agent.status()).sessionId);
  await agent.act('stop');
  // As when the child dies between telling its new session and saving it.
  for (const path of globSync(join(box.home, `.claude/projects/*/${lost}.jsonl`))) rmSync(path);

  box.model.script = () => 'Done.';
  await agent.act('resume');
  const [tick, next] = [await agent.tick(), await agent.tick()];
  expect(box.model.requests.at(-1).text).toContain('swordfish');
  expect([original.sessionId, lost]).not.toContain(tick.sessionId);
  expect(tick).toMatchObject({ outcome: 'idle', sessionId: next.sessionId, costUsd: expect.closeTo(next.costUsd, 2) });

  const cleared = await second.call('agents.fork', {
    definition: definition(box, 'two'),
    sessionId: original.sessionId,
  });
  await second.agent(cleared.id).act('resume');
  await second.agent(cleared.id).child();
  await second.agent(cleared.id).act('clear');
  await second.agent(cleared.id).tick();
  expect(box.model.requests.at(-1).text).not.toContain('swordfish');
  await second.core.close();
  expect(readFileSync(original.path, 'utf8')).toBe(before);
});
