import { expect, test } from 'vitest';
import { rulesForAbsentServers } from '../../../shared/scope/absent-servers.ts';
import { applyPreset, keepOnlyUsed, withServerRenamed, withToolVerdict } from '../../../shared/scope/edit-rules.ts';
import { isWhollyOff, rulingByName } from '../../../shared/scope/rule-precedence.ts';
import { toolRulesSchema } from '../../../shared/scope/tool-rules.ts';

const tools = [
  { name: 'Read', hint: 'read-only', calls: 0 },
  { name: 'Bash', hint: 'runs-commands', calls: 2 },
  { name: 'mcp__a__list', hint: 'read-only', calls: 5 },
  { name: 'mcp__a__send', hint: null, calls: 0 },
];
const verdicts = (rules) => tools.map(({ name }) => rulingByName(rules, name).verdict).join(' ');

test.each([
  ['mcp-only', 'off off allow allow'],
  ['read-only', 'allow off allow off'],
  ['ask-first', 'allow ask ask ask'],
  ['everything', 'allow allow allow allow'],
])('the preset %s replaces the rules and keeps the marks', (preset, expected) => {
  const rules = applyPreset(toolRulesSchema.parse({ off: ['Read'], readOnly: ['Bash(ls)'] }), preset, tools);
  expect([verdicts(rules), rules.readOnly]).toEqual([expected, ['Bash(ls)']]);
});

test('keeping only what was used switches the rest off and loosens nothing', () => {
  const rules = toolRulesSchema.parse({ allow: ['Read', 'mcp__a', 'Bash(ls)', 'Edit(docs)'], off: ['Read(keys)'] });
  const kept = keepOnlyUsed(rules, tools);
  expect(verdicts(kept)).toBe('off ask allow off');
  expect([kept.allow, kept.off]).toEqual([['mcp__a__list', 'Bash(ls)'], ['Read(keys)']]);
});

test("a tool's switch overrules its earlier rules, however they were spelt", () => {
  const rules = toolRulesSchema.parse({ allow: ['Bash(ls)'], off: ['mcp__a__b.c', 'Task'] });
  expect(withToolVerdict(withToolVerdict(rules, 'mcp__a__b_c', 'allow'), 'Agent', 'ask').off).toEqual([]);
  expect(isWhollyOff(withToolVerdict(rules, 'Bash', 'off'), 'Bash')).toBe(true);
});

test('rules follow a renamed server', () => {
  const rules = toolRulesSchema.parse({ allow: ['mcp__a', 'mcp__ab__x'], off: ['mcp__a__send'] });
  expect(withServerRenamed(rules, 'a', 'new.name')).toMatchObject({
    allow: ['mcp__new_name__*', 'mcp__ab__x'],
    off: ['mcp__new_name__send'],
  });
});

test('a rule that restricts a server which is not there is found', () => {
  const fitting = [
    'Bash',
    'mcp__*',
    'mcp__my*',
    'mcp__*__send',
    'mcp__my.inbox',
    'mcp__my_inbox__send',
    'mcp__my_inbox__*',
  ];
  const stray = ['mcp__my_inbx__send', 'mcp__my', 'mcp__my_inbox2__*'];
  const rules = toolRulesSchema.parse({ allow: ['mcp__other'], off: [...fitting, ...stray] });
  expect(rulesForAbsentServers(rules, ['my.inbox'])).toEqual(stray);
});
