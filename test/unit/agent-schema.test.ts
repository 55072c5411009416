import { globSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { agentJsonSchema, SCHEMA_PATH } from '../../scripts/lib/agent-json-schema.ts';
import { inRoot, ROOT } from '../../scripts/lib/paths.js';
import { agentFileSchema } from '../../shared/agent/definition.ts';
import { TRIGGER_KINDS } from '../../shared/triggers/kinds.ts';

const published = JSON.parse(readFileSync(SCHEMA_PATH, 'utf8'));
const validate = new Ajv({ keywords: ['allowComments', 'allowTrailingCommas'], allowUnionTypes: true }).compile(
  published,
);
const verdicts = (file) => ({ editor: validate(file), tickwork: agentFileSchema.safeParse(file).success });
const read = (path) => readFileSync(inRoot(path), 'utf8');

/** Whole files, and the single keys, triggers and gates that the manual shows, each made into a file. */
function examplesIn(page) {
  const code = [...read(page).matchAll(/```jsonc?\s([^]*?)```|`((?:\{ )?"\w+": [^`]*)`/g)];
  return code.flatMap(([, block, inline]) => {
    const text = (block ?? inline).trim();
    const value = parse(text.startsWith('{') ? text : `{${text}}`);
    const [key] = Object.keys(value);
    if (key in TRIGGER_KINDS) return { prompt: 'Go.', triggers: [value] };
    if (key === 'tool' || key === 'command') return { prompt: 'Go.', gate: value };
    return key in published.properties ? { prompt: 'Go.', ...value } : [];
  });
}

test('the published schema is the one that `npm run schema` writes', () => {
  expect(published).toEqual(agentJsonSchema());
});

test('every key has a description', () => {
  const keys = [];
  JSON.stringify(published.properties, (name, value) => {
    if (name === '' || name === 'properties') keys.push(...Object.entries(value));
    return value;
  });
  expect(keys.map(([name]) => name)).toEqual(expect.arrayContaining(['prompt', 'slowTo', 'usdPerDay']));
  expect(keys.filter(([, { description }]) => !description)).toEqual([]);
});

test("the templates, the recipes, the manual's examples and an export pass it", () => {
  const files = globSync('{resources/templates,docs/recipes}/*.json', { cwd: ROOT }).map((path) => parse(read(path)));
  const examples = globSync(['README.md', 'docs/{guides,reference}/*.md'], { cwd: ROOT }).flatMap(examplesIn);
  const exported = agentFileSchema.parse({ promptFile: 'TICK.md', env: { PORT: 80 } });
  expect([files, examples].map(({ length }) => length)).not.toContain(0);
  for (const file of [...files, ...examples, exported]) {
    expect(verdicts(file), JSON.stringify(file)).toEqual({ editor: true, tickwork: true });
  }
});

test.each([0.1, '500ms', '1h30m', ' 2 Minutes ', '1.5 h 10 s', '90'])('%j passes as a duration', (every) => {
  expect(verdicts({ prompt: 'Go.', triggers: [{ every }] })).toEqual({ editor: true, tickwork: true });
});

test.each([
  { prompt: undefined },
  { prompt: undefined, promptFile: null },
  { prompt: '' },
  { promt: 'Go.' },
  { name: 'a\nb' },
  { clear: 'always' },
  { triggers: { every: '1m' } },
  { triggers: [{ every: 'soon' }] },
  { triggers: [{ every: 0 }] },
  { triggers: [{ every: '1m', cron: '* * * * *' }] },
  { gate: { tool: 'mcp__a__b', command: 'true' } },
  { activeHours: { from: '8am' } },
  { tools: { deny: ['Bash'] } },
  { tools: { allow: 'Read' } },
  { limits: { usdPerDay: -1 } },
  { env: { A: null } },
])('%j fails it, as it fails in Tickwork', (mistake) => {
  expect(verdicts({ prompt: 'Go.', ...mistake })).toEqual({ editor: false, tickwork: false });
});
