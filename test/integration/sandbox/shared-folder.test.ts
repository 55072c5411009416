import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { confined, linuxTest as test } from '../../support/confined.ts';
import { git } from '../../support/git.ts';
import { until } from '../../support/until.ts';

const waits = (name) => `touch ${name}.runs; until [ -e ${name}.go ]; do sleep 0.05; done`;
const INTRUDES =
  'for f in .mcp.json .bashrc .claude/settings.json; do mkdir -p .claude; echo x > $f && echo wrote $f; done';

// What removes a placeholder from under a running sandbox also fails one that is starting, so this stands for both.
test.for([
  ['gate', 'command'],
  ['command', 'gate'],
  ['command', 'command'],
])("the end of one agent's %s leaves the walls of another's %s standing", async ([firstKind, secondKind]) => {
  const { box, app, start } = await confined();
  git(box.folder, 'init');
  const excludes = box.write('.git/info/exclude', '*.runs\n*.go\n');
  const agents = [await start({ name: 'first' }), await start({ name: 'second' })];
  const has = (name) => existsSync(join(box.folder, name));
  const run = async (agent, kind, command) =>
    kind === 'gate'
      ? (await app.call('gate.test', { agentId: agent.id, gate: { command } })).output
      : (await agent.run(command)).texts[0];

  const first = run(agents[0], firstKind, waits('first'));
  await until(() => has('first.runs'));
  const second = run(agents[1], secondKind, `${waits('second')}; (${INTRUDES}) 2> /dev/null; echo tried`);
  await until(() => has('second.runs'));
  box.write('first.go', '');
  await first;

  expect(has('.mcp.json')).toBe(true);
  expect(has('.git/config.lock')).toBe(secondKind === 'command');
  expect(git(box.folder, 'status', '--porcelain')).toBe('');
  box.write('second.go', '');
  expect(await second).toBe('tried');

  for (const agent of agents) await agent.act('stop');
  await until(() => !has('.claude'));
  expect(readdirSync(box.folder).filter((name) => name.startsWith('.'))).toEqual(['.git']);
  expect(has('.git/config.lock')).toBe(false);
  expect(readFileSync(excludes, 'utf8')).toBe('*.runs\n*.go\n');
});

test('a command that runs outside, after one inside, meets no placeholder', async () => {
  const { box, start } = await confined();
  git(box.folder, 'init');
  const agent = await start({ sandbox: { outside: ['git config *', 'ls *'] } });
  const { texts } = await agent.run('true', 'git config is.unlocked yes', 'ls -A');
  expect(git(box.folder, 'config', 'is.unlocked')).toMatch(/^yes/);
  expect(texts[2].split('\n').filter((name) => name !== '.claude')).toEqual(['.git']);
});
