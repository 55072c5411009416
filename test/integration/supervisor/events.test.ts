import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

test('thinking, text, parallel calls, an edit and a subagent become typed events, and deltas are only live', async () => {
  const box = await sandbox(({ isSubagent, toolResults }) => {
    if (isSubagent) return toolResults.length === 0 ? { toolCalls: [bash('echo inner')] } : 'Counted.';
    if (toolResults.length > 0) return { text: 'All done here', chunkDelayMs: 5 };
    const subagent = {
      description: 'Count',
      prompt: 'Count.',
      subagent_type: 'general-purpose',
      run_in_background: false,
    };
    const write = { name: 'Write', input: { file_path: `${box.folder}/a.txt`, content: 'one\u2028two\n' } };
    return { thinking: 'Let me see.', toolCalls: [write, { name: 'Agent', input: subagent }] };
  });
  const app = await supervisor(box);
  const agent = await app.start();
  await app.call('watch', { timelines: [agent.id] });
  const tick = await agent.tick();
  const events = await agent.events(tick.id);

  const subagentCall = events.find((event) => event.type === 'tool-call' && event.tool === 'Agent');
  expect(events.filter(({ type }) => type !== 'task')).toMatchObject([
    { type: 'init', version: expect.stringMatching(/^2\./) },
    { type: 'thinking', text: 'Let me see.' },
    { type: 'tool-call', tool: 'Write' },
    { type: 'tool-call', tool: 'Agent' },
    { type: 'tool-result', edit: { path: `${box.folder}/a.txt`, hunks: [{ lines: ['+one\u2028two'] }] } },
    { type: 'tool-call', tool: 'Bash', parentId: subagentCall.id },
    { type: 'tool-result', text: 'inner', parentId: subagentCall.id },
    { type: 'tool-result', id: subagentCall.id },
    { type: 'text', text: 'All done here' },
    { type: 'result', exitReason: 'completed', isError: false },
  ]);
  expect(tick).toMatchObject({
    outcome: 'worked',
    tokens: { input: box.model.usage.inputTokens, output: box.model.usage.outputTokens },
  });
  const live = app.pushes.filter((push) => push.type === 'live' && push.live?.kind === 'text');
  expect(live.map((push) => push.live.text).join('')).toBe('All done here');
  expect(app.pushes.filter(({ type }) => type === 'event').map(({ event }) => event)).toEqual(events);

  const second = await agent.tick();
  expect((await agent.events(second.id)).map(({ type }) => type)).not.toContain('init');
});

test('a subagent that ends after its tick is shown as a turn of its own, and charged to that tick', async () => {
  const tickEnded = Promise.withResolvers();
  const box = await sandbox(async (request) => {
    if (!request.isSubagent)
      return calling([{ name: 'Agent', input: { description: 'Count', prompt: 'Count.' } }], 'Sent.')(request);
    await tickEnded.promise;
    return request.toolResults.length === 0 ? { toolCalls: [bash('echo late')] } : 'Three files.';
  });
  const agent = await (await supervisor(box)).start();
  const tick = await agent.tick();
  const script = box.model.script;
  box.model.script = (request) => (request.isSubagent ? script(request) : 'The subagent is back.');
  tickEnded.resolve();

  const late = await until(async () =>
    (await agent.entries()).find(({ entry }) => entry.kind === 'background' && entry.outcome),
  );
  expect(late.entry).toMatchObject({ outcome: 'worked', summary: 'The subagent is back.' });
  expect(late.events).toContainEqual(expect.objectContaining({ type: 'tool-result', text: 'late' }));
  expect(await agent.ticks()).toMatchObject([{ id: tick.id, tokens: { input: box.model.usage.inputTokens } }]);
});

test('a retry is an event, the text of the cut reply is dropped, and a huge payload is capped with a marker', async () => {
  const box = await sandbox(({ toolResults }) => {
    if (box.model.requests.length === 1) return { text: 'Lost words', cut: true };
    const write = { name: 'Write', input: { file_path: `${box.folder}/big.txt`, content: 'line\n'.repeat(200_000) } };
    return toolResults.length === 0
      ? { toolCalls: [write], usage: { outputTokens: 10 } }
      : { text: 'Done.', usage: { inputTokens: 10 } };
  });
  const agent = await (await supervisor(box)).start();
  const events = await agent.events((await agent.tick()).id);

  expect(events).toContainEqual(expect.objectContaining({ type: 'retry', attempt: 1 }));
  expect(JSON.stringify(events)).not.toContain('Lost');
  expect(events.find(({ type }) => type === 'tool-call').input.content).toMatch(/\[[\d,]+ more characters not kept\]$/);
  expect(events.find(({ type }) => type === 'tool-result').edit.hunks[0].lines.at(-1)).toBe(
    ' [198,000 more lines not kept]',
  );
});

test('a secret that the agent repeats reaches no push, stored event or raw line, even word by word', async () => {
  const secret = 'Zq7hunter2 Xk9swordfish';
  const box = await sandbox(
    calling([bash('echo $SERVICE_TOKEN')], { text: `It is ${secret} today`, chunkDelayMs: 30 }),
  );
  const app = await supervisor(box);
  const agent = await app.start({ env: { SERVICE_TOKEN: secret } });
  await app.call('watch', { timelines: [agent.id], raw: [agent.id] });
  await agent.tick();

  expect(box.model.requests.at(-1).toolResults[0].text).toBe(secret);
  const shown = JSON.stringify([app.pushes, await agent.entries(), await app.call('raw.read', { agentId: agent.id })]);
  expect(shown).toContain('today');
  expect(shown).not.toMatch(/hunter2|swordfish/);
});
