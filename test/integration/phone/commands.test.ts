import { expect, test } from 'vitest';
import { commandLine } from '../../support/command-line.ts';
import { telegram, webhook } from '../../support/phone/stand-ins.ts';
import { BOT_TOKEN, tooMany } from '../../support/phone/telegram.ts';
import { WEBHOOK_KEY } from '../../support/phone/webhooks.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { spawnTickwork } from '../../support/spawn-tickwork.ts';
import { until } from '../../support/until.ts';

test('a channel is added, changed, tested and removed with no supervisor, and the end of a run is heard', async () => {
  const [box, hook] = await Promise.all([sandbox(calling([bash('touch finished')])), webhook('discord')]);
  const { ok, run } = commandLine(box);
  expect(await ok('alerts', 'add', 'webhook', hook.url, '--details', '--report', '7:30')).toMatch(
    /^Added webhook\..*07:30/,
  );
  expect(await run('alerts', 'add', 'webhook', hook.url)).toMatchObject({ exitCode: 2 });
  await ok('alerts', 'set', '--no-report', '--no-details');
  const listed = await ok('alerts', 'ls', '--json');
  expect(JSON.parse(listed)).toMatchObject([{ name: 'webhook', state: 'ready', details: false, report: null }]);
  expect(listed).not.toContain(WEBHOOK_KEY);

  hook.faults.push({ status: 404, body: { message: 'Unknown Webhook', code: 10_015 } });
  const refused = { exitCode: 1, stderr: expect.stringContaining('refuses Tickwork (404 Unknown Webhook)') };
  expect(await run('alerts', 'test')).toMatchObject(refused);
  expect(await run('doctor')).toMatchObject(refused);
  expect(await ok('alerts', 'test')).toBe('Sent a test to webhook.');
  expect(await ok('doctor')).toMatch(/Alerts +webhook/);

  await ok('run', box.folder, '--prompt', 'Look.', '--allow-all', '--until', 'test -e finished');
  expect(hook.messages.at(-1).text).toBe('agent\nDone');
  await ok('alerts', 'rm', 'webhook');
  expect(await ok('alerts', 'ls')).toMatch(/no alert channels/);
});

test('a bot’s token is read from stdin and checked, and the command waits for the code', async () => {
  const [box, bot] = await Promise.all([sandbox(), telegram()]);
  const add = (token: string) => spawnTickwork(box, ['alerts', 'add', 'telegram', '--server', bot.url], {}, token);
  expect(await add('1:wrong')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('401 Unauthorized') });

  const adding = add(`${BOT_TOKEN}\r\n`);
  let printed = '';
  adding.stdout.on('data', (chunk) => (printed += chunk));
  const [, code] = await until(() => /t\.me\/night_bot\?start=(\w+)/.exec(printed));
  bot.say(`/start ${code}`);
  expect(await adding).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Paired: @night_bot to @owner') });
  bot.faults.sendMessage.push(tooMany(1));
  await commandLine(box).ok('alerts', 'test');
  expect(bot.messages.map(({ text }) => text.split('\n')[0])).toEqual(['Paired with Tickwork', 'Tickwork']);
});
