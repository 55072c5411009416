import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { call, scoped, tracesIn } from './scoped-agent.ts';

const question = {
  question: 'Which colour?',
  header: 'Colour',
  multiSelect: false,
  options: ['Red', 'Blue'].map((label) => ({ label, description: label })),
};

test('a person allows once, allows always, denies with a reason and answers a question, while another agent works', async () => {
  const box = await sandbox();
  const file = box.write('notes.txt', 'one\ntwo\n');
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.start({ tools: { allow: ['Read'] }, env: { API_KEY: 'FAKE-SECRET-1' } }));
  const answer = (request, more) => app.call('approvals.answer', { id: request.id, allow: true, ...more });
  const calls = [
    call('Read', { file_path: file }),
    call('Edit', { file_path: file, old_string: 'two', new_string: 'FAKE-SECRET-1' }),
    bash('touch ran-always'),
    bash('touch ran-always'),
    bash('touch ran-denied'),
    call('AskUserQuestion', { questions: [question] }),
    bash('touch ran-switched-off'),
  ];
  box.model.script = (request) => (request.prompt.includes('Other.') ? 'Done.' : calling(calls)(request));
  const ticking = agent.tick();

  const edit = await agent.request();
  expect(edit.edit).toEqual({
    path: file,
    hunks: [{ oldStart: 1, newStart: 1, lines: [' one', '-two', '+••••••••'] }],
  });
  expect(await agent.status()).toMatchObject({ state: 'needs-you', reason: 'Asks to run Edit' });
  expect((await (await app.start({ name: 'other', prompt: 'Other.' })).tick()).outcome).toBe('idle');
  await answer(edit);
  await answer(await agent.request(({ input }) => input.command === 'touch ran-always'), { always: true });
  await answer(await agent.request(({ input }) => input.command === 'touch ran-denied'), {
    allow: false,
    reason: 'Not on Fridays.',
  });
  const asked = await agent.request(({ questions }) => questions);
  expect((await app.session.call('approvals.answer', { id: asked.id, allow: true })).problem.code).toBe('bad-answer');
  await answer(asked, { answers: { 'Which colour?': 'Blue' } });
  await agent.request(({ input }) => input.command === 'touch ran-switched-off');
  const { rules } = await agent.overview();
  await agent.update({ tools: { ...rules, off: ['Bash'] } });
  await ticking;

  expect(rules.allow).toEqual(['Read', 'Bash(touch ran-always)']);
  expect([readFileSync(file, 'utf8'), tracesIn(box.folder)]).toEqual(['one\nFAKE-SECRET-1\n', ['always']]);
  const told = box.model.requests.at(-1).toolResults.map(({ text }) => text);
  expect(told.slice(4)).toEqual(['Not on Fridays.', '"Blue"', 'is off'].map((text) => expect.stringContaining(text)));
  expect(await app.call('approvals.list', {})).toEqual([]);
  expect(JSON.stringify(app.pushes)).not.toContain('FAKE-SECRET');
});

test('an unanswered call is denied, stays on the list across a restart, and runs once on Allow and retry', async () => {
  const box = await sandbox();
  box.write('private.txt', 'not for the model');
  const command = 'echo ran @private.txt >> count';
  box.model.script = calling([bash(command), bash(command, { description: 'In other words' })]);
  const first = await supervisor(box);
  const before = await first.start({ tools: {}, limits: { approvalWait: '50ms' } });
  expect((await before.tick()).outcome).toBe('blocked');
  await before.act('stop');
  await first.core.close();

  const app = await supervisor(box);
  const agent = scoped(box, app, app.agent(before.id));
  const requests = await app.call('approvals.list', {});
  expect(requests).toMatchObject([{ expired: true, input: { command } }]);
  const retry = () => app.session.call('approvals.answer', { id: requests[0].id, allow: true });
  expect((await retry()).problem.code).toBe('stopped');

  await agent.act('resume');
  expect((await retry()).ok).toBe(true);
  await until(async () => (await agent.entries()).some(({ entry }) => entry.kind === 'message' && entry.endedAt));
  expect(readFileSync(join(box.folder, 'count'), 'utf8')).toBe('ran @private.txt\n');
  expect(box.model.requests.at(-1).text).toContain(JSON.stringify({ tool: 'Bash', input: requests[0].input }));
  expect(box.model.requests.at(-1).text).not.toContain('not for the model');

  await app.call('approvals.answer', { id: (await agent.request()).id, allow: false });
  expect(await app.call('approvals.list', {})).toEqual([]);
});

test('waiting is no stall and no timeout, an interrupt withdraws the request, and a crash keeps it', async () => {
  const box = await sandbox(calling([bash('touch ran-late')]));
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.start({ tools: {} }));

  let ticking = agent.tick();
  const { askedAt } = await agent.request();
  await agent.update({ limits: { silence: '200ms', tickTimeout: '200ms' } });
  await until(() => Date.now() > askedAt + 1000);
  expect((await agent.status()).state).toBe('needs-you');
  await agent.update({ limits: {} });
  await agent.act('interrupt');
  expect([(await ticking).outcome, await app.call('approvals.list', {})]).toEqual(['interrupted', []]);

  ticking = agent.tick();
  await agent.request();
  process.kill(await agent.child(), 'SIGKILL');
  await ticking;
  expect([(await agent.request()).expired, tracesIn(box.folder)]).toEqual([true, []]);
});
