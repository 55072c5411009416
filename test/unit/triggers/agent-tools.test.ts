import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, test, vi } from 'vitest';
import { answerOwnTools } from '../../../electron/core/own-tools/server.ts';
import { fail, ok } from '../../../shared/problem.ts';

async function connect(handlers) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  far.onmessage = (message) => 'id' in message && void far.send(answerOwnTools(message, handlers));
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(near);
  return client;
}

test("the MCP SDK's client lists the tools and calls each", async () => {
  const handlers = {
    taskDone: vi.fn(),
    notify: vi.fn(),
    saveNotes: vi.fn(ok),
    readEvent: (id, at) => `${id} from ${at}`,
  };
  const client = await connect(handlers);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['task_done', 'notify', 'save_notes', 'read_event']);

  await client.callTool({ name: 'task_done', arguments: { summary: 'Replied' } });
  await client.callTool({ name: 'notify', arguments: { message: 'Look' } });
  await client.callTool({ name: 'save_notes', arguments: { notes: '' } });
  const { taskDone, notify, saveNotes } = handlers;
  expect([taskDone, notify, saveNotes].map(({ mock }) => mock.calls)).toEqual([[['Replied']], [['Look']], [['']]]);
  expect((await client.callTool({ name: 'read_event', arguments: { id: 3 } })).content[0].text).toBe('3 from 0');
});

test.each([
  ['save_notes', { notes: 'x'.repeat(4001) }, /4000/],
  ['save_notes', { notes: 'x' }, /disk is full/],
  ['task_done', {}, /summary/],
  ['constructor', {}, /no tool/],
])('a call to %s that cannot be done tells the agent why', async (name, input, why) => {
  const client = await connect({ saveNotes: () => fail('disk', 'The disk is full.', '') });
  const answer = await client.callTool({ name, arguments: input });
  expect(answer).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(why) }] });
});
