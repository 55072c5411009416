import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Journal } from '../../../electron/core/journal/journal.ts';
import { loadServers } from '../../../electron/core/mcp/load-servers.ts';
import { testServer } from '../../../electron/core/mcp/test-server.ts';
import { posixTest } from '../../support/posix-test.ts';
import { EVERYTHING, filesystemServer, freePort, NODE, serveEverything } from '../../support/reference-servers.ts';
import { testSpawner } from '../../support/spawner.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

function tester() {
  const { folder, write } = temporaryFolder();
  const spawner = testSpawner();
  const run = async (entry, options = {}) => {
    const context = { folder, env: { PATH: '/usr/bin:/bin' } };
    const { servers, secrets } = loadServers(JSON.stringify({ mcpServers: { 'my.server': entry } }), context).value;
    const journal = new Journal({});
    journal.addSecrets(secrets);
    return journal.shown(await testServer('my.server', servers['my.server'], { ...context, spawner, ...options }));
  };
  return { folder, write, run };
}

test('a real server lists its tools over stdio, HTTP and SSE', async () => {
  const { run } = tester();
  const http = await serveEverything('streamableHttp', await freePort());
  const sse = await serveEverything('sse', await freePort());
  for (const entry of [EVERYTHING, { type: 'streamable-http', url: http.url }, { type: 'sse', url: sse.url }]) {
    const { tools } = await run(entry);
    expect(tools).toContainEqual(
      expect.objectContaining({ name: 'mcp__my_server__echo', description: expect.stringMatching(/echo/i) }),
    );
  }
});

test('tools come with their hints, and a server starts in its cwd', async () => {
  const { run, write } = tester();
  write('a b/only-here/file', '');
  const { tools } = await run({ ...filesystemServer('only-here'), cwd: 'a b' });
  const hints = Object.fromEntries(tools.map(({ label, hint }) => [label, hint]));
  expect(hints).toMatchObject({ read_text_file: 'read-only', write_file: 'destructive', create_directory: null });
});

test("a failure shows the real cause and the server's stderr, without its secrets", async () => {
  const { run } = tester();
  const script = 'console.error("Bad key " + process.env.KEY); process.exit(3)';
  expect(await run({ command: NODE, args: ['-e', script], env: { KEY: 'FAKE-SECRET-1' } })).toMatchObject({
    passed: false,
    problem: { cause: 'The server my.server failed: It exited with code 3.' },
    stderr: 'Bad key ••••••••\n',
  });
  expect((await run({ command: './absent' })).problem.cause).toContain('ENOENT');
  expect((await run({ type: 'http', url: `http://127.0.0.1:${await freePort()}/` })).problem.cause).toContain(
    'ECONNREFUSED',
  );
});

// Node itself may start too slowly for so short a limit, and a shell does not.
posixTest('a server that never answers is given up, and nothing of it is left', async () => {
  const { run, folder } = tester();
  const { problem } = await run({ command: 'sh', args: ['-c', 'echo $$ > pid; exec sleep 600'] }, { timeoutMs: 2000 });
  expect(problem.cause).toContain('did not answer in 2 s');
  expect(() => process.kill(Number(readFileSync(join(folder, 'pid'), 'utf8')), 0)).toThrow('ESRCH');
});

test('a 401 means a sign-in, unless credentials were sent', async () => {
  const { run, write } = tester();
  write('headers.js', `console.log('{"X-Made": "yes"}')`);
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.headers['x-made']);
    response.writeHead(401).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const entry = { type: 'http', url: `http://127.0.0.1:${server.address().port}/mcp` };

  expect((await run(entry)).problem).toMatchObject({
    code: 'server-needs-sign-in',
    remedy: expect.stringContaining('/mcp'),
  });
  const withHeaders = {
    ...entry,
    headers: { Authorization: 'Bearer wrong-1' },
    headersHelper: `"${NODE}" headers.js`,
  };
  expect((await run(withHeaders)).problem.code).toBe('server-refused');
  expect(seen).toEqual([undefined, 'yes']);
});
