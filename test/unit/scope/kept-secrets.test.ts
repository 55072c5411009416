import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readKeptSecrets, saveWithSecretsKept } from '../../../electron/core/mcp/kept-secrets.ts';
import { loadServers } from '../../../electron/core/mcp/load-servers.ts';
import { moveSecretsOut } from '../../../shared/mcp/move-secrets.ts';
import { parsePaste } from '../../../shared/mcp/paste.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

const file = (mcpServers) => JSON.stringify({ mcpServers }, null, 2);
const withToken = (API_TOKEN) => ({ command: 'db', env: { API_TOKEN } });
const load = (text, env) => loadServers(text, { folder: '/agent', env }).value.servers;

test.each([
  ['claude mcp add db -e API_TOKEN=FAKE-1x -e LOG_LEVEL=debug -- db', ['API_TOKEN']],
  ['claude mcp add db -e A_KEY=FAKE-1x B_KEY=FAKE-2x -- db', ['A_KEY', 'B_KEY']],
  [
    'claude mcp add -t http my.web http://127.0.0.1/ -H "Authorization: Bearer FAKE-1x" "X-Key: FAKE-2x"',
    ['MY_WEB_TOKEN', 'MY_WEB_X_KEY'],
  ],
  ['claude mcp add -t http web "http://127.0.0.1/?key=FAKE-1x&v=2"', ['WEB_TOKEN']],
  ['claude mcp add db -- docker run -e DB_KEY=FAKE-1x db --token FAKE-2x', ['DB_KEY', 'DB_TOKEN']],
  ['{"db":{"command":"db","env":{"DB_URL":"postgres://app:FAKE@127.0.0.1/app"}}}', ['DB_URL_SECRET']],
  ['{"db":{"command":"db","env":{"KEY":"FAKE \\"$&\\" #\\nFAKE-second-line-of-it"}}}', ['KEY']],
  ['{"web":{"url":"http://127.0.0.1/","oauth":{"clientSecret":"FAKE-1x"}}}', ['WEB_CLIENT_SECRET']],
])('the secrets of %s stay out of the file, and the server gets them', (snippet, names) => {
  const pasted = file(Object.fromEntries(parsePaste(snippet).value.map(({ name, entry }) => [name, entry])));
  const { text, kept } = moveSecretsOut({ text: pasted, base: null }, {});
  expect(text).not.toContain('FAKE');
  expect(Object.keys(kept)).toEqual(names);
  expect(Object.keys(load(text, kept))).toHaveLength(1);
  expect(load(text, kept)).toEqual(load(pasted, {}));
});

test('a secret takes no variable that is in use or kept for another server, and a new value replaces its own', () => {
  const base = file({ a: withToken('${API_TOKEN}') });
  const keptAfter = (servers, kept) => moveSecretsOut({ text: file(servers), base }, kept).kept;
  const [a, b] = [withToken('${API_TOKEN}'), withToken('FAKE-new')];
  expect(keptAfter({ a, b }, {})).toEqual({ B_API_TOKEN: 'FAKE-new' });
  expect(keptAfter({ b }, { API_TOKEN: 'FAKE-old' })).toEqual({ API_TOKEN: 'FAKE-old', B_API_TOKEN: 'FAKE-new' });
  expect(keptAfter({ a: b }, { API_TOKEN: 'FAKE-old' })).toEqual({ API_TOKEN: 'FAKE-new' });
});

test('a secret that the file already held, or that the person wants there, stays', () => {
  const text = file({ renamed: withToken('FAKE-old'), mine: withToken('FAKE-new') });
  const base = file({ a: withToken('FAKE-old') });
  expect(moveSecretsOut({ text, base, leaveSecretsIn: ['mine'] }, {})).toEqual({ text, kept: {} });
});

test('a save that fails changes no kept secret, and a damaged file of secrets is neither quoted nor overwritten', () => {
  const { folder, write } = temporaryFolder({ '.mcp.json': '{}', 'kept.json': { API_TOKEN: 'FAKE-old' } });
  const path = join(folder, 'kept.json');
  const save = { text: file({ a: withToken('FAKE-new') }), base: file({ a: withToken('${API_TOKEN}') }) };
  expect(saveWithSecretsKept(folder, path, save).problem.code).toBe('mcp-conflict');
  expect(readKeptSecrets(path).value).toEqual({ API_TOKEN: 'FAKE-old' });

  write('kept.json', 'FAKE-old');
  expect(saveWithSecretsKept(folder, path, { ...save, base: '{}' }).problem.cause).toBe(`${path} cannot be parsed.`);
  expect(readFileSync(path, 'utf8')).toBe('FAKE-old');
});
