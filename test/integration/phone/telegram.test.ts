import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linuxTest, localServer } from '../../support/confined.ts';
import { ASKS, notify, telegram } from '../../support/phone/stand-ins.ts';
import { BOT_TOKEN, OWNER, STRANGER, tooMany } from '../../support/phone/telegram.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { runningItsPrompt } from '../../support/shell-agent.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';

async function unpaired(script?) {
  const [box, bot] = await Promise.all([sandbox(script), telegram()]);
  const app = await supervisor(box);
  await app.call('alerts.add', { kind: 'telegram', url: bot.url, token: BOT_TOKEN });
  const { code } = await app.call('alerts.pair', { name: 'telegram' });
  return { box, bot, app, code, ran: (file: string) => existsSync(join(box.folder, file)) };
}

async function paired(script?) {
  const all = await unpaired(script);
  all.bot.say(`/start ${all.code}`);
  await all.bot.shows(/Paired/);
  return all;
}

test('a code pairs one private chat once, and nobody else is answered or obeyed', async () => {
  const { bot, app, code, ran } = await unpaired(calling([bash('touch ran')]));
  const agent = await app.start(ASKS);
  await agent.act('wake');
  await agent.reaches('needs-you');
  expect((await app.call('app.doctor', {})).problems).toMatchObject([{ code: 'alerts-unpaired' }]);
  bot.say('/start WRONGCODE2', { from: STRANGER });
  bot.say(code, { from: STRANGER, chat: { id: -5, type: 'group', title: 'Group' } });
  bot.say(code.toLowerCase());
  bot.say(`/start ${code}`, { from: STRANGER });

  const card = await bot.shows(/touch ran/);
  const ignored = bot.tap(card, 'Allow once', STRANGER);
  bot.say('/pause all', { from: STRANGER });
  bot.say('/pause all', { chat: { id: -5, type: 'group', title: 'Group' } });
  bot.say('/status');
  await bot.shows(/agent: needs you/);
  expect(await agent.status()).toMatchObject({ state: 'needs-you', want: 'running' });
  expect([ran('ran'), bot.popups.has(ignored)]).toEqual([false, false]);
  expect(bot.messages.map(({ chatId }) => chatId)).toEqual([OWNER.id, OWNER.id, OWNER.id]);
  expect(await app.call('alerts.list', {})).toMatchObject([{ state: 'ready', where: '@night_bot to @owner' }]);

  const again = await app.call('alerts.pair', { name: 'telegram' });
  bot.tap(card, 'Allow once');
  bot.say(again.code, { from: STRANGER });
  await until(() => bot.messages.find(({ chatId }) => chatId === STRANGER.id));
  expect(ran('ran')).toBe(false);
});

test('a button answers its own call once, and an answer in the window updates the message', async () => {
  const hostile = 'touch first # @someone /resume https://example.com \u202e';
  const { bot, app, ran } = await paired(calling([bash(hostile), bash('touch second'), bash('touch third')]));
  const agent = await app.start(ASKS);
  const ticking = agent.tick();

  const first = await bot.shows(/touch first/);
  expect(first).toMatchObject({ labels: ['Allow once', 'Deny'], live: [] });
  expect(first.text).toContain(String.raw`command: touch first # @someone /resume https://example.com \u{202e}`);
  expect(first.text).toMatch(/Denied at \d\d:\d\d \S+ unless you answer/);
  expect(await bot.press(first, 'Allow once')).toBeNull();

  const second = await bot.shows(/touch second/);
  expect(await bot.press(first, 'Allow once')).toMatch(/no longer waiting/);
  expect(await bot.press({ ...first, id: second.id }, 'Allow once')).toMatch(/no longer waiting/);
  expect(await bot.press(second, second.buttons[0].callback_data.replace('allow', 'always'))).not.toBeNull();
  expect(await bot.press(second, 'Deny')).toBeNull();

  await bot.shows(/touch third/);
  await app.call('approvals.answer', { id: (await app.call('approvals.list', {}))[0].id, allow: true });
  await ticking;
  await bot.shows(/touch third.*Allowed\./s);
  expect(bot.messages.slice(1).map(({ text, labels }) => [text.split('\n').at(-1), ...labels])).toEqual([
    ['Allowed.'],
    ['Denied.'],
    ['Allowed.'],
  ]);
  expect(['first', 'second', 'third'].map(ran)).toEqual([true, false, true]);
  expect((await app.call('agents.get', { agentId: agent.id })).definition.tools.allow).toEqual([]);
  expect(bot.refusals).toEqual([]);
});

linuxTest('a request for a host says that a yes is for every command of the tick', async () => {
  const server = await localServer();
  const { bot, app } = await paired(calling([bash(server.fetch), bash(`${server.fetch}other`)]));
  const ticking = (await app.start({ sandbox: true })).tick();
  const card = await bot.shows(/asks to reach a host/);
  expect(card.text).toContain('any command can reach that host until the tick ends');
  await bot.press(card, 'Allow once');
  await ticking;
  expect(server.requests).toEqual(['/', '/other']);
});

test('a call too long to show whole can be denied, and not allowed', async () => {
  const { bot, app, ran } = await paired(calling([bash(`touch ran # ${'x'.repeat(4000)}`)]));
  const ticking = (await app.start(ASKS)).tick();
  const card = await bot.shows(/too long to show whole/);
  expect(card.labels).toEqual(['Deny']);
  expect(await bot.press(card, card.buttons[0].callback_data.replace('deny', 'allow'))).toMatch(/too long/);
  await bot.press(card, 'Deny');
  await ticking;
  expect(ran('ran')).toBe(false);
});

test('questions are answered one by one: by a button, by several, and in own words', async () => {
  const options = ['Red', 'Green', 'Blue'].map((label) => ({ label, description: `It is ${label}` }));
  const questions = ['Which one?', 'Which ones?', 'Why?'].map((question, index) => ({
    question,
    header: 'Colour',
    options,
    multiSelect: index === 1,
  }));
  const { box, bot, app } = await paired();
  let heard = '';
  box.model.script = (request) => {
    heard = JSON.stringify(request.toolResults);
    return calling([{ name: 'AskUserQuestion', input: { questions } }])(request);
  };
  const ticking = (await app.start(ASKS)).tick();

  const first = await bot.shows(/Question 1 of 3/);
  await bot.press(first, 'Green');
  expect(await bot.press(first, 'Red')).toMatch(/has been answered/);
  const second = await bot.shows(/Question 2 of 3/);
  for (const label of ['Blue', 'Green', 'Red', 'Green']) await bot.press(second, label);
  await bot.press(await until(() => bot.messages.find(({ labels }) => labels.includes('Send these'))), 'Send these');
  bot.say('/srv/logo has them', { reply_to_message: { message_id: (await bot.shows(/Question 3 of 3/)).id } });
  await ticking;
  expect(heard).toMatch(/Which one\?\W+Green\W.*Which ones\?\W+Red, Blue\W.*Why\?\W+srv\/logo has them/);
  expect((await bot.shows(/Answered\./)).labels).toEqual([]);
});

test('a call that ran out rings once however often it is made, and can be allowed after a restart', async () => {
  const { box, bot, app, ran } = await paired(calling([bash('touch ran')]));
  const agent = await app.start({ ...ASKS, limits: { approvalWait: '100ms' } });
  await agent.tick();
  const first = await bot.shows(/for want of an answer/);
  await agent.tick();
  const [{ id }] = await app.call('approvals.list', {});
  await until(() =>
    bot.messages[1].buttons.some(({ text, callback_data: data }) => /retry/.test(text) && data.endsWith(id)),
  );
  await app.core.close();
  expect(bot.messages).toHaveLength(2);

  const next = await supervisor(box);
  next.core.continueAsLeft();
  expect(await bot.press(first, 'Allow and retry')).toMatch(/no longer waiting/);
  expect(await bot.press(bot.messages[1], 'Allow and retry')).toBeNull();
  await until(() => ran('ran'));
  await bot.shows(/asked to try again/);
  expect(bot.messages).toHaveLength(2);
});

test('a storm of requests is one message, from which each can be opened and answered', async () => {
  const { bot, app, ran } = await paired(runningItsPrompt);
  const names = ['a', 'b', 'c', 'd', 'e'];
  // Someone is at the window until all have asked.
  await app.call('report.looked', {});
  const agents = await Promise.all(names.map((name) => app.start({ ...ASKS, name, prompt: `touch ran-${name}` })));
  for (const agent of agents) await agent.act('wake');
  for (const agent of agents) await agent.reaches('needs-you');
  await app.call('settings.set', { changes: { awayAfterSeconds: 1 } });

  const storm = await bot.shows(/5 agents need you/);
  expect(bot.messages).toHaveLength(2);
  expect(storm.labels.toSorted()).toEqual(names.map((name) => `${name}: Bash`));
  await bot.press(storm, 'c: Bash');
  await bot.press(await bot.shows(/touch ran-c/), 'Allow once');
  await until(() => ran('ran-c'));
  expect(await app.call('approvals.list', {})).toHaveLength(4);
});

test('pause and resume work by name and by button, but not late, and start no stopped agent', async () => {
  const { bot, app } = await paired();
  const [night, off] = [await app.start({ name: 'night' }), await app.add({ name: 'off' })];
  bot.say('/pause Night');
  await bot.shows(/Paused night/);
  bot.say('/resume night', { date: Math.floor(Date.now() / 1000) - 3600 });
  bot.say('/resume off');
  await bot.shows(/nothing was done/);
  await bot.shows(/off is stopped/);
  expect([(await night.status()).want, (await off.status()).want]).toEqual(['paused', 'stopped']);

  bot.say('/resume');
  const choice = await bot.shows(/Which one/);
  expect(choice.labels).toEqual(['night']);
  expect(await bot.press({ ...choice, date: choice.date - 3600 }, 'night')).toMatch(/too old/);
  await bot.press(choice, 'night');
  expect((await night.status()).want).toBe('running');
  await night.act('pause');
  expect(await bot.press(choice, 'night')).toMatch(/has been made/);
  expect((await night.status()).want).toBe('paused');
});

test('it waits as long as Telegram asks, and doctor names a bot that another program reads', async () => {
  const { bot, app } = await paired(calling([notify('Ping @everybody at https://example.com')]));
  bot.faults.sendMessage.push(tooMany(3));
  await (await app.start()).tick();
  expect(await bot.shows(/Ping @everybody/)).toMatchObject({ live: [] });
  const [refused, accepted] = bot.calls.filter(({ method }) => method === 'sendMessage').slice(-2);
  expect(accepted.at - refused.at).toBeGreaterThanOrEqual(3000);

  const channel = async () => (await app.call('alerts.list', {}))[0];
  await until(async () => (await channel()).state === 'ready');
  const otherProgram = fetch(`${bot.url}/bot${BOT_TOKEN}/getUpdates`, { method: 'POST' });
  const problem = await until(async () => (await channel()).problem);
  expect(problem).toMatchObject({ code: 'alerts-shared', remedy: 'Give each machine a bot of its own.' });
  await otherProgram;
  await until(async () => (await channel()).state === 'ready');
});
