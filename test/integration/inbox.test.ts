import { expect } from 'vitest';
import { needsUser } from '../../shared/status.ts';
import { commandLine } from '../support/command-line.ts';
import { posixTest as test } from '../support/posix-test.ts';
import { sandbox } from '../support/sandbox.ts';
import { calling } from '../support/scripts.ts';
import { runningItsPrompt, tickWith } from '../support/shell-agent.ts';
import { supervisor } from '../support/supervisor.ts';
import { until } from '../support/until.ts';

const notifying = (message) => calling([{ name: 'mcp__tickwork__notify', input: { message } }]);

test('messages fold, are masked and reported, and stay read or unread over a relaunch', async () => {
  const box = await sandbox(notifying('I cannot fix the tax test'));
  const app = await supervisor(box);
  const agent = await app.start({ env: { API_TOKEN: 'very-secret-token' } });
  await agent.tick();
  expect(await agent.tick()).toMatchObject({ outcome: 'idle', reasonCode: 'notified' });
  const [seen] = (await agent.status()).unread;
  expect(seen).toMatchObject({ kind: 'message', count: 2, number: 2, text: 'I cannot fix the tax test' });
  expect(needsUser(await agent.status())).toBe(true);

  box.model.script = notifying('The token\nis very-secret-token');
  await agent.tick();
  await app.call('inbox.markRead', { agentId: agent.id, kind: 'message', throughId: seen.lastId });
  await app.core.close();

  const tickwork = commandLine(box);
  const printed = await tickwork.ok('report');
  expect(printed).toMatch(/^Needs you\n {2}agent: Message: The token is •+\n {2}Mark/);
  expect(printed).toMatch(/^agent · 3 sent a message · \$/m);
  expect(printed).toContain('I cannot fix the tax test ×2');
  const json = await tickwork.ok('report', '--json', '--mark-read');
  expect(json).not.toContain('very-secret-token');
  expect(JSON.parse(json).agents).toMatchObject([{ ticks: { idle: 3 }, messages: [{ count: 1 }, { count: 2 }] }]);
  expect(await tickwork.ok('report')).not.toContain('Needs you');
});

test('a broken check, a changed test, a check with no answer and a goal are each news, and a pass is not', async () => {
  const box = await sandbox(runningItsPrompt);
  box.write('sum.test.js', 'old');
  const app = await supervisor(box);
  const agent = await app.start({
    check: { command: 'if test -e lost; then no-such-program; else test ! -e broken; fi' },
    until: { command: 'test -e goal' },
  });
  const kinds = async () => (await agent.status()).unread.map(({ kind, number }) => `${kind} ${number}`).sort();
  await tickWith(agent, 'echo fine > fine');
  expect(await kinds()).toEqual([]);
  for (const command of ['touch broken', 'rm broken; echo new > sum.test.js', 'touch lost', 'rm lost; touch goal']) {
    await tickWith(agent, command);
  }
  await until(async () => (await kinds()).length === 4);
  expect(await kinds()).toEqual([
    'check-broke 2',
    'check-not-run 4',
    expect.stringMatching(/^done/),
    'tests-changed 3',
  ]);
  await app.core.close();
  expect(await commandLine(box).ok('report')).toMatch(
    /^agent · 4 worked · 1 failed · 3 files \+2 −1 · check passed · \$/m,
  );
});
