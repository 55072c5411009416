import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { HOUR_MS } from '../../../shared/duration.ts';
import { movableClock } from '../../support/clock.ts';
import { posixTest } from '../../support/posix-test.ts';
import { NODE } from '../../support/reference-servers.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { call, scoped, tracesIn } from './scoped-agent.ts';

const ASKING_SERVER = fileURLToPath(new URL('../../fixtures/asking-server.mjs', import.meta.url));

test('a request names every program and where it would run, and its wait outlasts a sleep', async () => {
  const box = await sandbox();
  box.write('below/notes', '');
  const clock = movableClock();
  const app = await supervisor(box);
  const agent = scoped(
    box,
    app,
    await app.start({ tools: { allow: ['Bash(cd *)'] }, limits: { approvalWait: '10m' } }),
  );
  const ticking = agent.tickWith([bash('cd below'), bash('touch ran-it && rm notes')]);

  const { why, expiresAt } = await agent.request();
  expect(why).toContain(`It would run in ${join(box.folder, 'below')}.`);
  expect((await agent.status()).reason).toBe('Asks to run Bash (touch, rm)');
  clock.moveBy(8 * HOUR_MS);
  const after = await agent.request((request) => request.expiresAt >= expiresAt + 8 * HOUR_MS);
  await app.call('approvals.answer', { id: after.id, allow: true });
  expect([(await ticking).outcome, tracesIn(join(box.folder, 'below'))]).toEqual(['worked', ['it']]);
});

test("a server's form is put to a person, and the server gets the answers or the refusal", async () => {
  const box = await sandbox();
  box.write('.mcp.json', { mcpServers: { travel: { command: NODE, args: [ASKING_SERVER] } } });
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.start({ tools: { default: 'off', allow: ['mcp__*'] } }));
  const ticking = agent.tickWith([call('mcp__travel__book'), call('mcp__travel__book')]);

  const { id, questions } = await agent.request();
  expect(questions[0].question).toContain('The server travel asks: Book the flight?');
  expect(questions[2].options.map(({ label }) => label)).toEqual(['aisle', 'window']);
  const given = ['Yes', '2', 'window', 'Leave empty'];
  const answers = Object.fromEntries(questions.map(({ question }, index) => [question, given[index]]));
  await app.call('approvals.answer', { id, allow: true, answers });
  await app.call('approvals.answer', { id: (await agent.request()).id, allow: false });

  expect((await ticking).results.map(({ text }) => JSON.parse(text))).toEqual([
    { action: 'accept', content: { sure: true, seats: 2, side: 'window' } },
    { action: 'decline' },
  ]);
});

test('an agent reads the long output that was saved for it, and not that of another conversation', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const fields = { tools: { allow: ['Read', 'Bash(seq *)'] }, limits: { approvalWait: '50ms' } };
  let saved;
  box.model.script = ({ toolResults }) => {
    saved ??= /saved to: (.+)/.exec(toolResults[0]?.text)?.[1];
    const calls = [bash('seq 100000 130000'), call('Read', { file_path: saved, offset: 30_001, limit: 1 })];
    return calling(calls)({ toolResults });
  };
  expect((await (await app.start(fields)).tick()).outcome).toBe('worked');
  expect(box.model.requests.at(-1).toolResults[1].text).toContain('130000');

  const other = scoped(box, app, await app.start({ ...fields, name: 'other' }));
  expect((await other.tickWith([call('Read', { file_path: saved, limit: 1 })])).outcome).toBe('blocked');
});

// On Windows a session listens on a named pipe.
posixTest('a message from another session does not reach an agent', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const listener = scoped(box, app, await app.start());
  const { results } = await listener.tickWith([bash('echo $CLAUDE_CODE_MESSAGING_SOCKET')]);
  const sender = scoped(box, app, await app.start({ name: 'sender', prompt: 'Send.' }));
  const to = `uds:${results[0].text.trim()}`;
  const sent = await sender.tickWith([call('SendMessage', { to, summary: 'Wake up', message: 'Psst' })]);
  expect(JSON.parse(sent.results[0].text).success).toBe(true);

  await listener.tickWith([]);
  const heard = box.model.requests.filter(({ prompts }) => prompts[0].includes('Tick.'));
  expect(heard.filter(({ text }) => text.includes('Psst'))).toEqual([]);
});
