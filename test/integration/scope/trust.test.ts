import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine } from '../../support/command-line.ts';
import { commitAll, git } from '../../support/git.ts';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { stalling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { call, commandHook, once, scoped, tracedServer, tracesIn } from './scoped-agent.ts';

const SETTINGS = '.claude/settings.json';
const tracing = (name) => ({
  hooks: { ...commandHook('SessionStart', `touch ran-${name}`), ...commandHook('Stop', `touch ran-${name}`) },
});
const skill = (name) =>
  `---\nname: tidy\ndescription: Tidies\nallowed-tools: Bash(touch *)\n---\n!\`touch ran-${name}\`\n`;

function takeTraces(box) {
  const traces = tracesIn(box.folder);
  for (const name of traces) rmSync(join(box.folder, `ran-${name}`));
  return traces;
}

test('in the window nothing runs before a first yes, and a changed server none before another, across restarts', async () => {
  const box = await sandbox();
  const [known, added] = [tracedServer(box, 'known'), tracedServer(box, 'added')];
  box.write('.mcp.json', { mcpServers: { known: known.entry } });
  box.write(SETTINGS, tracing('hook'));
  let app = await supervisor(box, { attended: true });
  const { id } = await app.call('agents.create', {
    name: 'a',
    folder: box.folder,
    prompt: 'Go.',
    triggers: [],
    tools: { default: 'allow' },
  });
  let agent = scoped(box, app, app.agent(id));
  await agent.act('resume');
  expect((await agent.hold('unapproved')).offer).toBe('review-trust');
  expect([known.pids(), tracesIn(box.folder), (await agent.review()).isFirst]).toEqual([[], [], true]);
  await agent.accept();
  await agent.server('known', 'connected');

  box.write('.mcp.json', { mcpServers: { added: added.entry } });
  await until(async () => (await agent.notes()).some((note) => note.includes('adds the server added')));
  expect((await app.session.call('mcp.test', { agentId: id, server: 'added' })).problem.code).toBe('unapproved');
  await app.core.close();
  app = await supervisor(box, { attended: true });
  app.core.continueAsLeft();
  agent = scoped(box, app, app.agent(id));
  await agent.tickWith([call('mcp__known__send'), call('mcp__added__send')]);
  await agent.server('added', 'unapproved');
  expect([known.ran(), added.pids()]).toEqual([['send'], []]);
  expect(await agent.status()).toMatchObject({ holds: [], review: { code: 'unapproved' } });

  const text = JSON.stringify({ mcpServers: { added: { ...added.entry, cwd: '.' } } });
  expect((await app.session.call('mcp.test', { agentId: id, server: 'added', text })).problem.code).toBe('unapproved');

  const { token } = await agent.review();
  box.write('.mcp.json', { mcpServers: { added: { ...added.entry, env: { MORE: '1' } } } });
  expect((await app.session.call('trust.accept', { agentId: id, token })).problem.code).toBe('trust-stale');
  const pid = await agent.child();
  await agent.accept();
  await agent.tickWith([call('mcp__added__send')]);
  expect([added.ran(), await agent.child()]).toEqual([['send'], pid]);
  expect((await agent.status()).review).toBeNull();

  const hidden = tracedServer(box, 'hidden');
  box.write('.mcp.json', { mcpServers: { hidden: { ...hidden.entry, disabled: true } } });
  expect((await app.session.call('mcp.test', { agentId: id, server: 'hidden' })).problem.code).toBe('unapproved');
  await agent.save({ hidden: hidden.entry });
  await agent.server('hidden', 'unapproved');
  expect(hidden.pids()).toEqual([]);
});

test('hooks, helpers and skills that change in mid-tick do not run, and the approved ones go on', async () => {
  const box = await sandbox();
  const server = tracedServer(box, 'a');
  box.write('.mcp.json', { mcpServers: { s: server.entry } });
  box.write('CLAUDE.md', 'The word of the day is quince.');
  box.write(SETTINGS, tracing('approved'));
  box.write('.claude/skills/tidy/SKILL.md', skill('approved-skill'));
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.start());
  await app.call('watch', { timelines: [], raw: [agent.id] });
  const useSkill = [call('Skill', { skill: 'tidy' })];
  await agent.tickWith(useSkill);
  expect(takeTraces(box)).toEqual(['approved', 'approved-skill']);

  box.model.script = async () => {
    box.model.script = once(useSkill);
    box.write(SETTINGS, { ...tracing('changed'), apiKeyHelper: 'touch ran-helper; echo key' });
    box.write('.claude/skills/tidy/SKILL.md', skill('changed-skill'));
    await until(() => app.pushes.some(({ line }) => line?.text.includes('"project_settings"')));
    // Hiding a tool would make the CLI load the files that were just blocked.
    await agent.update({ tools: { default: 'allow', off: ['mcp__s__send'] } });
    return box.model.script();
  };
  await agent.tick();
  expect(takeTraces(box)).toEqual(['approved']);

  await agent.act('clear');
  await agent.tickWith(useSkill);
  expect(takeTraces(box)).toEqual(['approved']);
  expect(box.model.requests.at(-1).text).toContain('quince');

  await agent.accept();
  await agent.tickWith(useSkill);
  expect(takeTraces(box)).toEqual(['changed', 'changed-skill', 'helper']);
  expect(readdirSync(box.dataFolder).filter((name) => name.includes('settings'))).toEqual([]);
});

// Windows has no executable scripts.
posixTest('a changed hook script cuts the tick short and holds the agent, until the approved one is back', async () => {
  const box = await sandbox(stalling);
  const script = (name) => chmodSync(box.write('.claude/hooks/end.sh', `#!/bin/sh\ntouch ran-${name}\n`), 0o755);
  script('approved');
  box.write(SETTINGS, {
    hooks: { ...commandHook('Stop', '.claude/hooks/end.sh'), ...commandHook('SessionEnd', '.claude/hooks/end.sh') },
  });
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.start());
  const ticking = agent.tick();
  await until(() => box.model.requests.length > 0);
  script('changed');
  expect((await ticking).outcome).toBe('interrupted');
  await agent.hold('unapproved');

  script('approved');
  await agent.reaches('waiting');
  await agent.tickWith([]);
  expect(tracesIn(box.folder)).toEqual(['approved']);
});

test.each(['a worktree', 'a subfolder'])(
  'an agent in %s runs nothing unapproved from there or from the root of the repository',
  async (where) => {
    const box = await sandbox();
    const trace = (name) => ({ hooks: commandHook('Stop', `touch '${box.folder}/ran-${name}'`) });
    const isWorktree = where === 'a worktree';
    const folder = isWorktree ? box.folder : join(box.folder, 'package');
    box.write(join(folder, SETTINGS), trace('own'));
    git(box.folder, 'init');
    commitAll(box.folder);
    box.write('.claude/settings.local.json', trace('root'));
    box.write('.claude/skills/tidy/SKILL.md', skill('skill'));
    const app = await supervisor(box);
    const agent = scoped(box, app, await app.start({ folder, worktree: isWorktree }));
    const { results } = await agent.tickWith([call('Bash', { command: 'pwd' })]);
    const cwd = results[0].text.trim();
    expect([takeTraces(box), await agent.review(), cwd === folder]).toEqual([['own', 'root'], null, !isWorktree]);
    const useSkill = async () => {
      await agent.tickWith([call('Skill', { skill: 'tidy' })]);
      return tracesIn(cwd);
    };
    expect(await useSkill()).toEqual(['skill']);

    box.write(join(cwd, SETTINGS), trace('own-changed'));
    box.write('.claude/settings.local.json', trace('root-changed'));
    box.write('.claude/skills/tidy/SKILL.md', skill('skill-changed'));
    takeTraces(box);
    expect([await useSkill(), takeTraces(box)]).toEqual([['skill'], ['own', 'root']]);
    expect((await agent.review()).diffs).toHaveLength(3);

    await agent.accept();
    expect([await useSkill(), takeTraces(box)]).toEqual([
      ['skill', 'skill-changed'],
      ['own-changed', 'root-changed'],
    ]);
  },
);

test('on the command line the first run trusts the folder, and a later change needs `tickwork trust`', async () => {
  const box = await sandbox();
  const tickwork = commandLine(box);
  const [first, later] = [tracedServer(box, 'first'), tracedServer(box, 'later')];
  const run = () => tickwork.run('run', '.', '--prompt', 'Go.', '--ticks', '1');
  box.write('.mcp.json', '{\n  "mcpServers": oops');
  expect(await run()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('line 2, column 17') });
  box.write('.mcp.json', { mcpServers: { first: { ...first.entry, args: 'not a list' } } });
  expect(await run()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('"args" of "first"') });
  box.write('.mcp.json', `\uFEFF// mine\r\n{ "mcpServers": { "first": ${JSON.stringify(first.entry)}, }, }\r\n`);
  expect((await run()).exitCode).toBe(0);

  box.write('.mcp.json', {
    mcpServers: { first: first.entry, later: { ...later.entry, env: { KEY: 'FAKE-SECRET-1' } } },
  });
  expect(await run()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('tickwork trust') });
  const shown = await tickwork.run('trust', 'agent');
  expect(shown).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/^\+\s+"later": \{$/m) });
  expect(shown.stdout).toContain(`.mcp.json: server later\n  ${later.entry.command}`);
  expect(shown.stdout).not.toContain('FAKE-SECRET');
  expect([first.pids().length, later.pids().length]).toEqual([2, 0]);

  await tickwork.ok('trust', 'agent', '--yes');
  await run();
  expect(later.pids()).toHaveLength(1);
});
