import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import which from 'which';

const scriptOf = (name) =>
  fileURLToPath(new URL(`../../node_modules/@modelcontextprotocol/${name}/dist/index.js`, import.meta.url));

export const NODE = which.sync('node');
export const EVERYTHING = { command: NODE, args: [scriptOf('server-everything')] };
export const filesystemServer = (folder) => ({ command: NODE, args: [scriptOf('server-filesystem'), folder] });

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** `server-everything` on a local port, until `stop` or the end of the test. */
export async function serveEverything(transport: 'streamableHttp' | 'sse', port) {
  const child = spawn(NODE, [...EVERYTHING.args, transport], {
    env: { PORT: String(port) },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(stop);
  await new Promise((resolve) =>
    child.stderr.on('data', (chunk) => String(chunk).includes(String(port)) && resolve(null)),
  );
  return { url: `http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}`, stop };
}
