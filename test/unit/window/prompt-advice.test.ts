import { expect, test } from 'vitest';
import { OWN_TOOLS } from '../../../electron/core/own-tools/tools.ts';
import { mentionsIn, namesNoAction, OWN_TOOL_NAMES, toolboxOf } from '../../../shared/agent/prompt-advice.ts';
import { rulingByName } from '../../../shared/scope/rule-precedence.ts';
import { toolRulesSchema } from '../../../shared/scope/tool-rules.ts';

const inbox = ['list_dms', 'send_dm'].map((label) => ({ name: `mcp__inbox__${label}`, label }));
const toolbox = (tools = inbox) =>
  toolboxOf({
    rules: toolRulesSchema.parse({ off: ['Write', 'WebFetch', 'mcp__inbox__send_dm'] }),
    servers: [{ name: 'inbox', state: 'not-running', tools }],
    builtIns: ['Write', 'WebFetch'].map((name) => ({ name, label: name })),
  });
const warnings = (prompt, box = toolbox()) => mentionsIn(prompt, box).flatMap(({ warning }) => warning ?? []);

test.each([
  ['Answer with send_dm.', /^send_dm is off/],
  ['Use Write for it.', /^Write is off/],
  ['Get it through WebFetch', /^WebFetch is off/],
  ['Call list_dm.', /no tool named list_dm\. The nearest is list_dms/],
  ['Try mcp__inbox__list', /The nearest is mcp__inbox__list_dms/],
])('"%s" is warned of', (prompt, warning) => {
  expect(warnings(prompt)).toEqual([expect.stringMatching(warning)]);
});

test.each([
  'Call list_dms, then call task_done.',
  'Write a summary.',
  'Never call send_dm.',
  'Sort by created_at, and use run_tests.sh or docs/send_dm.md.',
])('"%s" is not warned of', (prompt) => {
  expect(warnings(prompt)).toEqual([]);
});

test('no name is unknown while a server has not listed its tools', () => {
  expect(warnings('Call list_dms.', toolbox([]))).toEqual([]);
});

test('only a prompt with no tool, command or plain step gets the hint', () => {
  const prompts = [
    'Follow CLAUDE.md.',
    'Do your job',
    'list_dms first',
    '/triage',
    'Run npm test',
    'Tidy the code.',
    '查看收件箱',
  ];
  expect(prompts.filter((prompt) => namesNoAction(prompt, mentionsIn(prompt, toolbox())))).toEqual(prompts.slice(0, 2));
});

test("the editor knows each of Tickwork's own tools", () => {
  expect(OWN_TOOL_NAMES).toEqual([...OWN_TOOLS.keys()]);
});

test('the task list asks only where a rule names it, and is off with all else', () => {
  const verdicts = [{}, { ask: ['TaskCreate'] }, { default: 'off' }].map(
    (rules) => rulingByName(toolRulesSchema.parse(rules), 'TaskCreate').verdict,
  );
  expect(verdicts).toEqual(['allow', 'ask', 'off']);
});
