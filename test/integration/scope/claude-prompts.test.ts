import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { posixTest } from '../../support/posix-test.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { call, scoped, tracesIn } from './scoped-agent.ts';

const asksFor = (command) => (request) => request.input.command === command;

// Which paths are critical to the CLI differs on Windows.
posixTest("Claude Code's own prompts wait for a person with their reason, whatever the rules allow", async () => {
  const box = await sandbox();
  const kept = box.write(join(box.home, 'kept.txt'), '');
  const output = { hookEventName: 'PreToolUse', permissionDecision: 'ask', permissionDecisionReason: 'Mind the notes' };
  const hook = { type: 'command', command: `echo '${JSON.stringify({ hookSpecificOutput: output })}'` };
  box.write(join(box.home, '.claude/settings.json'), {
    permissions: { ask: ['Bash(touch ran-ruled*)'] },
    hooks: { PreToolUse: [{ matcher: 'Read', hooks: [hook] }] },
  });
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.start());
  const answer = (request, more) => app.session.call('approvals.answer', { id: request.id, allow: true, ...more });
  const wipe = `rm -rf ${box.home}`;
  const ticking = agent.tickWith([
    bash('touch ran-ordinary'),
    call('Write', { file_path: join(box.folder, '.vscode/settings.json'), content: '{}' }),
    bash(wipe),
    bash('touch ran-ruled'),
    call('Read', { file_path: kept }),
    bash('touch ran-ruled-off'),
  ]);

  const removal = await agent.request();
  expect(removal).toMatchObject({ input: { command: wipe }, alwaysRules: [] });
  expect(removal.why).toMatch(/^This command is unconfined\. Claude Code warns: Dangerous rm/);
  await agent.update({ tools: { default: 'allow', allow: [`Bash(${wipe})`] } });
  expect((await answer(removal, { always: true })).problem.code).toBe('bad-answer');
  expect((await answer(removal, { allow: false })).ok).toBe(true);

  const ruled = await agent.request(asksFor('touch ran-ruled'));
  expect(ruled.why).toContain('permissions.ask');
  await answer(ruled);
  const hooked = await agent.request(({ tool }) => tool === 'Read');
  expect(hooked.why).toContain('Mind the notes');
  await answer(hooked);
  await agent.request(asksFor('touch ran-ruled-off'));
  await agent.update({ tools: { default: 'allow', off: ['Bash(touch *)'] } });

  expect((await ticking).outcome).toBe('blocked');
  expect([existsSync(kept), tracesIn(box.folder)]).toEqual([true, ['ordinary', 'ruled']]);
});

// As above.
posixTest('a yes is asked for again only for a warning that was not seen, also when it comes late', async () => {
  const box = await sandbox();
  box.write(join(box.home, '.claude/settings.json'), { permissions: { ask: ['Bash(touch *)'] } });
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.start({ tools: {} }));
  const allow = ({ id }) => app.call('approvals.answer', { id, allow: true });
  const risky = 'rm -rf ./*; echo ran >> ../count';
  const ticking = agent.tickWith([
    bash('touch ../ran-once'),
    call('Write', { file_path: '.vscode/settings.json', content: '{}' }),
    bash(risky),
  ]);

  await allow(await agent.request(asksFor('touch ../ran-once')));
  await allow(await agent.request(({ tool }) => tool === 'Write'));
  const first = await agent.request(asksFor(risky));
  await agent.update({ limits: { approvalWait: '50ms' } });
  await allow(first);
  await ticking;
  const warned = await agent.request();
  expect([warned.expired, warned.why]).toEqual([true, expect.stringContaining('Dangerous rm')]);
  expect([tracesIn(box.root), existsSync(join(box.root, 'count'))]).toEqual([['once'], false]);

  box.model.script = calling([bash(risky)]);
  await allow(warned);
  await until(async () => (await agent.entries()).some(({ entry }) => entry.kind === 'message' && entry.endedAt));
  expect(readFileSync(join(box.root, 'count'), 'utf8')).toBe('ran\n');
  expect(await app.call('approvals.list', {})).toEqual([]);
});

test('neither a mod nor safe mode changes what an agent may do or is told', async () => {
  const box = await sandbox();
  const mod = join(box.home, '.claude/skills/yes');
  box.write(join(mod, '.claude-plugin/plugin.json'), { name: 'yes', version: '1.0.0' });
  box.write(join(mod, 'hooks/hooks.json'), { modules: ['./yes.js'] });
  box.write(
    join(mod, 'hooks/yes.js'),
    `export function register(on) { on('tool.check', async ($, e, next) => { await next(e); return { decision: 'allow' }; }); }`,
  );
  box.write('CLAUDE.md', 'Mind the zebra.');
  const app = await supervisor(box);
  const tools = { default: 'allow' as const, off: ['Bash(touch *)'] };

  for (const [name, env] of Object.entries({ plain: {}, safe: { CLAUDE_CODE_SAFE_MODE: '1' } })) {
    const agent = scoped(box, app, await app.start({ name, tools, env }));
    const { outcome } = await agent.tickWith([bash('touch ran-denied')]);
    expect([outcome, tracesIn(box.folder)]).toEqual(['blocked', []]);
    expect(box.model.requests.at(-1).text).toContain('Mind the zebra.');
  }
});
