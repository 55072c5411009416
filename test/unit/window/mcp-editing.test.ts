import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromEditorText, toEditorOffset, toEditorText } from '../../../renderer/features/tools/editor-text.ts';
import { mergeTexts } from '../../../renderer/features/tools/merge-texts.ts';
import { withBothNames, withNewNames } from '../../../shared/scope/renames.ts';
import { editsFor, mistakesIn, valuesOfServer } from '../../../renderer/features/tools/server-form.ts';
import { editMcpText } from '../../../shared/mcp/edit-file.ts';
import { parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { renamedServers } from '../../../shared/mcp/renamed-servers.ts';
import { rulingByName } from '../../../shared/scope/rule-precedence.ts';
import { toolRulesSchema } from '../../../shared/scope/tool-rules.ts';
import { MCP_FIXTURE_NUMBERS, mcpFixture } from '../../support/mcp-fixtures.ts';

const fileOf = (mcpServers) => JSON.stringify({ mcpServers }, null, 2);
const edited = (text, edits) => edits.reduce((before, edit) => editMcpText(before, edit).value, text);

test('typing in the editor changes no other byte, whatever the line ends', () => {
  const pieces = fc
    .array(fc.constantFrom('a', ' ', '😀', '\n', '\r\n'), { maxLength: 12 })
    .map((each) => each.join(''));
  fc.assert(
    fc.property(fc.constantFrom('', '\uFEFF'), pieces, pieces, (mark, head, tail) => {
      const file = mark + head + tail;
      const shown = toEditorText(file);
      const at = toEditorOffset(file, mark.length + head.length);
      const typed = fromEditorText(file, `${shown.slice(0, at)}X${shown.slice(at)}`);
      expect(typed).toBe(`${mark}${head}X${tail}`);
      expect(fromEditorText(typed, shown)).toBe(file);
    }),
    { seed: 3 },
  );
  expect(fromEditorText('{\r\n}', '{\nnew\n}')).toBe('{\r\nnew\r\n}');
});

test.each(MCP_FIXTURE_NUMBERS)('saving a form untouched leaves each sound server of file %s as it is', (number) => {
  const text = mcpFixture(number);
  const sound = parseMcpFile(text).servers.filter(({ diagnostics }) =>
    diagnostics.every(({ severity }) => severity !== 'error'),
  );
  expect(
    edited(
      text,
      sound.flatMap((entry) => editsFor(valuesOfServer(entry), entry)),
    ),
  ).toBe(text);
});

test('a change of transport drops the keys of the old one and keeps unknown keys', () => {
  const text = fileOf({ a: { command: 'a', args: ['x'], env: { A: '1' }, note: 'mine' } });
  const [entry] = parseMcpFile(text).servers;
  const values = {
    ...valuesOfServer(entry),
    name: ' b ',
    type: 'http',
    url: 'https://b.example',
    headers: [
      ['H', '${H}'],
      ['', ''],
    ],
  };
  expect(JSON.parse(edited(text, editsFor(values, entry))).mcpServers).toEqual({
    b: { type: 'http', url: 'https://b.example', headers: { H: '${H}' }, note: 'mine' },
  });
  expect(Object.keys(mistakesIn({ ...values, url: ' ', headers: [['', 'lost']] }))).toEqual(['url', 'headers']);
});

test('a tool that is off stays off through a rename, typed in the file or made in the form', () => {
  const base = fileOf({ a: { command: 'a' }, gone: { command: 'gone' } });
  expect(renamedServers(base, fileOf({ b: { command: 'a' }, other: { command: 'other' } }), [])).toEqual([['a', 'b']]);
  const renames = renamedServers(base, fileOf({ c: { command: 'changed' } }), [
    ['a', 'b'],
    ['b', 'c'],
  ]);
  const before = { tools: toolRulesSchema.parse({ default: 'allow', off: ['mcp__a__wipe'] }), optionalServers: ['a'] };

  const during = withBothNames(before, renames);
  expect(['mcp__a__wipe', 'mcp__c__wipe'].map((tool) => rulingByName(during.tools, tool).verdict)).toEqual([
    'off',
    'off',
  ]);
  expect(withNewNames(during, renames)).toMatchObject({ tools: { off: ['mcp__c__wipe'] }, optionalServers: ['c'] });
});

test('a rename is followed when the variables change with it, and twins are told apart by theirs', () => {
  const db = (HOST) => ({ command: 'db', env: { HOST } });
  const base = fileOf({ live: db('live'), test: db('test') });
  expect(renamedServers(base, fileOf({ staging: db('test'), production: db('moved') }))).toEqual([
    ['test', 'staging'],
    ['live', 'production'],
  ]);
});

test('changes to different servers are merged, and changes to one line are not', () => {
  const file = (a, b) => fileOf({ a: { command: a }, b: { command: b } });
  expect(mergeTexts(file('a', 'b'), file('mine', 'b'), file('a', 'theirs'))).toBe(file('mine', 'theirs'));
  expect(mergeTexts(file('a', 'b'), file('mine', 'b'), file('theirs', 'b'))).toBeNull();
});
