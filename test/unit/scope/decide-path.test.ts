import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_TOOL_RULES } from '../../../shared/scope/tool-rules.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';
import { scope } from './scope-under-test.ts';

function withLinks() {
  const { root, folder } = temporaryFolder({ '.env': 'A=1', 'src/a.ts': '', 'keys/a.pem': '', '../outside/x': '' });
  symlinkSync('../outside', join(folder, 'out'));
  symlinkSync('../outside/new', join(folder, 'dangling'));
  symlinkSync('out/../beside', join(folder, 'climbing'));
  symlinkSync('loop', join(folder, 'loop'));
  symlinkSync('.env', join(folder, 'alias'));
  symlinkSync(folder, join(root, 'link-to-agent'));
  return { root, folder };
}

test('allowing a file tool means inside the folder, by real path', () => {
  const { root, folder } = withLinks();
  const { file } = scope({ allow: ['Write'] }, { folder: join(root, 'link-to-agent') });
  const inside = ['src/a.ts', 'new/deep/file', join(folder, '..x'), 'loop'];
  const guarded = [
    '../x',
    `${folder}-twin/x`,
    'out/x',
    'out/new/file',
    'dangling',
    'climbing',
    '~/x',
    ' ../x',
    '.env',
    'alias',
  ];
  const steering = ['.mcp.json', '.claude/settings.json', '.git/hooks/pre-commit'];
  expect([...inside, ...guarded, ...steering].filter((path) => file('Write', path) === 'allow')).toEqual(inside);
});

test('outside the folder the default holds', () => {
  const verdicts = ['allow', 'ask', 'off'];
  expect(verdicts.map((verdict) => scope({ default: verdict, allow: ['Read'] }).file('Read', '/etc/x'))).toEqual(
    verdicts,
  );
});

test('a search cannot leave the folder or read the env file', () => {
  const { root, folder } = withLinks();
  const { decide, verdict } = scope(DEFAULT_TOOL_RULES, { folder });
  expect(decide('Grep', { pattern: 'A', glob: '.*' })).toMatchObject({
    verdict: 'allow',
    updatedInput: { glob: '.* !.env' },
  });
  expect(decide('Grep', { pattern: 'A', path: 'src' }).updatedInput).toBeUndefined();
  expect(['.env', 'out', '..'].map((path) => verdict('Grep', { path }))).toEqual(['ask', 'ask', 'ask']);
  const patterns = ['**/*.ts', `${root}/*`, `${folder}/*/../../*`];
  expect(patterns.map((pattern) => verdict('Glob', { pattern }))).toEqual(['allow', 'ask', 'ask']);
  expect(scope(DEFAULT_TOOL_RULES, { folder, cwd: root }).verdict('Grep', { pattern: 'A' })).toBe('ask');
});

test('a path pattern opens what it names, and closes a path to every tool of its kind', () => {
  const { root, folder } = withLinks();
  const allow = ['Edit(**)', 'Write', 'Read', 'Grep', `Read(${root}/outside/**)`];
  const { file, verdict } = scope({ allow, off: ['Read(keys)', 'Edit(/src/*.ts)'] }, { folder });
  expect(['new', '.env', '.git/config', 'out/x'].map((path) => file('Edit', path))).toEqual([
    'allow',
    'ask',
    'ask',
    'ask',
  ]);
  expect([file('Read', 'out/x'), file('Read', 'keys/a.pem'), file('Write', 'src/a.ts')]).toEqual([
    'allow',
    'off',
    'off',
  ]);
  expect([verdict('Grep', { path: 'keys' }), verdict('Grep', {})]).toEqual(['off', 'ask']);
});

test('Always allow for a guarded file covers that file alone', () => {
  const { root, folder } = withLinks();
  for (const path of [join(root, 'a [1] (*).txt'), '.env', '.mcp.json']) {
    const { alwaysRules } = scope({}, { folder }).decide('Write', { file_path: path });
    const { file } = scope({ allow: alwaysRules }, { folder });
    expect([file('Write', path), file('Write', join(root, 'a 1 (b).txt'))]).toEqual(['allow', 'ask']);
  }
});

test('the control files can be written with everything off, but not through a link', () => {
  const { root, folder } = temporaryFolder();
  const { decide, file } = scope({ default: 'off' }, { folder });
  expect(decide('Write', { file_path: '.orchestrator/clear-session' })).toMatchObject({
    verdict: 'allow',
    readOnly: true,
  });
  expect(file('Write', '.orchestrator/other')).toBe('off');
  mkdirSync(join(folder, '.orchestrator'));
  symlinkSync(join(root, 'victim'), join(folder, '.orchestrator/did-work'));
  expect(file('Write', '.orchestrator/did-work')).toBe('off');
});

test('a path that no file can have is refused', () => {
  const { file } = scope({ default: 'allow' });
  expect(['a/'.repeat(50_000), 'a\0b'].map((path) => file('Read', path))).toEqual(['off', 'off']);
});

test('an agent that may write in its folder still asks before it rewrites its own prompt file', () => {
  const { folder } = withLinks();
  const { verdict } = scope({ allow: ['Read', 'Write', 'Edit(**)'] }, { folder, promptFile: 'TICK.md' });
  const calls = [
    ['Read', 'TICK.md'],
    ['Write', 'TICK.md'],
    ['Edit', 'TICK.md'],
    ['Write', 'other.md'],
  ];
  expect(calls.map(([tool, path]) => verdict(tool, { file_path: path }))).toEqual(['allow', 'ask', 'ask', 'allow']);
});

test('a name with spaces, parentheses or accents is matched as it is written', () => {
  const paths = ['Old (2024)/a.txt', 'Old (2024)/deep/b.md', 'x/copy (1).txt', 'café/a', 'Old 2024/a.txt'];
  const patterns = ['Old (2024)/*.txt', 'Old (2024)/deep', '**/copy (1).txt', 'café/**'].map((text) => `Read(${text})`);
  const verdicts = (rules) => paths.map((path) => scope(rules).file('Read', path)).join(' ');
  expect(verdicts({ allow: patterns })).toBe('allow allow allow allow ask');
  expect(verdicts({ off: patterns })).toBe('off off off off off');
  expect(scope({ off: ['Read(copy (1).txt)'] }).file('Read', 'x/copy (1).txt')).toBe('off');
  expect(scope({ allow: ['Read((a|b)/*)'] }).file('Read', 'b/x')).toBe('allow');
});

test('what is forbidden or guarded stays so in another case, or with its accents encoded apart', () => {
  const { folder } = temporaryFolder({ 'keys/a': '' });
  const rules = { allow: ['Read', 'Write', 'Edit(**)', 'Grep'], off: ['Read(café)', 'Read(**/résumé.*)'] };
  const { file } = scope(rules, { folder, promptFile: 'guião.md' });
  expect(['CAFÉ/a', 'x/Résumé.pdf'].map((path) => file('Read', path.normalize('NFD')))).toEqual(['off', 'off']);
  const guarded = ['.ENV', 'Guião.md'.normalize('NFD'), '.MCP.json'];
  expect(guarded.flatMap((path) => [file('Write', path), file('Edit', path)])).toEqual(Array(6).fill('ask'));
  expect(scope({ allow: ['Grep'], off: ['Read(KEYS/a)'] }, { folder }).verdict('Grep', { path: 'keys' })).toBe('ask');
});
