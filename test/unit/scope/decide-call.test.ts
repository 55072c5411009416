import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { decideCall } from '../../../electron/core/scope/decide-call.ts';
import { builtInsToOffer } from '../../../shared/scope/built-in-tools.ts';
import { DEFAULT_TOOL_RULES, toolRulesSchema } from '../../../shared/scope/tool-rules.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

function scope(rules, { folder = '/nowhere', cwd = folder, envFile = '.env', readOnly = [] } = {}) {
  const context = { rules: toolRulesSchema.parse(rules), folder, cwd, envFile, readOnlyMcpTools: new Set(readOnly) };
  const decide = (tool, input = {}) => decideCall({ tool, input }, context);
  return {
    decide,
    verdict: (tool, input) => decide(tool, input).verdict,
    bash: (command) => decide('Bash', { command }).verdict,
    file: (tool, path) => decide(tool, { file_path: path }).verdict,
  };
}

describe('rules', () => {
  test.each([
    ['bash', 'Did you mean "Bash"?'],
    ['WebFech', 'Did you mean "WebFetch"?'],
    ['Bash(git diff', 'is not a tool rule'],
    ['', 'is not a tool rule'],
    ['Bash()', 'empty pattern'],
    ['send_dm', 'mcp__SERVER__send_dm'],
    ['Read, Write', 'an item of its own'],
    ['mcp__inbox__send_dm(bob)', 'takes none'],
  ])('%j is refused, because it could never match', (rule, message) => {
    expect(toolRulesSchema.safeParse({ off: [rule] }).error.issues[0].message).toContain(message);
  });

  test('an exact name beats the longest wildcard, which beats a shorter one and the default', () => {
    const { verdict } = scope({
      default: 'allow',
      allow: ['mcp__a__get_*'],
      ask: ['mcp__a__get_key'],
      off: ['mcp__a'],
    });
    const tools = ['mcp__a__get_key', 'mcp__a__get_time', 'mcp__a__put', 'mcp__ab__put'];
    expect(tools.map((tool) => verdict(tool))).toEqual(['ask', 'allow', 'off', 'allow']);
  });

  test('of two equal rules the stricter wins', () => {
    expect(scope({ allow: ['WebSearch'], off: ['WebSearch'] }).verdict('WebSearch')).toBe('off');
    expect(scope({ allow: ['Bash(*)'], ask: ['Bash'] }).bash('ls')).toBe('ask');
    expect(
      scope({ allow: ['Bash(git push origin *)'], off: ['Bash(* --force*)'] }).bash('git push origin x --force'),
    ).toBe('off');
  });

  test('a rule may spell a tool as its server does, and Task is Agent', () => {
    const { verdict } = scope({ default: 'allow', off: ['mcp__my.srv name__a.b', 'Task'] });
    expect([verdict('mcp__my_srv_name__a_b'), verdict('Agent'), verdict('Task')]).toEqual(['off', 'off', 'off']);
  });

  test("ToolSearch and Tickwork's tools always run, and scheduling tools never", () => {
    expect(['ToolSearch', 'mcp__tickwork__task_done'].map((tool) => scope({ off: ['*'] }).verdict(tool))).toEqual([
      'allow',
      'allow',
    ]);
    expect(scope({ default: 'allow', allow: ['CronCreate'] }).verdict('CronCreate')).toBe('off');
  });

  test('a web pattern matches the host, which no path or user name can imitate', () => {
    const { verdict } = scope({ allow: ['WebFetch(domain:a.test)', 'WebFetch(https://*.b.test/docs/*)'] });
    const allowed = ['https://a.test/x', 'https://w.b.test/docs/x'];
    const others = [
      'https://a.test@c.test/',
      'https://c.test/.b.test/docs/x',
      'https://w.b.test/docs/../x',
      'nonsense',
    ];
    expect([...allowed, ...others].filter((url) => verdict('WebFetch', { url }) === 'allow')).toEqual(allowed);
  });

  test('built-ins that are wholly off are not offered, except Write', () => {
    const rules = toolRulesSchema.parse({ default: 'off', allow: ['Read', 'Bash(ls)'] });
    expect(builtInsToOffer(rules)).toEqual(['Read', 'Write', 'Bash', 'ToolSearch']);
  });
});

describe('shell commands', () => {
  const narrow = scope({ allow: ['Bash(git diff *)', 'Bash(git status)', 'Bash(head:*)', 'Bash(echo *)'] });

  test.each([
    'git diff',
    'git  diff "a b" *.ts',
    "git 'status'",
    'git status && git diff HEAD | head -5',
    '(git status; git diff) 2>&1 >/dev/null',
    "echo 'a; rm $(x) > y' # rm",
    "head <<'EOF'\n$(rm x)\nEOF",
  ])('%j is allowed', (command) => {
    expect(narrow.bash(command)).toBe('allow');
  });

  test.each([
    ...['; rm x', ' && rm x', ' || rm x', ' | rm x', ' & rm x', '\nrm x', ' $(rm x)', ' `rm x`', ' "$(rm x)"'].map(
      (tail) => `git diff${tail}`,
    ),
    ...[' <(rm x)', ' > x', ' >> x', ' &> x', ' >&x', ' < x', ' $X', ' ${X:=y}', ' $((1))', ' {a,b}', ' "'].map(
      (tail) => `git diff${tail}`,
    ),
    'head <<EOF\n$(rm x)\nEOF',
    'head <<< $(rm x)',
    'PAGER=rm git diff',
    'PATH=.; git diff',
    'git() { rm x; }; git diff',
    'for PATH in .; do git diff; done',
    '{ git diff; } > x',
    '> x',
    'git difftool',
    'git status --short',
    '"git diff" x',
    './git diff',
    'sudo git diff',
    '',
  ])('%j asks', (command) => {
    expect(narrow.bash(command)).toBe('ask');
  });

  test.each([
    'rm x',
    'ls; /bin/rm x',
    'echo $(rm x)',
    'A=1 \\rm x',
    'sudo -n rm x',
    'ls | xargs rm',
    'bash -lc "ls; rm x"',
    'eval rm x',
  ])('an off pattern catches %j although Bash is allowed', (command) => {
    expect(scope({ allow: ['Bash'], off: ['Bash(rm *)'] }).bash(command)).toBe('off');
  });

  test('a command that hides its program asks only where some commands are restricted', () => {
    expect(scope({ allow: ['Bash'], off: ['Bash(rm *)'] }).bash('$X file')).toBe('ask');
    expect(scope({ allow: ['Bash'], off: ['Bash(rm *)'] }).bash('echo $X > file')).toBe('allow');
    expect(scope({ allow: ['Bash'] }).bash('$X file')).toBe('allow');
  });

  test('a pattern yields to one that is narrower', () => {
    const { bash } = scope({ allow: ['Bash(git *)', 'Bash(git push origin main)'], ask: ['Bash(git push *)'] });
    expect(['git log', 'git push', 'git push origin main'].map(bash)).toEqual(['allow', 'ask', 'allow']);
  });

  test('Always allow covers the parts that asked and no more', () => {
    const command = 'git status && rm *.tmp "a (b)"';
    const { alwaysRules } = narrow.decide('Bash', { command });
    const { bash } = scope({ allow: ['Bash(git status)', ...alwaysRules] });
    expect(alwaysRules).toHaveLength(1);
    expect([bash(command), bash('rm -r / a.tmp "a (b)"')]).toEqual(['allow', 'ask']);
    expect(narrow.decide('Bash', { command: 'rm $X' }).alwaysRules).toEqual([]);
  });
});

describe('files', () => {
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
});

test('a call is read-only by its nature, its hint, or a mark that covers all of it', () => {
  const rules = { default: 'allow', readOnly: ['Bash(gh pr list *)', 'mcp__a__peek*'] };
  const { decide } = scope(rules, { readOnly: ['mcp__a__list'] });
  const tools = ['Read', 'mcp__a__list', 'mcp__a__peek_one', 'mcp__a__send', 'Edit'];
  expect(tools.map((tool) => decide(tool).readOnly)).toEqual([true, true, true, false, false]);
  const commands = [
    'gh pr list -L 1',
    'mkdir -p .orchestrator && touch .orchestrator/clear-session',
    'gh pr list; gh pr merge',
    'gh pr list > x',
  ];
  expect(commands.map((command) => decide('Bash', { command }).readOnly)).toEqual([true, true, false, false]);
});
