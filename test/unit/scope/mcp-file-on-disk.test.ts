import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readMcpText } from '../../../electron/core/files/mcp-file.ts';
import { checkMcpText } from '../../../electron/core/mcp/check-mcp-text.ts';
import { saveMcpFile } from '../../../electron/core/mcp/save-mcp-file.ts';
import { MCP_FIXTURE_NUMBERS, mcpFixture } from '../../support/mcp-fixtures.ts';
import { posixTest } from '../../support/posix-test.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

test('every shape of file is written and read back byte for byte', () => {
  const { folder } = temporaryFolder();
  for (const text of MCP_FIXTURE_NUMBERS.map(mcpFixture)) {
    expect(saveMcpFile(folder, { text, base: readMcpText(folder).value }).ok).toBe(true);
    expect(readFileSync(join(folder, '.mcp.json'))).toEqual(Buffer.from(text));
  }
  expect(readdirSync(folder)).toEqual(['.mcp.json']);
});

posixTest('a save keeps a link and the mode of its target', () => {
  const { root, folder } = temporaryFolder({ '../shared.json': '{}' });
  const [link, target] = [join(folder, '.mcp.json'), join(root, 'shared.json')];
  symlinkSync('../shared.json', link);
  chmodSync(target, 0o660);
  saveMcpFile(folder, { text: '{ }', base: '{}' });
  expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777, readFileSync(target, 'utf8')]).toEqual([
    true,
    0o660,
    '{ }',
  ]);
});

test('neither a change on disk nor a broken draft leads to a write', () => {
  const { folder } = temporaryFolder({ '.mcp.json': '{"theirs": 1}' });
  const drafts = [
    { text: '{}', base: '{"old": 1}' },
    { text: '{}', base: null },
    { text: '{', base: '{"theirs": 1}' },
  ];
  expect(drafts.map((draft) => saveMcpFile(folder, draft).problem.code)).toEqual([
    'mcp-conflict',
    'mcp-conflict',
    'mcp-file-invalid',
  ]);
  expect(readMcpText(folder).value).toBe('{"theirs": 1}');
});

test("a check names missing commands, folders and variables, and offers the folder's .env", () => {
  const { folder } = temporaryFolder({ '.env': 'KEY=1', 'bin/server': '', 'bin/server.cmd': '' });
  chmodSync(join(folder, 'bin/server'), 0o755);
  const mcpServers = {
    found: { command: './server', cwd: 'bin' },
    onPath: { command: 'server' },
    missing: { command: 'no-such-program' },
    joined: { command: 'server --flag' },
    lost: { command: 'server', cwd: 'gone' },
    unset: { command: 'server', args: ['${KEY}'] },
  };
  const context = { folder, env: { PATH: join(folder, 'bin') }, envFile: null };
  const { diagnostics, envFileOffer } = checkMcpText(JSON.stringify({ mcpServers }), context);
  expect(diagnostics.map(({ server, code }) => `${server} ${code}`)).toEqual([
    'missing command-not-found',
    'joined command-not-found',
    'lost cwd-not-found',
    'unset unset-variable',
  ]);
  expect(diagnostics[1].remedy).toContain('"args"');
  expect(envFileOffer).toEqual({ envFile: '.env', variables: ['KEY'] });
});
