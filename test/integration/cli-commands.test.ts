import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { claudeUnderTest } from '../support/claude-under-test.ts';
import { commandLine } from '../support/command-line.ts';
import { posixTest } from '../support/posix-test.ts';
import { sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

const HOSTILE = 'Red \x1b[31malert\x1b]0;title\x07\r\nTick 99 worked';

function script({ prompt, toolResults }) {
  if (prompt === 'Hang.') return { text: 'Thinking hard', stall: true };
  if (!prompt.startsWith('touch')) return HOSTILE;
  return toolResults.length > 0 ? 'Done.' : { toolCalls: [{ name: 'Bash', input: { command: prompt } }] };
}

test('with no supervisor, definitions and settings can be added, changed, exported and removed', async () => {
  const box = await sandbox();
  const tickwork = commandLine(box);
  mkdirSync(path.join(box.folder, 'caixa de ação'));
  const file = box.write('a.jsonc', '\uFEFF{ // mine\r\n "folder": "caixa de ação", "prompt": "First.", }');
  const name = 'caixa de ação';

  expect(await tickwork.ok('add', file)).toMatch(/^Added caixa de ação/);
  expect(await tickwork.ok('prompt', name, 'Second.')).toMatch(/version 2/);
  expect(await tickwork.ok('prompt', name)).toBe('Second.');
  expect(await tickwork.ok('ls')).toMatch(/caixa de ação +stopped/);

  const exported = await tickwork.ok('export', name);
  expect(JSON.parse(exported)).toMatchObject({ name, folder: path.join(box.folder, name), prompt: 'Second.' });
  await tickwork.ok('rm', name);
  expect(await tickwork.ls()).toEqual([]);
  await tickwork.ok('add', box.write('../exported.json', exported));
  expect(await tickwork.ok('export', name)).toBe(exported);

  box.write('prompt.md', 'Stored.');
  await tickwork.ok('add', box.write('b.json', { name: 'b', promptFile: 'prompt.md' }));
  box.write('prompt.md', 'Edited since.');
  expect(await tickwork.ok('prompt', 'b')).toBe('Edited since.');

  await tickwork.ok('config', 'usdPerDay', '12.5');
  await tickwork.ok('config', 'maxWorking', 'null');
  expect(await tickwork.ok('config', 'usdPerDay')).toBe('12.5');
  expect(await tickwork.ok('config')).toMatch(/maxWorking +null/);
  const diagnosis = await tickwork.ok('doctor');
  expect(diagnosis).toContain(`(${claudeUnderTest().version})`);
  expect(diagnosis).toMatch(/API key[^]*not running[^]*Nothing is wrong/);

  const unset = commandLine(box, { TICKWORK_CLAUDE: '' });
  expect(await unset.run('config', 'claudePath', './nowhere/claude')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(path.join(box.folder, 'nowhere', 'claude')),
  });
  expect(await unset.ok('config', 'claudePath', box.claude)).toBe(`claudePath is now ${box.claude}.`);
  expect(box.model.requests).toEqual([]);
});

// Windows has no signal by which a test could press Ctrl-C.
posixTest('a running agent is steered from another terminal, and its log can be followed', async () => {
  const box = await sandbox(script);
  const tickwork = commandLine(box);
  const file = box.write('agent.json', { prompt: 'Speak.', triggers: [] });
  await tickwork.ok('add', file);
  const follower = tickwork.start('log', 'agent', '--follow');
  const running = tickwork.start('run', file);
  const status = async () => (await tickwork.ls())[0];
  await running.printed(/Billed to/);

  await tickwork.ok('wake', 'agent');
  await follower.printed(/Tick 1 idle/);
  const first = await status();

  await tickwork.ok('prompt', 'agent', 'touch allowed.txt');
  await tickwork.ok('clear', 'agent');
  await tickwork.ok('wake', 'agent');
  await running.printed(/Asks to run Bash .*allowed\.txt.*\n.*tickwork approve agent/);
  expect(await status()).toMatchObject({ state: 'needs-you', pid: first.pid });
  expect(box.model.requests.at(-1).prompts).toEqual(['touch allowed.txt']);
  expect((await tickwork.run('approve', 'agent', '--request', 'gone')).stderr).toContain('no request gone');
  expect(await tickwork.ok('approve', 'agent')).toMatch(/^Allowed Bash/);
  await follower.printed(/Tick 2 worked/);
  expect(existsSync(path.join(box.folder, 'allowed.txt'))).toBe(true);

  await tickwork.ok('say', 'agent', 'touch denied.txt');
  await running.printed(/Asks to run Bash .*denied\.txt/);
  await tickwork.ok('deny', 'agent', '--reason', 'Not today');
  await follower.printed(/Message blocked/);
  expect(box.model.requests.at(-1).toolResults[0].text).toMatch(/Not today/);
  expect(existsSync(path.join(box.folder, 'denied.txt'))).toBe(false);

  await tickwork.ok('say', 'agent', 'Hang.');
  await until(() => box.model.requests.at(-1).prompt === 'Hang.');
  await tickwork.ok('interrupt', 'agent');
  await follower.printed(/Message interrupted/);

  const { sessionId } = await status();
  await tickwork.ok('restart', 'agent');
  await until(async () => ![null, first.pid].includes((await status()).pid));
  expect(await tickwork.ok('pause', 'agent')).toMatch(/^agent: paused/);
  expect(await tickwork.ok('pause', 'agent')).toMatch(/^agent: paused/);
  expect(await tickwork.ok('stop', 'agent')).toMatch(/^agent: stopped/);
  expect(await tickwork.run('wake', 'agent')).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/stopped/) });
  await tickwork.ok('resume', 'agent');
  expect((await status()).sessionId).toBe(sessionId);

  box.write('.mcp.json', { mcpServers: { late: { command: 'late' } } });
  await running.printed(/changed outside Tickwork/);
  expect(await tickwork.run('doctor')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^agent: .*adds the server late.*tickwork trust/),
  });

  await running.end('SIGINT');
  await follower.printed(/Stopped[^]*Stopped/);
  const log = await tickwork.ok('log', 'agent');
  const withoutTimes = (text) => text.replaceAll(/^[\d:]+/gm, '');
  expect(withoutTimes((await follower.end('SIGINT')).stdout)).toBe(withoutTimes(log));
  expect(log).toMatch(/│ Red alert\n.*│ Tick 99 worked\n/);
  expect(log).not.toMatch(/(?!\n)\p{Cc}/u);
  expect(await tickwork.jsonLines('log', 'agent')).toContainEqual(expect.objectContaining({ text: HOSTILE }));
  expect(await tickwork.ok('ticks', 'agent')).toMatch(/^TICK .*\n1 .*wake +idle.*\n2 .*wake +worked/);
});

test('bad input is refused with its cause, the right exit code and no stack, and nothing is stored', async () => {
  const box = await sandbox();
  const tickwork = commandLine(box);
  await tickwork.ok('add', box.write('good.json', { name: 'inbox', prompt: 'Kept.' }));
  box.write('broken/.mcp.json', '{ "mcpServers": {\n oops }');
  box.write('other/notes.txt', '');

  const cases = [
    [2, ['lss'], /no command "lss"\. The nearest is "ls"/],
    [2, ['wake'], /missing required argument/],
    [2, ['ls', 'extra'], /too many arguments/],
    [2, ['ticks', 'inbx'], /inbox/],
    [2, ['add', 'nowhere.json'], /nowhere\.json does not exist/],
    [2, ['add', box.write('typo.json', '{\n"promt": "x" }')], /typo\.json, line 2.*nearest known one is "prompt"/],
    [2, ['add', box.write('lost.json', { prompt: 'x', folder: 'lost' })], /lost/],
    [2, ['add', box.write('twin.json', { name: 'inbox', prompt: 'x', folder: 'other' })], /inbox/],
    [2, ['add', 'other'], /other is not a file\. Name an agent file/],
    [2, ['run', 'inbx'], /inbx does not exist, and no agent is named "inbx"/],
    [2, ['run', '.'], /no tick prompt.*--prompt.*agent file/],
    [2, ['run', '.', '--prompt', 'x', '--every', 'soon'], /--every: "soon" is not a duration/],
    [2, ['run', '.', '--prompt', 'x', '--ticks', '0'], /whole number/],
    [2, ['run', 'good.json', '--allow-all'], /apply to a folder/],
    [2, ['run', 'broken', '--prompt', 'x'], /\.mcp\.json, line 2/],
    [2, ['prompt', 'inbox', ' '], /empty/],
    [2, ['config', 'usdperday'], /nearest is "usdPerDay"/],
    [2, ['config', 'maxWorking', 'many'], /maxWorking: expected number/],
    [1, ['wake', 'inbox'], /not running.*tickwork run/],
    ...(process.platform === 'linux' ? [[1, [], /no display.*tickwork run/]] : []),
  ];
  for (const [exitCode, args, cause] of cases) {
    const result = await tickwork.run(...args);
    expect.soft(result, args.join(' ')).toEqual({ exitCode, stdout: '', stderr: expect.stringMatching(cause) });
    expect.soft(result.stderr).not.toMatch(/^\s+at /m);
  }
  expect(await tickwork.ls()).toMatchObject([{ name: 'inbox' }]);
  expect(await tickwork.ok('prompt', 'inbox')).toBe('Kept.');

  const withoutClaude = commandLine(box, { TICKWORK_CLAUDE: path.join(box.root, 'no-claude') });
  const missing = { exitCode: 1, stderr: expect.stringMatching(/TICKWORK_CLAUDE.*no-claude/) };
  expect(await withoutClaude.run('doctor')).toMatchObject(missing);
  expect(await withoutClaude.run('run', 'good.json')).toMatchObject(missing);
});

test("the demo shows ticks, a gate, a clear, a resumed crash and a trial, and touches nothing of the user's", async () => {
  const box = await sandbox();
  const temporary = path.join(box.root, 'tmp');
  mkdirSync(temporary);

  const output = await commandLine(box, { TMPDIR: temporary }).ok('demo', '--terminal');

  expect(output).toMatch(/model is scripted/);
  expect(output).toMatch(/send_dm .*Forgot password[^]*worked[^]*skipped/);
  expect(output).toMatch(/The tick sent: +(.+)\nThe draft would send: \1 – The Help Desk\n/);
  expect(output).toMatch(/cleared[^]*Same process .*New conversation[^]*SIGKILL[^]*New process .*Same conversation/);
  expect(box.model.requests).toEqual([]);
  expect([readdirSync(temporary), readdirSync(box.home), existsSync(box.dataFolder)]).toEqual([[], [], false]);
});
