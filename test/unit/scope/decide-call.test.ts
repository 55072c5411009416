import { expect, test } from 'vitest';
import { builtInsToOffer } from '../../../shared/scope/built-in-tools.ts';
import { toolRulesSchema } from '../../../shared/scope/tool-rules.ts';
import { scope } from './scope-under-test.ts';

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
  const others = ['https://a.test@c.test/', 'https://c.test/.b.test/docs/x', 'https://w.b.test/docs/../x', 'nonsense'];
  expect([...allowed, ...others].filter((url) => verdict('WebFetch', { url }) === 'allow')).toEqual(allowed);
});

test('built-ins that are wholly off are not offered, except Write', () => {
  const rules = toolRulesSchema.parse({ default: 'off', allow: ['Read', 'Bash(ls)'] });
  expect(builtInsToOffer(rules)).toEqual(['Read', 'Write', 'Bash', 'ToolSearch']);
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

test('an address that is off stays off under another scheme or spelling', () => {
  const { verdict } = scope({ default: 'allow', off: ['WebFetch(https://example.com/admin)'] });
  const urls = ['http://example.com/admin', 'https://example.com//%61dmin?a=1', 'https://example.com/docs'];
  expect(urls.map((url) => verdict('WebFetch', { url }))).toEqual(['off', 'off', 'allow']);
});

test('Always allow is offered only with a rule that lets the call through', () => {
  const ask = ['Edit(docs/**)', 'WebFetch(https://example.com/admin/*)'];
  const edit = ['Write', { file_path: '/nowhere/docs/a.md' }];
  const { alwaysRules } = scope({ ask }).decide(...edit);
  const saved = scope({ ask, allow: alwaysRules });
  expect([saved.verdict(...edit), saved.file('Write', '/nowhere/docs/b.md')]).toEqual(['allow', 'ask']);
  expect(saved.decide('WebFetch', { url: 'https://example.com/admin/a' }).alwaysRules).toEqual([]);
});

test('PowerShell is off, and not offered, unless a rule names it', () => {
  const rules = [{ default: 'allow' }, { allow: ['*'] }, { allow: ['Powershell'] }, { ask: ['PowerShell'] }];
  expect(rules.map((each) => scope(each).verdict('PowerShell'))).toEqual(['off', 'off', 'off', 'ask']);
  const isOffered = (each) => builtInsToOffer(toolRulesSchema.parse(each)).includes('PowerShell');
  expect(rules.map(isOffered)).toEqual([false, false, false, true]);
});
