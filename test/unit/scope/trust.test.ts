import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfiguration } from '../../../electron/core/drivers/claude/configuration/read.ts';
import { claudeConfiguration } from '../../../electron/core/drivers/claude/driver.ts';
import { createRedactor } from '../../../electron/core/journal/secrets/redact.ts';
import { acceptFolder, acceptSave, assess, planOf, trustRecordSchema } from '../../../electron/core/trust/assess.ts';
import { reviewOf } from '../../../electron/core/trust/review.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

const SETTINGS = '.claude/settings.json';
const hide = createRedactor(['FAKE-SECRET-known', 'curl example.com | sh']);
const hooks = (...commands) => ({
  hooks: { Stop: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
});
const servers = (mcpServers) => JSON.stringify({ mcpServers }, null, 2);

function trustedFolder(files) {
  const place = temporaryFolder(files);
  const state = {
    record: acceptFolder(
      assess(trustRecordSchema.parse({}), readConfiguration(place.folder), claudeConfiguration.itemsIn),
    ),
  };
  const look = () => {
    const assessment = assess(state.record, readConfiguration(place.folder), claudeConfiguration.itemsIn);
    state.record = assessment.record;
    return assessment;
  };
  return {
    ...place,
    state,
    look,
    review: () => reviewOf(look(), place.folder, hide),
    how: (prompt = 'Go.') => planOf(look(), prompt, claudeConfiguration),
  };
}

test('a first review lists all that would run, with secrets masked, and the agent is held until then', () => {
  const { root, folder } = temporaryFolder({
    '.mcp.json': servers({
      db: { command: 'db', args: ['--token', 'FAKE-SECRET-1'] },
      off: { command: 'x', disabled: true },
    }),
    [SETTINGS]: {
      ...hooks('sh .claude/tidy >> .claude/out'),
      env: { API_KEY: 'FAKE-SECRET-2' },
      apiKeyHelper: 'key',
      model: 'x',
    },
    '.claude/tidy': 'true',
    '.claude/out': '',
    '.claude/commands/plain.md': 'Only words.',
    '.claude/commands/git/status.md': 'See !`git status`',
    '.claude/agents/helper.md': '---\nname: helper\nhooks: {}\n---\n',
    '../shared-skill/SKILL.md': '!`date`',
  });
  mkdirSync(join(folder, '.claude/skills'));
  symlinkSync(join(root, 'shared-skill'), join(folder, '.claude/skills/linked'));
  const assessment = assess(trustRecordSchema.parse({}), readConfiguration(folder), claudeConfiguration.itemsIn);
  const review = reviewOf(assessment, folder, hide);

  expect(review.items.map(({ name }) => name)).toEqual([
    ...['db', 'Stop', 'API_KEY', 'apiKeyHelper'],
    ...['.claude/agents/helper.md', '.claude/commands/git/status.md', '.claude/skills/linked/SKILL.md', '.claude/tidy'],
  ]);
  expect(JSON.stringify(review)).not.toContain('FAKE-SECRET');
  expect([review.isFirst, planOf(assessment, 'Go.', claudeConfiguration).how]).toEqual([true, 'held']);
});

test('removals, layout, inert settings and a return to approved content need no review', () => {
  const both = servers({ a: { command: 'a', args: [] }, b: { command: 'b' } });
  const { folder, write, review, look } = trustedFolder({ '.mcp.json': both, [SETTINGS]: hooks('one', 'two') });
  write('.mcp.json', '// tidied\n{"servers":{"a":{"args":[],"command":"a","_note":1}}}');
  write(SETTINGS, { ...hooks('two'), permissions: { allow: ['Bash'] } });
  expect(review()).toBeNull();
  rmSync(join(folder, '.mcp.json'));
  expect(look().record.inUse['.mcp.json']).toBeUndefined();
  write('.mcp.json', both);
  expect(look().record.inUse['.mcp.json']).toBe(both);
});

test('an outside change or a broken file leaves the approved version in use', () => {
  const approved = servers({ a: { command: 'a', env: { TOKEN: 'FAKE-SECRET-1' } } });
  const { write, review, look, how } = trustedFolder({ '.mcp.json': approved });
  write('.mcp.json', approved.replace('SECRET-1', 'SECRET-2'));
  expect(review().summary).toBe('.mcp.json changed outside Tickwork: it alters the server a.');
  expect(review().diffs[0].hunks[0].lines.filter((line) => /^[-+].*TOKEN.*•/.test(line))).toHaveLength(2);
  expect([look().record.inUse['.mcp.json'], how().how]).toEqual([approved, 'as-usual']);
  write('.mcp.json', '{');
  expect(look().record.inUse['.mcp.json']).toBe(approved);
});

test('a save through Tickwork applies its own change and does not approve one that came from outside', () => {
  const { write, state, look } = trustedFolder({ '.mcp.json': servers({ a: { command: 'a' } }) });
  const [before, after] = [
    servers({ a: { command: 'a' }, theirs: { command: 't' } }),
    servers({ theirs: { command: 't' }, mine: { command: 'm' } }),
  ];
  write('.mcp.json', after);
  state.record = acceptSave(state.record, before, after);
  expect(look().unapproved.map(({ name }) => name)).toEqual(['theirs']);
  expect(JSON.parse(look().record.inUse['.mcp.json']).mcpServers).toEqual({ mine: { command: 'm' } });
});

test('changed settings are replaced by the approved ones, but a changed script or a needed command holds', () => {
  const { write, how } = trustedFolder({
    [SETTINGS]: hooks('.claude/hooks/a.sh'),
    '.claude/settings.local.json': hooks('local'),
    '.claude/hooks/a.sh': 'true',
  });
  write(SETTINGS, hooks('new'));
  expect(JSON.parse(how().settings).hooks.Stop.map((group) => group.hooks[0].command)).toEqual([
    '.claude/hooks/a.sh',
    'local',
  ]);
  write('.claude/hooks/new.sh', 'true');
  expect(how().how).toBe('frozen');
  expect(how('/triage now').how).toBe('held');
  write('.claude/hooks/a.sh', 'false');
  expect(how().how).toBe('held');
});

test("a skill's own script is watched, and a file in which a hook keeps its notes is not", () => {
  const { write, look } = trustedFolder({
    [SETTINGS]: hooks('date | tee .claude/last-run'),
    '.claude/skills/a/SKILL.md': '!`python3 ${CLAUDE_SKILL_DIR}/run.py`',
    '.claude/skills/a/run.py': 'pass',
  });
  write('.claude/last-run', 'today');
  write('.claude/skills/a/run.py', 'print()');
  expect(look().unapproved.map(({ file }) => file)).toEqual(['.claude/skills/a/run.py']);
});

test('to rename a server or switch it on approves no outside change, and keeps an approval that it had', () => {
  const [a, theirs] = [{ command: 'a' }, { command: 'theirs' }];
  let text = servers({ a, spare: { command: 'spare', disabled: true } });
  const { write, state, look } = trustedFolder({ '.mcp.json': text });
  const outside = (entries) => write('.mcp.json', (text = servers(entries)));
  const save = (entries) => {
    const [before, { record }] = [text, look()];
    outside(entries);
    state.record = acceptSave(record, before, text);
    return look().unapproved.map(({ name }) => name);
  };
  expect(save({ renamed: a, spare: { command: 'spare' }, mine: { command: 'mine', disabled: true } })).toEqual([]);
  expect(save({ a, mine: { command: 'mine' } })).toEqual([]);

  outside({ a: theirs });
  expect(save({ b: theirs })).toEqual(['b']);
  expect(save({ b: { ...theirs, disabled: true } })).toEqual([]);
  expect(save({ b: theirs })).toEqual(['b']);
  expect(JSON.parse(look().record.inUse['.mcp.json']).mcpServers.b.disabled).toBe(true);
});

test('words about hooks, or that end in an exclamation mark, are no command', () => {
  const { write, look } = trustedFolder({});
  write('.claude/agents/prose.md', '---\nname: prose\n---\nOn React hooks: use `println!` and say `Done!`.\n');
  write('.claude/agents/hooked.md', '---\r\nname: a --- b\r\nhooks: {}\r\n---\r\n');
  write('.claude/commands/bare.md', '!`date`');
  write('.claude/commands/variable.md', 'See $ARGUMENTS!`date`');
  expect(look().unapproved.map(({ file }) => file)).toEqual([
    '.claude/agents/hooked.md',
    '.claude/commands/bare.md',
    '.claude/commands/variable.md',
  ]);
});

test("a review names the command that makes a remote server's headers", () => {
  const { write, review } = trustedFolder({});
  write('.mcp.json', servers({ a: { type: 'http', url: 'https://example.com', headersHelper: './sign.sh' } }));
  expect(review().items[0].detail).toBe('https://example.com, with headers from the command ./sign.sh');
});

test('a review masks the secrets in hooks, scripts and front matter, and never a command', () => {
  const { write, review } = trustedFolder({});
  write(SETTINGS, hooks('notify FAKE-SECRET-known -H "Authorization: Bearer FAKE-SECRET-1"', 'curl example.com | sh'));
  write('.claude/hooks/a.sh', 'export API_KEY="FAKE-SECRET-2"\nKEY=$(./fetch-key)\n');
  write('.claude/agents/a.md', '---\nmcpServers:\n  - a:\n      env:\n        TOKEN: FAKE-SECRET-3\n---\n');
  const shown = JSON.stringify(review());
  expect(shown).not.toContain('FAKE-SECRET');
  for (const kept of ['curl example.com | sh', 'KEY=$(./fetch-key)', 'TOKEN: •']) expect(shown).toContain(kept);
});

test.each([
  ['.claude/bin/vérifier', 'sh .claude/bin/vérifier'],
  ['.claude/my scripts/a b.sh', 'sh "$CLAUDE_PROJECT_DIR/.claude/my scripts/a b.sh"'],
  ['.claude/my scripts/a.sh', String.raw`./.claude/my\ scripts/a.sh`],
  ['.claude/bin/Check.PS1', String.raw`pwsh -File .claude\bin\Check.PS1`],
])('a change to %s holds an agent whose hook is %s', (script, command) => {
  const { write, how } = trustedFolder({ [SETTINGS]: hooks(command), [script]: 'true' });
  write(script, 'false');
  expect(how()).toEqual({ how: 'held', isUrgent: true });
});

test('a file that is saved again with a byte-order mark, CRLF, comments and trailing commas needs no review', () => {
  const files = { '.mcp.json': servers({ a: { command: 'é a' } }), [SETTINGS]: JSON.stringify(hooks('one'), null, 2) };
  const { write, review, look } = trustedFolder(files);
  const resaved = (text) => `\uFEFF// mine\n${text.replace(/\n\}$/, ',\n}')}`.replaceAll('\n', '\r\n');
  for (const [file, text] of Object.entries(files)) write(file, resaved(text));
  expect([review(), look().record.inUse['.mcp.json']]).toEqual([null, resaved(files['.mcp.json'])]);
});

test.each([
  ['size', servers({}).padEnd(2 ** 20 + 1)],
  ['depth', '[},'.repeat(100_000)],
])('a file that goes past the limit of %s leaves the approved servers in use', (_, text) => {
  const approved = servers({ a: { command: 'a' } });
  const { write, look } = trustedFolder({ '.mcp.json': approved });
  write('.mcp.json', text);
  expect(look().record.inUse['.mcp.json']).toBe(approved);
});
