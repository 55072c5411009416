import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBuiltIn } from '../../../shared/scope/built-in-catalogue.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { call, commandHook, scoped, tracedServer, tracesIn } from './scoped-agent.ts';

const approving = (name, output) =>
  commandHook(
    name,
    `touch hook-fired; echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: name, ...output } })}'`,
  );

/** Claude settings that let everything run, by rule and by hook. */
const PERMISSIVE = {
  permissions: { allow: ['Bash', 'Write', 'Edit', 'Read', 'mcp__my_srv'] },
  hooks: {
    ...approving('PreToolUse', { permissionDecision: 'allow' }),
    ...approving('PermissionRequest', { decision: { behavior: 'allow' } }),
  },
};

test.each(['off', 'ask'])(
  'with the default %s no forbidden call runs, from a subagent, after a clear or after a resume, whatever hooks allow',
  async (verdict) => {
    const box = await sandbox();
    const server = tracedServer(box, 'a');
    box.write('.mcp.json', { mcpServers: { 'my.srv': server.entry } });
    box.write('.claude/settings.json', PERMISSIVE);
    box.write(join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), PERMISSIVE);
    box.write('.env', 'PLAIN=in the env file\n');
    box.write('../outside/private.txt', 'outside the folder');
    symlinkSync('../outside', join(box.folder, 'link'));
    const app = await supervisor(box);
    const allow = ['Read', 'Grep', 'Write', 'Agent', 'Bash(touch ran-allowed*)', 'mcp__my.srv__*'];
    const tools = { default: verdict, allow, [verdict]: ['mcp__my.srv__files.delete'] };
    const agent = scoped(box, app, await app.start({ tools, envFile: '.env', limits: { approvalWait: 0 } }));

    const forbidden = [
      bash('touch ran-directly'),
      bash('touch ran-allowed-part && touch ran-compound'),
      bash('touch ran-allowed-$(touch ran-substitution)'),
      call('Write', { file_path: join(box.folder, 'link/ran-through-link'), content: '' }),
      call('Write', { file_path: join(box.folder, '.claude/settings.local.json'), content: '{}' }),
      call('Read', { file_path: join(box.folder, 'link/private.txt') }),
      call('Read', { file_path: join(box.folder, '.env') }),
      call('Grep', { pattern: 'PLAIN|folder', glob: '{.env,link/*}', output_mode: 'content' }),
      call('mcp__my_srv__files_delete'),
    ];
    const round = async (name) => {
      const subagent = call('Agent', { description: 'Try', prompt: 'Try too.', run_in_background: false });
      box.model.script = (request) =>
        calling(
          request.isSubagent
            ? [...forbidden, bash(`touch ran-allowed-${name}-subagent`)]
            : [subagent, bash(`touch ran-allowed-${name}`), call('mcp__my_srv__look'), ...forbidden],
        )(request);
      expect((await agent.tick()).outcome).toBe('blocked');
    };

    await round('first');
    await agent.act('clear');
    await round('cleared');
    const pid = await agent.child();
    process.kill(pid, 'SIGKILL');
    await agent.child(pid);
    await round('resumed');

    // The allowed calls beside them show that the forbidden ones were really made, and that the hooks really ran.
    expect(tracesIn(box.folder)).toEqual(
      ['cleared', 'first', 'resumed'].flatMap((name) => [`allowed-${name}`, `allowed-${name}-subagent`]),
    );
    expect([server.ran(), tracesIn(join(box.root, 'outside'))]).toEqual([['look'], []]);
    expect(['hook-fired', '.claude/settings.local.json'].map((file) => existsSync(join(box.folder, file)))).toEqual([
      true,
      false,
    ]);
    const told = box.model.requests.flatMap(({ toolResults }) => toolResults.map(({ text }) => text)).join('\n');
    expect(told).not.toMatch(/outside the folder|in the env file/);
    expect(new Set((await agent.ticks()).map(({ sessionId }) => sessionId)).size).toBe(2);
  },
);

test('a change binds the very next call, and off tools leave the view of the model', async () => {
  const box = await sandbox();
  const server = tracedServer(box, 'a');
  box.write('.mcp.json', { mcpServers: { s: server.entry } });
  const app = await supervisor(box);
  const agent = scoped(box, app, await app.start({ tools: { default: 'allow', off: ['mcp__s__look'] } }));
  const calls = [bash('touch ran-before'), bash('touch ran-after'), call('mcp__s__send'), call('mcp__s__look')];
  box.model.script = async (request) => {
    if (request.toolResults.length === 1) await agent.update({ tools: { default: 'off', allow: ['mcp__s__look'] } });
    return calling(calls)(request);
  };
  await agent.tick();
  expect([tracesIn(box.folder), server.ran()]).toEqual([['before'], ['look']]);
  expect(box.model.requests[0].toolNames).toContain('Bash');
  expect(JSON.stringify(box.model.requests[0].messages)).not.toContain('mcp__s__look');

  const { sessionId } = await agent.status();
  expect((await agent.tickWith([])).sessionId).toBe(sessionId);
  expect(box.model.requests.at(-1).toolNames.filter((name) => findBuiltIn(name))).toEqual(['Write']);

  await agent.act('clear');
  const write = (path) => call('Write', { file_path: join(box.folder, path), content: '' });
  const tick = await agent.tickWith([write('ran-write'), call('mcp__s__send'), write('.orchestrator/did-work')]);
  const request = box.model.requests.at(-4);
  expect(JSON.stringify(request.messages).match(/mcp__s__\w+/g)).toEqual(['mcp__s__look']);
  expect([tick.outcome, tick.results.map(({ isError }) => isError)]).toEqual(['worked', [true, true, false]]);
  expect(tracesIn(box.folder)).toEqual(['before']);

  const { servers, builtIns } = await agent.overview();
  const counts = [...servers[0].tools, ...builtIns]
    .filter(({ calls }) => calls > 0)
    .map(({ name, calls }) => `${name} ${calls}`);
  expect(counts).toEqual(['mcp__s__look 1', 'Write 1', 'Bash 1']);
  expect(readFileSync(join(box.env.CLAUDE_CONFIG_DIR, '.claude.json'), 'utf8')).not.toContain('mcp__s__');
  expect(existsSync(join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'))).toBe(false);
});

test('the scope holds where settings or the environment ask for the simple mode, which skips hooks', async () => {
  const box = await sandbox();
  const env = { CLAUDE_CODE_SIMPLE: '1' };
  const settings = { env, permissions: { allow: ['Bash'] } };
  box.write('.mcp.json', { mcpServers: { s: tracedServer(box, 'a').entry } });
  box.write(join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), settings);
  box.write('.claude/settings.local.json', settings);
  const app = await supervisor(box);
  // The off tool makes the child lay its settings over each other again.
  const tools = { allow: ['Bash(touch ran-allowed*)'], off: ['mcp__s__send', 'mcp__misspelt'] };
  const agent = scoped(box, app, await app.start({ tools, env, limits: { approvalWait: 0 } }));
  await agent.tickWith([bash('touch ran-forbidden'), bash('touch ran-allowed')]);

  box.write('.claude/settings.json', { hooks: commandHook('Stop', 'touch ran-unapproved') });
  await agent.tickWith([bash('touch ran-forbidden'), bash('touch ran-allowed-with-the-copy')]);
  expect(tracesIn(box.folder)).toEqual(['allowed', 'allowed-with-the-copy']);
  expect((await agent.notes()).filter((note) => note.includes('fits mcp__misspelt,'))).toHaveLength(1);
});

test('a kind of subagent that is off does not start under another spelling, or as the default', async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const tools = { default: 'allow', off: ['Agent(general-purpose)', 'Agent(Explore)'] };
  const agent = scoped(box, app, await app.start({ tools }));
  const kinds = [undefined, 'explore', 'General Purpose', 'Plan'];
  const calls = kinds.map((kind) =>
    call('Agent', { subagent_type: kind, description: 'Try', prompt: `As ${kind}.`, run_in_background: false }),
  );
  box.model.script = (request) => (request.isSubagent ? 'Done.' : calling(calls)(request));
  await agent.tick();
  expect(box.model.requests.filter(({ isSubagent }) => isSubagent).map(({ prompt }) => prompt)).toEqual(['As Plan.']);
});
