import { execa } from 'execa';
import { expect, test } from 'vitest';
import { usageWindowHeaders } from '../../electron/demo/model-reply.ts';
import { sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

const FLAGS = ['--print', '--verbose', '--output-format', 'stream-json', '--strict-mcp-config'];

async function ask(box, prompt, flags = []) {
  const options = { cwd: box.folder, env: box.env, extendEnv: false, input: prompt, reject: false, lines: true };
  const { stdout } = await execa(box.claude, [...FLAGS, ...flags], options);
  return stdout.map((line) => JSON.parse(line));
}

test('the real CLI answers the inbox through parallel calls, and reports the tokens that the model counted', async () => {
  const box = await sandbox(({ toolResults }) => {
    const last = toolResults.at(-1);
    if (!last) return { thinking: 'First the list.', text: 'Looking.', toolCalls: [{ name: 'mcp__inbox__list_dms' }] };
    if (last.name !== 'mcp__inbox__list_dms') return { text: 'All are answered now.', chunkDelayMs: 1 };
    const calls = JSON.parse(last.text).map(({ id, from }) => ({
      name: 'mcp__inbox__send_dm',
      input: { id, text: `Hello ${from}` },
    }));
    return { toolCalls: calls, usage: { cacheReadTokens: 700 } };
  });
  const inbox = box.addInbox();
  inbox.receive('first', 'Anyone there?');
  inbox.receive('second', 'Hello?');

  const events = await ask(box, 'Answer the inbox.', ['--mcp-config', '.mcp.json', '--allowedTools', 'mcp__inbox']);

  expect(inbox.sent().map(({ text }) => text)).toEqual(['Hello first', 'Hello second']);
  expect(inbox.unanswered()).toEqual([]);
  expect(box.model.requests.map(({ prompt }) => prompt)).toEqual(Array(3).fill('Answer the inbox.'));
  expect(events.at(-1)).toMatchObject({
    result: 'All are answered now.',
    session_id: box.model.requests[0].sessionId,
    usage: {
      input_tokens: box.model.usage.inputTokens,
      output_tokens: box.model.usage.outputTokens,
      cache_read_input_tokens: 700,
    },
  });
});

test('a cut stream is retried and not counted, and a stalled one ends when released', async () => {
  const release = Promise.withResolvers();
  const replies = [
    { text: 'Half of this', cut: true },
    { text: 'All of this', stall: release.promise },
  ];
  const box = await sandbox(() => replies.shift());

  const answered = ask(box, 'Speak.');
  await until(() => box.model.requests.length === 2);
  expect(box.model.usage.replies).toBe(0);
  release.resolve();

  expect((await answered).at(-1).result).toBe('All of this');
  expect(box.model.usage.replies).toBe(1);
});

test('with a subscription, the CLI reads usage windows from good replies and from refusals', async () => {
  const resetsAtMs = Date.now() + 3_600_000;
  const box = await sandbox(() => ({ text: 'Fine.', headers: usageWindowHeaders(0.85, resetsAtMs) }), {
    payer: 'subscription',
  });
  const windowOf = (events) => events.find(({ type }) => type === 'rate_limit_event').rate_limit_info;

  expect(windowOf(await ask(box, 'Speak.')).unifiedWindows.five_hour.utilization).toBe(0.85);

  box.model.script = () => ({ status: 429, headers: usageWindowHeaders(1, resetsAtMs) });
  expect(windowOf(await ask(box, 'Speak.')).status).toBe('rejected');
});
