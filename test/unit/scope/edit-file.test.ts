import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editMcpText } from '../../../shared/mcp/edit-file.ts';
import { maskText } from '../../../shared/mcp/masking.ts';
import { parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { parsePaste } from '../../../shared/mcp/paste.ts';
import { MASK } from '../../../shared/mcp/secrets.ts';
import { MCP_FIXTURE_NUMBERS, mcpFixture } from '../../support/mcp-fixtures.ts';

const edit = (text, change) => editMcpText(text, change).value;
const serversOf = (text) => Object.fromEntries(parseMcpFile(text).servers.map(({ name, written }) => [name, written]));

const word = fc.oneof(
  fc.string({ maxLength: 6 }),
  fc.constantFrom('${VAR:-x}', 'C:\\a b', '// no comment', 'é😀', '$&'),
);
const entry = fc.record(
  {
    command: word,
    args: fc.array(word, { maxLength: 3 }),
    env: fc.dictionary(fc.constantFrom('A', 'B', 'C'), word),
    _other: fc.constantFrom(1, null, [{}]),
  },
  { requiredKeys: ['command'] },
);

/** JSON laid out in every way a person might: any gap may hold line ends, tabs or comments. */
const generatedFile = fc
  .record({
    entries: fc.array(entry, { minLength: 1, maxLength: 3 }),
    gaps: fc.infiniteStream(fc.constantFrom('', '', ' ', '\n', '\n  ', '\n\t\t', ' /* a, } */ ', ' // "b",\n  ')),
    commas: fc.infiniteStream(fc.constantFrom('', '', ',')),
    eol: fc.constantFrom('\n', '\r\n'),
    bom: fc.constantFrom('', '\uFEFF'),
  })
  .map(({ entries, gaps, commas, eol, bom }) => {
    const gap = () => gaps.next().value;
    const list = (items) =>
      items.map((item) => gap() + item + gap()).join(',') + (items.length > 0 ? commas.next().value : '') + gap();
    const print = (value) => {
      if (typeof value !== 'object' || value === null) return JSON.stringify(value);
      if (Array.isArray(value)) return `[${list(value.map(print))}]`;
      return `{${list(Object.entries(value).map(([key, inner]) => `"${key}"${gap()}:${gap()}${print(inner)}`))}}`;
    };
    const mcpServers = Object.fromEntries(entries.map((value, index) => [`s${index}`, value]));
    return bom + print({ $schema: 'x', mcpServers, last: [1] }).replaceAll('\n', eol) + gap().replaceAll('\n', eol);
  });

const anyFile = fc.oneof(generatedFile, fc.constantFrom(...MCP_FIXTURE_NUMBERS).map(mcpFixture));

function forAnyServer(check) {
  const property = fc.property(anyFile, fc.nat(), entry, (text, pick, newEntry) => {
    const { servers } = parseMcpFile(text);
    check(text, servers[pick % servers.length], JSON.parse(JSON.stringify(newEntry)));
  });
  fc.assert(property, { seed: 20, numRuns: 200 });
}

function isSubsequence(short, long) {
  let position = 0;
  return [...short].every((character) => (position = long.indexOf(character, position) + 1) > 0);
}

test('saving a server as it is changes no byte', () => {
  forAnyServer((text, { name, written }) => expect(edit(text, { type: 'set', name, entry: written })).toBe(text));
});

test('changing a server changes no byte outside it', () => {
  forAnyServer((text, { name, node }, newEntry) => {
    const edited = edit(text, { type: 'set', name, entry: newEntry });
    expect(serversOf(edited)).toEqual({ ...serversOf(text), [name]: newEntry });
    expect(edited.slice(0, node.offset)).toBe(text.slice(0, node.offset));
    expect(edited.endsWith(text.slice(node.offset + node.length))).toBe(true);
  });
});

test('changing one value or the name changes only that string', () => {
  forAnyServer((text, { name, written }) => {
    const field = ['command', 'url', 'serverUrl'].find((key) => key in written);
    const edited = edit(text, { type: 'set', name, entry: { ...written, [field]: 'CHANGED' } });
    expect(edited).toContain('"CHANGED"');
    expect(edited.replace('"CHANGED"', () => JSON.stringify(written[field]))).toBe(text);
    expect(edit(text, { type: 'rename', name, to: 'CHANGED' }).replace('CHANGED', name)).toBe(text);
  });
});

test("adding a server only inserts, in the file's own line ends, and removing it restores every byte", () => {
  forAnyServer((text, _, newEntry) => {
    const added = edit(text, { type: 'add', name: 'new', entry: newEntry });
    expect(serversOf(added)).toEqual({ ...serversOf(text), new: newEntry });
    if (text.includes('\r\n')) expect(added).not.toMatch(/(?<!\r)\n/);
    expect(edit(added, { type: 'remove', name: 'new' })).toBe(text);
  });
});

test('removing a server takes nothing else but a comma and blanks', () => {
  forAnyServer((text, { name, node: { parent } }) => {
    const removed = edit(text, { type: 'remove', name });
    const rest = text.slice(0, parent.offset) + text.slice(parent.offset + parent.length);
    expect(Object.entries(serversOf(removed))).toEqual(
      Object.entries(serversOf(text)).filter(([other]) => other !== name),
    );
    expect(parseMcpFile(removed).fatal).toBeNull();
    expect(isSubsequence(removed, rest)).toBe(true);
    expect(removed.replace(/[\s,]/g, '')).toBe(rest.replace(/[\s,]/g, ''));
  });
});

test('switching a server off and on again restores every byte', () => {
  forAnyServer((text, { name, disabled }) => {
    fc.pre(!disabled);
    const off = edit(text, { type: 'disable', name, disabled: true });
    expect(serversOf(off)[name].disabled).toBe(true);
    expect(edit(off, { type: 'disable', name, disabled: false })).toBe(text);
  });
});

test('a new server is laid out like its neighbours, also in a new or empty file', () => {
  const add = { type: 'add', name: 'b', entry: { command: 'x' } };
  expect(edit(mcpFixture('11'), add)).toContain('\t\t},\n\t\t"b": {\n\t\t\t"command": "x"\n\t\t}\n\t}');
  const fresh = `${JSON.stringify({ mcpServers: { b: { command: 'x' } } }, null, 2)}\n`;
  expect([null, '', '{}\n'].map((text) => edit(text, add))).toEqual([fresh, fresh, fresh]);
});

test.each(['04', '11'])('converting file %s gives one that plain claude reads', (number) => {
  expect(JSON.parse(edit(mcpFixture(number), { type: 'convert' }))).toEqual({
    mcpServers: serversOf(mcpFixture(number)),
  });
});

test('a form never overwrites a file that cannot be parsed, or another server', () => {
  expect(editMcpText('{\n"a": ', { type: 'add', name: 'b', entry: {} }).problem.cause).toContain('line 2');
  const clash = editMcpText(mcpFixture('01'), { type: 'rename', name: 'pebble-clock', to: 'larkspur-notes' });
  expect(clash.problem.code).toBe('server-exists');
});

test('secrets are masked in place, also in a half-typed file and in comments, and nothing else is', () => {
  const text = mcpFixture('09');
  const masked = text.replace(/FAKE-SECRET-\w+/g, MASK);
  expect(maskText(text)).toBe(masked);
  expect(maskText(text.replace('"sable-db": {', '"sable-db" {{'))).not.toContain('FAKE');
  expect(maskText(text.replace(/^/gm, '// '))).not.toContain('FAKE');
  const harmless = MCP_FIXTURE_NUMBERS.filter((number) => number !== '09').map(mcpFixture);
  expect(harmless.map(maskText)).toEqual(harmless);
});

const local = { command: 'npx', args: ['-y', '@acme/server-notes@2'] };
const remote = { type: 'http', url: 'https://mcp.notes.test/mcp' };

test.each([
  [`Add this:\n\`\`\`json\n${JSON.stringify({ mcpServers: { notes: local } })}\n\`\`\``, local],
  [`"notes": ${JSON.stringify(local)},`, local],
  [JSON.stringify(local), local],
  ['$ npx -y @acme/server-notes@2', local],
  ['claude mcp add notes -s user -e KEY=a=b -- npx -y \\\n @acme/server-notes@2', { ...local, env: { KEY: 'a=b' } }],
  [`claude mcp add-json notes '${JSON.stringify(local)}'`, local],
  [
    `claude mcp add --transport http notes ${remote.url} --header "X-Key: $KEY"`,
    { ...remote, headers: { 'X-Key': '${KEY}' } },
  ],
  ...['\\', '^', '`'].map((mark) => [`claude mcp add notes -- npx -y ${mark}\r\n  @acme/server-notes@2`, local]),
  [String.raw`claude mcp add notes -- C:\bin\notes.exe .\data`, { command: 'C:\\bin\\notes.exe', args: ['.\\data'] }],
  [remote.url, remote],
  [JSON.stringify({ mcpServers: { notes: { serverUrl: remote.url } } }), remote],
  [
    JSON.stringify({
      mcp: {
        inputs: [{ type: 'promptString' }],
        servers: { notes: { ...local, env: { A: '${input:api-key}', B: '${env:B}', C: 1 } } },
      },
    }),
    { ...local, env: { A: '${API_KEY}', B: '${B}', C: '1' } },
  ],
  [JSON.stringify({ mcp: { notes: { type: 'local', command: ['npx', ...local.args] } } }), { type: 'stdio', ...local }],
])('the snippet %j is understood', (snippet, expected) => {
  expect(parsePaste(snippet).value).toEqual([{ name: 'notes', entry: expected }]);
});

test.each(['', '{"mcpServers": {"a": ', '{"theme": "dark"}', 'claude mcp add'])(
  'the snippet %j is refused',
  (snippet) => {
    expect(parsePaste(snippet).problem.code).toBe('bad-snippet');
  },
);
