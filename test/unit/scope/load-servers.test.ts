import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readMcpText } from '../../../electron/core/files/mcp-file.ts';
import { loadServers } from '../../../electron/core/mcp/load-servers.ts';
import { parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { mcpFixture } from '../../support/mcp-fixtures.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

const load = (text, env = {}) => loadServers(text, { folder: '/agent', env });
const loadFixture = (number, env) => load(mcpFixture(number), env).value;
const notes = (number) => parseMcpFile(mcpFixture(number)).diagnostics.map(({ code, line }) => `${code}:${line}`);

test('an entry with no type is stdio', () => {
  expect(loadFixture('01').servers['pebble-clock']).toEqual({
    type: 'stdio',
    command: 'pebble-clock-mcp',
    args: [],
    env: {},
  });
  expect(notes('01')).toEqual([]);
});

test('every transport is loaded, and the alias is translated for the child', () => {
  expect(Object.values(loadFixture('02').servers).map(({ type }) => type)).toEqual([
    'stdio',
    'http',
    'http',
    'sse',
    'ws',
  ]);
});

test('variables and defaults are filled, and an unset one is named', () => {
  const { servers, unusable } = loadFixture('03', { HOME: '/home/me' });
  expect(servers['quill-index']).toMatchObject({
    args: ['--dir', '.'],
    env: { QUILL_OPTIONAL: '', QUILL_CACHE: '/home/me/.quill' },
  });
  expect(unusable['quill-api'].cause).toBe('.mcp.json, line 7, column 26: QUILL_TOKEN is not set for this agent.');

  const filled = loadFixture('03', { QUILL_TOKEN: 'token-$&-1', QUILL_CACHE: '' });
  expect(filled.servers['quill-api']).toEqual({
    type: 'http',
    url: 'https://quill.invalid/mcp',
    headers: { Authorization: 'Bearer token-$&-1' },
  });
  expect(filled.servers['quill-index'].env.QUILL_CACHE).toBe('');
  expect(filled.secrets).toEqual(['token-$&-1']);
});

test('servers at the top level or under "servers" are used, with a warning', () => {
  expect(loadFixture('04').servers.thimble).toMatchObject({
    command: '/agent/bin/thimble-mcp',
    args: ['--workspace', '/agent'],
  });
  expect(Object.keys(loadFixture('11').servers)).toEqual(['cobble']);
  expect([notes('04'), notes('11')]).toEqual([['top-level-servers:2'], ['servers-key:2']]);
});

test('a disabled server stays off, with a note', () => {
  expect(loadFixture('06')).toMatchObject({ servers: {}, unusable: {} });
  expect(Object.keys(loadFixture('06').servers)).toEqual([]);
  expect(notes('06')).toEqual(['disabled:9', 'foreign-scope-key:10', 'foreign-scope-key:13']);
});

test('Windows paths keep their escapes and spaces', () => {
  expect(loadFixture('07').servers['otter-exe'].command).toBe('C:\\Program Files\\Otter Tools\\otter-mcp.exe');
  expect(notes('07')).toEqual([]);
});

test('secrets written in place are all found, and a stray newline is flagged and not sent', () => {
  const { secrets, servers } = loadFixture('09');
  expect(secrets.toSorted()).toEqual(['ARG', 'ENV', 'HEADER', 'URL'].map((place) => `FAKE-SECRET-${place}`));
  expect(servers['sable-web'].headers.Authorization).toBe('Bearer FAKE-SECRET-HEADER');
  expect(notes('09')).toEqual(['stray-whitespace:16']);
});

test('each bad entry is diagnosed at its line, and the good one stays usable', () => {
  expect(notes('10')).toEqual(['url-without-type:7', 'no-url:11', 'mangled-slash-c:16', 'reserved-name:20']);
  expect(Object.keys(loadFixture('10').servers)).toEqual(['wren-good']);
  expect(Object.keys(loadFixture('10').unusable)).toHaveLength(4);
});

test('comments, trailing commas, a byte-order mark and CRLF change no server', () => {
  expect(loadFixture('13').servers).toEqual({ birch: { type: 'http', url: 'https://birch.invalid/mcp' } });
  expect(notes('13')).toEqual(['not-plain-json:3']);
  expect(loadFixture('14')).toEqual(load(JSON.stringify(JSON.parse(mcpFixture('14').slice(1)))).value);
  expect(notes('14')).toEqual([]);
});

test.each([
  ['x', null, 'invalid-entry'],
  ['x', { command: 'a', args: 'b' }, 'invalid-entry'],
  ['x', { command: 'a', env: { PORT: 80 } }, 'invalid-entry'],
  ['x', { type: 'grpc' }, 'invalid-entry'],
  ['x', { command: 'a', disabled: 'true' }, 'invalid-entry'],
  ['x', {}, 'no-command'],
  ['x', { type: 'http', url: 'example.test' }, 'invalid-url'],
  ['tickwork', { command: 'a' }, 'reserved-name'],
  ['tickwork__x', { command: 'a' }, 'reserved-name'],
  ['good one', { command: 'a' }, 'name-clash'],
])('the entry %j: %j is set aside as %s', (name, entry, code) => {
  const { servers, unusable } = load(
    JSON.stringify({ mcpServers: { 'good.one': { command: 'a' }, [name]: entry } }),
  ).value;
  expect(Object.keys(servers)).toEqual(['good.one']);
  expect(unusable[name].code).toBe(code);
});

test.each([
  [
    '{\r\n  "mcpServers": {\r\n    "a": { "command" "b" }',
    'line 3, column 22: This is not valid JSON (colon expected)',
  ],
  ['\uFEFF[]', 'line 1, column 1: An object is expected'],
  ['{"mcpServers": []}', 'line 1, column 16'],
  [JSON.stringify({ mcpServers: { ...Array(101).fill({ command: 'a' }) } }), 'more than 100 servers'],
  ['['.repeat(100_000), 'nested more than 64 deep'],
  ['{"a":],'.repeat(100_000), 'nested more than 64 deep'],
  ['\r\r\n\n  oops', 'line 4, column 3'],
])('a file that cannot be parsed is a problem with a place, never empty (%#)', (text, cause) => {
  expect(load(text).problem.cause).toContain(cause);
});

test('a folder need not have the file, and one in another encoding or past the limit is refused', () => {
  const { folder } = temporaryFolder();
  const path = join(folder, '.mcp.json');
  expect(load(readMcpText(folder).value).value.servers).toEqual({});
  writeFileSync(path, mcpFixture('14'));
  expect(Buffer.from(readMcpText(folder).value)).toEqual(readFileSync(path));
  writeFileSync(path, '\uFEFF{}', 'utf16le');
  expect(readMcpText(folder).problem.remedy).toContain('UTF-8');
  writeFileSync(path, ' '.repeat(2 ** 20 + 1));
  expect(readMcpText(folder).problem.code).toBe('file-too-large');
});
